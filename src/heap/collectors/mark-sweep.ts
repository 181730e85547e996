/**
 * Dalvik's collector. A first pause marks the roots, marking goes on between allocations, and a second pause reads
 * the roots and the dirty cards again. Nothing moves, so holes count against the limit.
 */
import { BITMAP_SHIFT, Card, LARGE_OBJECT_BYTES } from "../layout.ts";
import { isReferentSlot } from "../shape.ts";
import { BoundedSpace } from "../spaces/bounded-space.ts";
import type { Gaps } from "../spaces/gaps.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import { isMarked } from "../spaces/mark-bitmap.ts";
import { finishTrace, firstWeakKindFor, traceHeap } from "../tracing/full-trace.ts";
import { IncrementalMarker } from "../tracing/incremental-marker.ts";
import { Marker } from "../tracing/marker.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import type {
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
} from "./collector.ts";

/** Marking starts this share of the target early. The second pause traces what is allocated meanwhile. */
const WINDOW_SHARE = 1 / 32;
const MIN_WINDOW_BYTES = 128 * 1024;
/** Enough to finish inside the window even if the whole heap is live objects of 16 bytes. */
const ENTRIES_PER_ALLOCATED_BYTE = 1 / (16 * WINDOW_SHARE);
/** Keeps a slice short even after a large allocation. */
const MAX_SLICE_ENTRIES = 1 << 18;

class MarkSweep implements Collector {
  readonly spaces: readonly (BoundedSpace | LargeObjectSpace)[];

  private readonly small: BoundedSpace;
  private readonly large: LargeObjectSpace;
  private readonly marker: Marker;
  private readonly slicedMarker: IncrementalMarker;
  /** Found once in a cycle, when a large object first needs them. */
  private gaps: Gaps | undefined;
  private isMarking = false;
  private usedBytesAtLastSweep = 0;
  private usedBytesAtLastSlice = 0;

  constructor(private readonly context: CollectorContext) {
    const { pool } = context;
    this.large = new LargeObjectSpace(pool);
    this.small = new BoundedSpace(pool, () => context.limitBytes() - this.large.usedBytes);
    this.marker = new Marker(pool);
    this.slicedMarker = new IncrementalMarker(pool);
    this.spaces = [this.small, this.large];
  }

  get usedBytes(): number {
    return this.small.usedBytes + this.large.usedBytes;
  }

  get isCollectionDue(): boolean {
    return this.usedBytes >= this.context.targetBytes();
  }

  get isStepDue(): boolean {
    if (this.isMarking) return !this.slicedMarker.isDrained;
    const targetBytes = this.context.targetBytes();
    const windowBytes = Math.max(MIN_WINDOW_BYTES, WINDOW_SHARE * targetBytes);
    const startBytes = Math.max(targetBytes - windowBytes, (this.usedBytesAtLastSweep + targetBytes) / 2);
    return this.usedBytes >= startBytes && this.usedBytes < targetBytes;
  }

  /** The second bitmap. */
  get sideTableBytes(): number {
    return this.context.pool.touchedBytes >> BITMAP_SHIFT;
  }

  bump(bytes: number): Ref {
    return this.small.bump(bytes);
  }

  tryAllocate(bytes: number, charge: number): Ref {
    if (bytes < LARGE_OBJECT_BYTES) return this.small.tryAllocate(bytes);
    return this.admitsLarge(charge) ? this.large.tryAllocate(bytes, charge) : NULL;
  }

  limitBuffer(bytes: number): void {
    this.small.limitBuffer(bytes);
  }

  step(): void {
    const allocatedBytes = this.usedBytes - this.usedBytesAtLastSlice;
    this.usedBytesAtLastSlice = this.usedBytes;
    if (this.isMarking)
      this.slicedMarker.drain(Math.min(MAX_SLICE_ENTRIES, ENTRIES_PER_ALLOCATED_BYTE * allocatedBytes));
    else this.startMarking();
  }

  collect({ reason, kind }: CollectionRequest): CollectionResult {
    // What died since the first pause may be marked, so a collection that must be exact starts again.
    const isConcurrent = this.isMarking && kind === "young";
    if (isConcurrent) {
      finishTrace(this.context, this.slicedMarker, reason);
    } else {
      for (const space of this.spaces) space.prepareToMark();
      traceHeap(this.context, this.marker, reason);
    }
    this.isMarking = false;
    this.small.sweepLazily(!isConcurrent && reason !== "explicit");
    this.large.sweep();
    this.gaps = undefined;
    this.usedBytesAtLastSweep = this.usedBytes;
    if (reason === "stress") {
      // The program then runs among marked objects, where only the barrier can save what it stores.
      this.startMarking();
      this.slicedMarker.drain();
    }
    return { kind: "full", compacted: false, copiedBytes: 0, isConcurrent };
  }

  largestFreeBytes(): number {
    const { largestBytes, takenBytes } = this.ensureGaps();
    return Math.max(largestBytes, this.small.roomBytes() + takenBytes);
  }

  checkSlot(holder: Ref, slot: Address, target: Ref): string | undefined {
    const { pool } = this.context;
    const { views } = pool;
    if (!this.isMarking || !this.slicedMarker.isDrained || holder === NULL) return undefined;
    const isHidden = isMarked(views, holder) && !isMarked(views, target) && pool.cardAt(slot) !== Card.Dirty;
    return isHidden && !isReferentSlot(views, holder, slot)
      ? "an unmarked object, but it is marked itself and its card is not dirty"
      : undefined;
  }

  private admitsLarge(charge: number): boolean {
    const roomBytes = this.small.roomBytes();
    if (this.gaps === undefined && charge <= roomBytes) return true;
    const gaps = this.ensureGaps();
    return gaps.take(charge) || charge <= roomBytes + gaps.takenBytes;
  }

  /** The large objects that exist are counted in gaps too, so that they leave the room to one that no gap fits. */
  private ensureGaps(): Gaps {
    if (this.gaps !== undefined) return this.gaps;
    this.gaps = this.small.findGaps();
    for (const charge of this.large.charges.sort((a, b) => b - a)) this.gaps.take(charge);
    return this.gaps;
  }

  private startMarking(): void {
    this.isMarking = true;
    this.small.prepareToMarkInSlices();
    this.large.prepareToMark();
    this.slicedMarker.start(this.context.roots, firstWeakKindFor(this.context, "allocation"));
    // Which of the objects that die meanwhile a sliced mark keeps depends on the order of the roots.
    if (this.context.isReproducible) this.slicedMarker.drain();
  }
}

export const MARK_SWEEP: CollectorDefinition = {
  name: "mark-sweep",
  traits: { moves: false, barrier: "card" },
  create: (context) => new MarkSweep(context),
};
