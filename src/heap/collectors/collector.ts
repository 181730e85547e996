/** What a collector is given, and what it must provide. Users' collectors implement the same. */
import type { Workers } from "../../host/workers.ts";
import type { GcEvent, GcReason } from "../binding.ts";
import type { SizingPolicy } from "../sizing.ts";
import type { PagePool } from "../spaces/page-pool.ts";
import type { Space } from "../spaces/space.ts";
import type { ReferenceProcessor } from "../tracing/references.ts";
import type { RootSet } from "../tracing/roots.ts";
import type { Address, Ref } from "../views.ts";

export type Placement = "movable" | "pinned";

/**
 * "card": a store dirties its slot's card afterwards. Nulls and immortal values need no barrier.
 * "log": every store to a card that is not dirty first calls `Collector.beforeStore`.
 */
export type Barrier = "card" | "log";

/** Plain data: both tiers emit their fast paths from it without naming a collector. */
export interface CollectorTraits {
  readonly moves: boolean;
  readonly barrier: Barrier;
}

export interface CollectorContext {
  readonly pool: PagePool;
  readonly roots: RootSet;
  readonly references: ReferenceProcessor;
  readonly sizing: SizingPolicy;
  /** Collections must depend only on what is allocated and reachable: not on time, nor on how many roots there are. */
  readonly isReproducible: boolean;
  readonly workers?: Workers | undefined;
  /** How many threads must mark, whatever the size of the heap. */
  readonly markThreads?: number | undefined;
  /** How much the collector's spaces may hold before the sizing policy wants a full collection. */
  targetBytes(): number;
  /** How much they may hold at all. The heap enforces it on objects; a collector may enforce it on holes too. */
  limitBytes(): number;
}

export interface CollectorDefinition {
  readonly name: string;
  readonly traits: CollectorTraits;
  create(context: CollectorContext): Collector;
}

/** A piece of work that idle time could do. The first four are collections, and the others steps. */
export interface Task {
  readonly name: "scavenge" | "finish-mark" | "compact" | "full" | "start-mark" | "mark" | "sweep";
  /** In proportion to its cost: roughly, bytes to be copied. Absent if it can stop at any time. */
  readonly size?: number;
}

export interface IdleOffer {
  /** How much may be allocated before the next idle time. */
  readonly burstBytes: number;
  /** Under stress: list what can be done, worthwhile or not. */
  readonly isEager: boolean;
}

/** For a step in idle time. An eager one does very little, and reads no clock. */
export interface StepOrder {
  readonly deadlineMs: number;
  readonly isEager: boolean;
}

export interface CollectionRequest {
  readonly reason: GcReason;
  /** "young" asks for the cheapest collection that there is, which may be a full one. */
  readonly kind: GcEvent["kind"];
  /** A full collection may also compact unasked. */
  readonly compacts: boolean;
  /** In idle time: which of `idleTasks` this is. */
  readonly task?: Task;
}

export interface CollectionResult extends Pick<GcEvent, "kind" | "compacted" | "copiedBytes" | "isConcurrent"> {
  /** What it turned out to be, for predicting the next such. */
  readonly task?: Task;
}

/** An arrangement of spaces. It never starts a collection: the heap does. */
export interface Collector {
  /** Between them they list every mortal object that has not been freed. */
  readonly spaces: readonly Space[];
  /** Charged bytes. */
  readonly usedBytes: number;
  /** Whether to collect before allocating any more. */
  readonly isCollectionDue: boolean;

  /** What inline allocation does: NULL unless the buffer has room. */
  bump(bytes: number): Ref;
  /** Zeroed memory, or NULL if there is no place for it. */
  tryAllocate(bytes: number, charge: number, placement: Placement): Ref;
  /** Lets `bump` and inline allocation take at most this much before they fail. */
  limitBuffer(bytes: number): void;
  collect(request: CollectionRequest): CollectionResult;

  /** Asked after a young collection. */
  isFullCollectionDue?(): boolean;
  /** Whether `step` has work to do before the next allocation. */
  readonly isStepDue?: boolean;
  /** A part of a collection, which changes no object and not `usedBytes`. It may say what it was. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a method that returns nothing must fit too.
  step?(order?: StepOrder): Task | void;
  /** What is worth doing in idle time, most useful first. Without it, idle time makes collections come early. */
  idleTasks?(offer: IdleOffer): readonly Task[];
  /** Stops any threads. The collector must go on working without them. */
  dispose?(): void;
  /** Stack entries that other threads have popped for it. */
  readonly helpersWork?: number;
  /** The "log" barrier's slow path. It must leave the cards of the range dirty. */
  beforeStore?(start: Address, bytes: number): void;

  /** The most that it has held outside the pool's pages, cards and mark bitmap. */
  readonly sideTableBytes?: number;
  /** For the message of a failure by fragmentation, if not the pool's longest run. */
  largestFreeBytes?(): number;
  /** For the verifier: what is wrong with a non-null slot of `holder`, which is NULL for a root table. */
  checkSlot?(holder: Ref, slot: Address, target: Ref): string | undefined;
  /** For the verifier, once every object has been found sound. Throws HeapCorruptionError. */
  verify?(): void;
  /** The unreachable objects that it can never free. Called just after a full collection. */
  leakedObjects?(): Int32Array;
  /** Forgets every page without freeing it, to make a boot image. Called just after a full collection. */
  abandonPages?(): void;
}
