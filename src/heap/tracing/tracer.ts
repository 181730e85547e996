/** Drives a trace's Wasm kernels: feeds them roots and cards, and runs them until the work stack is empty. */
import { moduleCache } from "../../wasm/link.ts";
import { ModuleBuilder } from "../../wasm/module.ts";
import {
  DISCOVERED_BYTES,
  DISCOVERED_LIST,
  FIRST_WEAK_KIND,
  PAGES_START,
  SCRATCH_SLOT,
  WORK_STACK_TOP,
} from "../layout.ts";
import type { ShapeKind } from "../shape.ts";
import type { PagePool } from "../spaces/page-pool.ts";
import type { Address, MemoryViews, Ref } from "../views.ts";
import { addCardScan, type CardMacros, type PushCards } from "./card-kernel.ts";
import { addDrain, type Drain, RANGE_TAG, type TraceMacros } from "./drain-kernel.ts";

/** V8 moves a function to optimised code only between calls, so the kernel returns this often. It also bounds DISCOVERED_LIST. */
export const ENTRIES_PER_CALL = 4096;
const ROOT_BATCH_STACK_BYTES = 16 * 1024;
/** Above every ShapeKind. */
export const ALL_STRONG = 0xff;

export type TraceModule = ReturnType<typeof moduleCache>;

/** Every address in a kernel is fixed, so one module serves all heaps. */
export function traceModule(name: string, macros: TraceMacros & CardMacros): TraceModule {
  return moduleCache(() => {
    const module = new ModuleBuilder();
    addDrain(module, name, macros);
    addCardScan(module, `${name}-cards`, macros);
    return module.encode();
  });
}

/** How deep a work stack has ever been. No entry is zero, and none is erased. */
export function touchedStackBytes(views: MemoryViews, start: Address): number {
  let word = (start >> 2) + 1;
  while (views.i32[word] !== 0) word++;
  return 4 * word - start;
}

/** Empties a kernel's list of the reference objects that it met. */
export function takeDiscovered(views: MemoryViews, state: Address, into: Ref[]): void {
  const list = state + DISCOVERED_LIST;
  const listEnd = list + views.i32[(state + DISCOVERED_BYTES) >> 2];
  for (let entry = list; entry < listEnd; entry += 4) into.push(views.loadRef(entry));
  views.i32[(state + DISCOVERED_BYTES) >> 2] = 0;
}

interface Kernels {
  readonly drain: Drain;
  readonly pushCards: PushCards;
}

/** What settling references and finalizers needs to know, whether from a trace or from counts. */
export interface Reachability {
  /** Reference objects met since this was last emptied, whose referents were not yet known to live. */
  discovered: Ref[];
  /** Where a non-null object now is, or NULL if it has not been reached. */
  survivorOf(object: Ref): Ref;
  /** Reaches an object and all that it holds, at once, and returns where it now is. */
  readonly keepAlive: (object: Ref) => Ref;
  /** Finishes the work that is pending. */
  drain(): void;
}

export abstract class Tracer implements Reachability {
  discovered: Ref[] = [];
  /** Stack entries popped since `begin`: a measure of cost that does not depend on the clock. */
  work = 0;

  protected readonly views: MemoryViews;
  protected readonly stackBase: Address;
  private readonly topIndex: number;
  private kernels: Kernels | undefined;

  constructor(
    protected readonly pool: PagePool,
    private readonly state: Address = 0,
    stackStart: Address = pool.end,
  ) {
    this.views = pool.views;
    // The word below stays zero.
    this.stackBase = stackStart + 4;
    this.topIndex = (state + WORK_STACK_TOP) >> 2;
  }

  get isDrained(): boolean {
    return this.views.i32[this.topIndex] === this.stackBase;
  }

  abstract survivorOf(object: Ref): Ref;

  /** Called at the first collection, so that a run with none compiles nothing. */
  protected abstract compile(memory: WebAssembly.Memory): WebAssembly.Module;

  /** Supplies whatever the kernel stopped for. */
  protected afterKernel(): void {}

  /** Reference objects of a kind below `firstWeakKind` hold their referents strongly. */
  begin(firstWeakKind: ShapeKind | typeof ALL_STRONG): void {
    const { memory } = this.views;
    this.kernels ??= new WebAssembly.Instance(this.compile(memory), { env: { memory } }).exports as unknown as Kernels;
    this.views.i32[this.topIndex] = this.stackBase;
    this.views.i32[(this.state + FIRST_WEAK_KIND) >> 2] = firstWeakKind;
    this.work = 0;
    this.discovered = [];
  }

  /** The slots are updated by the next `drain` at the latest. */
  visitRange(start: Address, end: Address): void {
    this.pushRange(start, end);
    if (this.views.i32[this.topIndex] - this.stackBase > ROOT_BATCH_STACK_BYTES) this.drain();
  }

  readonly visitSlot = (slot: Address): void => this.visitRange(slot, slot + 4);

  readonly keepAlive = (object: Ref): Ref => {
    this.views.i32[SCRATCH_SLOT >> 2] = object;
    this.visitSlot(SCRATCH_SLOT);
    this.drain();
    return this.views.loadRef(SCRATCH_SLOT);
  };

  /** Traces from the cards that this trace's kernel selects. */
  visitCards(): void {
    const end = this.pool.touchedEnd;
    for (let page = PAGES_START; page < end; this.drain()) page = this.kernels!.pushCards(page, end, this.state);
  }

  /** Stops early once it has popped `maxEntries`. */
  drain(maxEntries = Number.POSITIVE_INFINITY): void {
    for (const workEnd = this.work + maxEntries; !this.isDrained && this.work < workEnd; ) {
      const budget = Math.min(ENTRIES_PER_CALL, Math.ceil(workEnd - this.work));
      this.work += budget - this.kernels!.drain(budget, this.state);
      takeDiscovered(this.views, this.state, this.discovered);
      this.afterKernel();
    }
  }

  /** As `visitCards`, but leaves the tracing for later. */
  protected pushCards(): void {
    const end = this.pool.touchedEnd;
    for (let page = PAGES_START; page < end; ) page = this.kernels!.pushCards(page, end, this.state);
  }

  protected pushObject(object: Ref): void {
    const { i32 } = this.views;
    i32[i32[this.topIndex] >> 2] = object;
    i32[this.topIndex] += 4;
  }

  protected pushRange(start: Address, end: Address): void {
    const { i32 } = this.views;
    const top = i32[this.topIndex];
    i32[top >> 2] = end;
    i32[(top >> 2) + 1] = start + RANGE_TAG;
    i32[this.topIndex] = top + 8;
  }
}
