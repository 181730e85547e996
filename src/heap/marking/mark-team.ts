/** The threads that help to mark. Between two calls of `mark`, all work is on the stack of the program's thread. */
import type { HostWorker, Workers } from "../../host/workers.ts";
import { moduleCache } from "../../wasm/link.ts";
import {
  BUSY_HELPERS,
  FIRST_WEAK_KIND,
  HELPER_HAS_TRAPPED,
  HELPER_STACK_BYTES,
  MARKING_IS_OPEN,
  MarkerField,
  markerState,
  markStackStart,
  READY_HELPERS,
  WORK_STACK_TOP,
} from "../layout.ts";
import type { PagePool } from "../spaces/page-pool.ts";
import { takeDiscovered } from "../tracing/tracer.ts";
import { HeapCorruptionError } from "../verifier.ts";
import type { Address, MemoryViews, Ref } from "../views.ts";
import { type HelperOrders, helpToMark } from "./helper-thread.ts";
import { encodeStealingKernel, type MarkStep } from "./stealing-kernel.ts";

/** The other half of a helper's stack holds what any one object can push. */
const HELPER_STACK_LIMIT_BYTES = HELPER_STACK_BYTES / 2;
/** A deeper stack stays where it is, below the rest. */
const MAX_REORDERED_BYTES = 64 * 1024;

type Helper = HostWorker<never, HelperOrders>;

let stealingModule: ReturnType<typeof moduleCache> | undefined;
/** A helper holds the memory, so it must not outlive a heap that was dropped undisposed. */
let orphans: FinalizationRegistry<Helper> | undefined;

/** Work is in stack entries popped. */
export interface TeamResult {
  readonly ownWork: number;
  readonly helpersWork: number;
}

/** A helper that cannot start is never ready, and the others do without it. */
function startHelper(workers: Workers, orders: HelperOrders): Helper {
  const helper = workers.start<HelperOrders, never>(helpToMark);
  helper.onFailure(() => {});
  helper.post(orders);
  return helper;
}

const dismiss = (helper: Helper): void => void helper.terminate();

export class MarkTeam {
  /** That of the program's thread comes first. */
  readonly states: readonly Address[];

  private readonly views: MemoryViews;
  private readonly step: MarkStep;
  private readonly helpers: Helper[];

  constructor(pool: PagePool, workers: Workers, threads: number) {
    const { memory } = pool.views;
    this.views = pool.views;
    stealingModule ??= moduleCache(encodeStealingKernel);
    const module = stealingModule(memory);
    this.step = new WebAssembly.Instance(module, { env: { memory } }).exports.mark as MarkStep;
    this.states = Array.from({ length: threads }, (_, thread) => markerState(thread));
    for (const [thread, state] of this.states.entries()) {
      const base = markStackStart(pool.end, thread) + 4;
      this.set(state, MarkerField.StackBase, base);
      this.set(state, MarkerField.StackLimit, thread === 0 ? -1 : base + HELPER_STACK_LIMIT_BYTES);
      if (thread > 0) this.set(state, WORK_STACK_TOP, base);
    }
    const words = {
      open: MARKING_IS_OPEN >> 2,
      busy: BUSY_HELPERS >> 2,
      ready: READY_HELPERS >> 2,
      trapped: HELPER_HAS_TRAPPED >> 2,
    };
    this.helpers = this.states.slice(1).map((state) => startHelper(workers, { module, memory, state, words }));
    orphans ??= new FinalizationRegistry(dismiss);
    for (const helper of this.helpers) orphans.register(this, helper);
  }

  get readyHelpers(): number {
    return Atomics.load(this.views.i32, READY_HELPERS >> 2);
  }

  /** Marks until the deadline, or until no thread can find work. Adds the references met to `discovered`. */
  mark(deadlineMs: number, discovered: Ref[]): TeamResult {
    const { i32 } = this.views;
    const [own] = this.states;
    const isAnyBusy = (): boolean => Atomics.load(i32, BUSY_HELPERS >> 2) > 0;
    for (const state of this.states) {
      this.set(state, FIRST_WEAK_KIND, this.get(own, FIRST_WEAK_KIND));
      this.set(state, MarkerField.Work, 0);
      this.set(state, MarkerField.Lateness, 0);
    }
    Atomics.store(i32, MARKING_IS_OPEN >> 2, 1);
    Atomics.notify(i32, MARKING_IS_OPEN >> 2);
    while ((this.step(own) > 0 || isAnyBusy()) && performance.now() < deadlineMs);
    Atomics.store(i32, MARKING_IS_OPEN >> 2, 0);
    // A page's main thread may not block, and a helper stops within one step.
    while (isAnyBusy());
    if (i32[HELPER_HAS_TRAPPED >> 2] !== 0) throw new HeapCorruptionError("A marking thread met a wild reference.");

    for (const state of this.states) takeDiscovered(this.views, state, discovered);
    this.gatherWork();
    const [ownWork, ...others] = this.states.map((state) => this.get(state, MarkerField.Work));
    return { ownWork, helpersWork: others.reduce((sum, work) => sum + work, 0) };
  }

  dispose(): void {
    for (const helper of this.helpers) dismiss(helper);
  }

  /**
   * Puts the work back in the order in which one thread would have met it. That order can be much the fastest, and
   * a round alone must find it again, or helpers would never be seen to lose.
   */
  private gatherWork(): void {
    const [own] = this.states;
    const [base, top] = [this.get(own, MarkerField.StackBase), this.get(own, WORK_STACK_TOP)];
    const ownStart = top - base <= MAX_REORDERED_BYTES ? base : top;
    const lateness = (state: Address): number => this.get(state, MarkerField.Lateness);
    for (const state of this.states.toSorted((a, b) => lateness(b) - lateness(a))) {
      this.pushEntries(state + MarkerField.Shelf, this.get(state, MarkerField.ShelfBytes));
      this.set(state, MarkerField.ShelfBytes, 0);
      if (state === own) {
        this.pushEntries(ownStart, top - ownStart);
        continue;
      }
      const start = this.get(state, MarkerField.StackBase);
      this.pushEntries(start, this.get(state, WORK_STACK_TOP) - start);
      this.set(state, WORK_STACK_TOP, start);
    }
    const gatheredBytes = this.get(own, WORK_STACK_TOP) - top;
    this.set(own, WORK_STACK_TOP, ownStart);
    this.pushEntries(top, gatheredBytes);
  }

  private pushEntries(start: Address, bytes: number): void {
    const top = this.get(this.states[0], WORK_STACK_TOP);
    this.views.copy(top, start, bytes);
    this.set(this.states[0], WORK_STACK_TOP, top + bytes);
  }

  private get(state: Address, field: number): number {
    return this.views.i32[(state + field) >> 2];
  }

  private set(state: Address, field: number, value: number): void {
    this.views.i32[(state + field) >> 2] = value;
  }
}
