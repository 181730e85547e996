import type { GcEvent, GcReason } from "../binding.ts";
import type { AddressRange, Ref } from "../views.ts";

export type Placement = "movable" | "pinned";

export interface CollectionRequest {
  readonly reason: GcReason;
  readonly kind: GcEvent["kind"];
  /** A full collection may also compact unasked. */
  readonly compacts: boolean;
}

export type CollectionResult = Pick<GcEvent, "compacted" | "copiedBytes">;

/** An arrangement of spaces. It knows no limit and never starts a collection: the heap does both. */
export interface Collector {
  /** Charged bytes. */
  readonly usedBytes: number;
  /** Whether to collect before allocating any more. */
  readonly isCollectionDue: boolean;
  /** Asked after a young collection. `otherBytes` are charged outside this collector's spaces. */
  isFullCollectionDue(otherBytes: number): boolean;

  /** What inline allocation does: NULL unless the buffer has room. */
  bump(bytes: number): Ref;
  /** Zeroed memory, or NULL if the pool has no pages for it. */
  tryAllocate(bytes: number, charge: number, placement: Placement): Ref;
  /** Lets `bump` and inline allocation take at most this much before they fail. */
  limitBuffer(bytes: number): void;

  collect(request: CollectionRequest): CollectionResult;
  /** Forgets every page without freeing it. Called just after a full collection. */
  abandonPages(): void;
  /** The gapless sequences of objects that the mark bitmap does not list. */
  youngRanges(): AddressRange[];
}
