// Chooses the targets that a virtual call tests for, so that they can be inlined. Each test that misses costs time.
import { append } from "../../linker/reachability/facts.ts";
import type { Call } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Receivers } from "../profile.ts";
import type { Heat } from "./heat.ts";
import type { World } from "./world.ts";

const MAX_LIKELY_TARGETS = 4;
/** Of the library's likely targets, against all the others. */
const MIN_ODDS = 4;
/** A leaf gains so much from being inlined that it is tested for on little evidence, as if it had this share. */
const LEAF_SHARE = 0.25;
const MAX_LEAVES = 6;
/** The weight of a class that no code with heat makes. */
const UNUSED = 1e-5;

type Row = Receivers["rows"][number];

interface Target {
  /** Undefined if the call would fail. */
  readonly method: RuntimeMethod | undefined;
  /** The classes that select it. */
  readonly rows: readonly Row[];
  readonly weight: number;
}

const weightOf = (targets: readonly Target[]): number => targets.reduce((sum, { weight }) => sum + weight, 0);

export class ReceiverGuesses {
  private readonly known = new Map<string, Receivers>();

  constructor(
    private readonly world: World,
    private readonly heat: Heat,
  ) {}

  at(position: Position, method: RuntimeMethod, bound: RuntimeClass | undefined): Receivers {
    const isInLibrary = position.method.owner.loader.isBoot;
    const key = `${method.record} ${bound?.record} ${isInLibrary}`;
    return this.known.get(key) ?? this.known.set(key, this.guess(method, bound, isInLibrary)).get(key)!;
  }

  private guess(method: RuntimeMethod, bound: RuntimeClass | undefined, isInLibrary: boolean): Receivers {
    const all = this.targetsOf(method, bound);
    const isOfObject = !method.owner.superclass;
    // Arrays are not among the classes.
    const besides = (some: readonly Target[]): number =>
      weightOf(all.filter((each) => !some.includes(each))) + (isOfObject ? UNUSED : 0);
    const likeliest = this.likeliestOf(all, method, isInLibrary);
    // Which of the library's classes are in use is too uncertain to test for one among many.
    const isWorthTesting =
      likeliest.some(({ rows }) => rows.some(({ cls }) => !cls.loader.isBoot)) ||
      weightOf(likeliest) >= MIN_ODDS * besides(likeliest);
    const tested = isWorthTesting ? likeliest : [];
    const leaves = (isOfObject ? [] : all)
      .filter((each) => !tested.includes(each) && this.world.isLeaf(each.method))
      .slice(0, MAX_LEAVES);
    const leafRows = leaves.flatMap(({ rows, weight }) => {
      const factor = Math.max(1, (LEAF_SHARE * weightOf(all)) / weight);
      return rows.map(({ cls, count }) => ({ cls, count: count * factor }));
    });
    return { rows: [...tested.flatMap(({ rows }) => rows), ...leafRows], others: besides([...tested, ...leaves]) };
  }

  /** The likeliest first. */
  private targetsOf(method: RuntimeMethod, bound: RuntimeClass | undefined): Target[] {
    const rowsByTarget = new Map<RuntimeMethod | undefined, Row[]>();
    for (const cls of this.world.receiversOf(method, bound)) {
      const count = Math.max(UNUSED, this.heat.ofReceiver(cls, method) ** 3);
      append(rowsByTarget, this.world.select(cls, method), { cls, count });
    }
    return [...rowsByTarget]
      .map(([target, rows]) => ({ method: target, rows, weight: rows.reduce((sum, { count }) => sum + count, 0) }))
      .sort((a, b) => b.weight - a.weight);
  }

  private likeliestOf(all: readonly Target[], called: RuntimeMethod, isInLibrary: boolean): readonly Target[] {
    const likely = all.filter(({ rows }) => rows.some(({ count }) => count > UNUSED));
    const candidates = likely.length > 0 && all.length > 2 ? likely : all;
    if (candidates.length <= MAX_LIKELY_TARGETS) return candidates;
    // Inlining the inner nodes of a tree would multiply its calls, not remove them. And the library has many sites
    // for each callback, most of which never meet it.
    const isWorthCopying = ({ method, weight }: Target): boolean =>
      isInLibrary ? this.world.isLeaf(method) || 3 * weight > weightOf(all) : !this.calls(method, called);
    return candidates
      .slice(0, 2 * MAX_LIKELY_TARGETS)
      .filter(isWorthCopying)
      .slice(0, MAX_LIKELY_TARGETS);
  }

  private calls(caller: RuntimeMethod | undefined, callee: RuntimeMethod): boolean {
    const { world } = this;
    const instructions = (caller && world.flowOf(caller)?.code.instructions) ?? [];
    return instructions.some(
      (_, index) => (world.reachable.linkAt({ method: caller!, index }) as Call | undefined)?.method === callee,
    );
  }
}
