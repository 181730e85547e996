/** What the heap asks of the runtime above it, and what it tells it. */
import type { Address } from "./views.ts";

/** A slot is a 4-byte word of the memory that holds a Ref or NULL. The collector may rewrite it. */
export type SlotVisitor = (slot: Address) => void;

export type GcReason =
  /** The nursery or the sizing policy's target filled up. */
  | "allocation"
  /** The last step before running out of memory. It clears soft references. */
  | "last-resort"
  | "explicit"
  /** Native memory that objects own has grown. */
  | "native"
  /** A timer asked. */
  | "periodic"
  /** The program had time to spare. */
  | "idle"
  | "stress"
  | "freeze";

export interface GcEvent {
  readonly reason: GcReason;
  readonly kind: "young" | "full";
  readonly compacted: boolean;
  /** It began marking before this pause, so it may have kept objects that died meanwhile. */
  readonly isConcurrent?: boolean | undefined;
  readonly usedBytesBefore: number;
  readonly usedBytes: number;
  readonly copiedBytes: number;
  /** Of what was freed: the large objects. */
  readonly freedLargeObjects: number;
  readonly freedLargeBytes: number;
  readonly pauseMs: number;
  /** The steps that came before this pause: the first pause of a concurrent mark, then its slices. */
  readonly stepsMs: readonly number[];
  /** Whether `takeClearedReference` or `takeFinalizable` has something to give. */
  readonly hasPendingReferences: boolean;
}

/**
 * "scavenge": a young collection. "mark": the start of a mark of the old space, a slice of it, or its end. "sweep":
 * listing the pages that a mark left empty or with holes. "compact": emptying a few sparse pages. "full": a whole
 * collection in one pause.
 */
export type GcJob = "scavenge" | "mark" | "sweep" | "compact" | "full";

/** Any time that the program stood still for the collector. */
export interface Pause {
  /** "step": a part of a collection that is not its last. */
  readonly kind: GcEvent["kind"] | "step";
  readonly job: GcJob;
  /** It ran inside `notifyIdle`. */
  readonly isIdle: boolean;
  /** As `performance.now` gives it. */
  readonly startMs: number;
  readonly pauseMs: number;
  readonly usedBytesBefore: number;
  readonly usedBytes: number;
  /** The pages that mortal objects occupy afterwards, with their holes. */
  readonly occupiedBytes: number;
  /** The part of them that is not charged to any object. */
  readonly unusedBytes: number;
  readonly copiedBytes: number;
}

/** None of these may allocate. Each visitor may be called several times in one collection. */
export interface VmBinding {
  /** Every slot outside the heap and outside the root ranges that keeps its object alive. */
  visitRoots(visit: SlotVisitor): void;
  /** Slots that follow their object when it moves and are zeroed when it dies. Called in young collections too. */
  visitWeakRoots(visit: SlotVisitor): void;
  afterCollection(event: GcEvent): void;
}

/** The facts behind an allocation that returned NULL. */
export interface AllocationFailure {
  readonly requestedBytes: number;
  readonly usedBytes: number;
  readonly targetBytes: number;
  readonly limitBytes: number;
  /**
   * "limit": it would pass the limit. "too-little-free": it would fit, but the policy gave up on a heap so full.
   * "fragmentation": it would fit, but no free run is long enough.
   */
  readonly cause: "limit" | "too-little-free" | "fragmentation";
  readonly largestFreeRunBytes: number;
}
