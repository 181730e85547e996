// The analysis is a set of rules over facts that only ever grow, so the order in which rules run does not matter.
import type { RuntimeMethod } from "../../runtime/classes/members.ts";

type Rule<Item> = (item: Item) => void;

/** Runs rules one after another, and never inside each other. */
export class Agenda {
  /** The method whose code led to the running rule. */
  cause: RuntimeMethod | undefined;
  private readonly waiting: (() => void)[] = [];

  later(step: () => void): void {
    const { cause } = this;
    this.waiting.push(() => {
      this.cause = cause;
      step();
    });
  }

  /** Makes a rule that, when it is called, waits for its turn. */
  defer<Item>(rule: Rule<Item>): Rule<Item> {
    return (item) => this.later(() => rule(item));
  }

  run(): void {
    for (const step of this.waiting) step();
    this.waiting.length = 0;
  }
}

/** A set that tells rules of its members, whether those come before or after them. */
export class Facts<Item> {
  readonly all = new Set<Item>();
  private readonly forAll: Rule<Item>[] = [];
  private readonly forOne = new Map<Item, Rule<Item>[]>();

  constructor(private readonly agenda: Agenda) {}

  has(item: Item): boolean {
    return this.all.has(item);
  }

  /** Returns whether the item is new. */
  add(item: Item): boolean {
    if (this.all.has(item)) return false;
    this.all.add(item);
    for (const rule of this.forAll) rule(item);
    for (const rule of this.forOne.get(item) ?? []) rule(item);
    this.forOne.delete(item);
    return true;
  }

  each(rule: Rule<Item>): void {
    const deferred = this.agenda.defer(rule);
    this.forAll.push(deferred);
    for (const item of this.all) deferred(item);
  }

  when(item: Item, rule: () => void): void {
    const deferred = this.agenda.defer<Item>(rule);
    if (this.all.has(item)) deferred(item);
    else append(this.forOne, item, deferred);
  }

  whenAll([first, ...rest]: readonly Item[], rule: () => void): void {
    if (first === undefined) rule();
    else this.when(first, () => this.whenAll(rest, rule));
  }

  /** Runs the rule once, for the first of the items to arrive. */
  whenAny(items: Iterable<Item>, rule: () => void): void {
    let hasRun = false;
    for (const item of items) {
      this.when(item, () => {
        if (!hasRun) rule();
        hasRun = true;
      });
    }
  }
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
