/** The generational collector's old, pinned and large objects, and the cycle that frees them: mark, sweep, compact. */
import type { GcReason } from "../binding.ts";
import { Card, HOLDER_WATCH, MARK_BITMAP, REACHED_BITMAP, SCAVENGE_WATCH, Watch } from "../layout.ts";
import { OldMarker } from "../marking/old-marker.ts";
import { isReferentSlot } from "../shape.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import { copyPageMarks } from "../spaces/mark-bitmap.ts";
import { PinnedSpace } from "../spaces/mark-sweep-space.ts";
import { OldSpace } from "../spaces/old-space.ts";
import { PageKind } from "../spaces/page-pool.ts";
import { compactSpace, firstWeakKindFor, settleHeap } from "../tracing/full-trace.ts";
import type { Address, Ref } from "../views.ts";
import type { CollectorContext } from "./collector.ts";

/** Pages swept between two readings of the clock. */
const SWEEP_STRIDE_PAGES = 256;
/** One pause empties at most this much. */
const BATCH_BYTES = 512 * 1024;
const BATCH_PAGES = 256;
/** Fewer sparse pages are not worth emptying; and fewer than this share of the space are not worth a mark. */
const MIN_SPARSE_PAGES = 16;
const MIN_SPARSE_SHARE = 1 / 8;
/** A card that is read for a compaction costs as much as copying this. */
const BYTES_PER_NOTED_CARD = 128;
/** Under stress, a slice pops an entry for each this many bytes of the space. */
const BYTES_PER_EAGER_ENTRY = 512;

export class OldGeneration {
  readonly small: OldSpace;
  readonly pinned: PinnedSpace;
  readonly large: LargeObjectSpace;
  readonly marker: OldMarker;
  isMarking = false;

  /** Each is worked out when it is first needed after a mark. */
  private notedCards: number | undefined;
  private hasManySparsePages: boolean | undefined;

  constructor(private readonly context: CollectorContext) {
    this.small = new OldSpace(context.pool);
    this.pinned = new PinnedSpace(context.pool);
    this.large = new LargeObjectSpace(context.pool);
    this.marker = new OldMarker(context);
  }

  get usedBytes(): number {
    return this.small.usedBytes + this.pinned.usedBytes + this.large.usedBytes;
  }

  /** Whether every slot that leads into the sparse pages has been noted, and their objects have somewhere to go. */
  get canCompact(): boolean {
    const { small, context } = this;
    return small.hasSparsePages && small.isSwept && !this.isMarking && context.pool.hasRoomFor(BATCH_PAGES);
  }

  /** Call before each scavenge. */
  postWatch(): void {
    const watch = (this.isMarking ? Watch.Marks : 0) | (this.small.hasSparsePages ? Watch.SparsePages : 0);
    const { i32 } = this.context.pool.views;
    i32[SCAVENGE_WATCH >> 2] = i32[HOLDER_WATCH >> 2] = watch;
  }

  /** Gives up the mark and the compaction that are under way, and ends the sweep. */
  dropCycle(): void {
    if (this.isMarking) this.marker.noteWritten();
    this.isMarking = false;
    this.small.sweepPages();
    this.small.keepSparsePages();
  }

  /** Call after `dropCycle`. `sparsePages` can be emptied once this mark has ended. */
  startMark(sparsePages: readonly Address[]): void {
    if (sparsePages.length > 0) this.small.setAside(sparsePages);
    this.marker.start(firstWeakKindFor(this.context, "allocation"), false);
    this.isMarking = true;
  }

  /** Call after `dropCycle`. It traces young objects too, so that a scavenge after it copies only those that live. */
  markWhole(reason: GcReason): void {
    this.marker.start(firstWeakKindFor(this.context, reason), true);
    this.finishMark(reason);
    this.small.sweepPages();
  }

  /** No program code may have run since the last scavenge, or since the mark began. */
  finishMark(reason: GcReason): void {
    const { small, pinned, marker, context } = this;
    settleHeap(context, marker, reason);
    this.isMarking = false;
    this.notedCards = this.hasManySparsePages = undefined;
    marker.publishLiveBytes();
    // At once, for a card scan must not meet a dead object, whose fields may dangle.
    for (const { pages } of [small, pinned]) {
      for (const page of pages) copyPageMarks(context.pool.views, page, REACHED_BITMAP, MARK_BITMAP);
    }
    small.beginSweep();
    pinned.sweepLazily();
    this.large.sweep(REACHED_BITMAP);
  }

  /** Does some work even if the deadline has passed. */
  sweepUntil(deadlineMs: number): void {
    do this.small.sweepPages(SWEEP_STRIDE_PAGES);
    while (!this.small.isSwept && performance.now() < deadlineMs);
  }

  /** A slice that is far too short to be efficient, and reads no clock. */
  markEagerly(): void {
    this.marker.drain(2 + Math.floor(this.usedBytes / BYTES_PER_EAGER_ENTRY));
  }

  /** The space must be swept. */
  isCompactionWorthAMark(): boolean {
    const { small } = this;
    if (small.hasSparsePages) return false;
    this.hasManySparsePages ??= this.pagesToCompact(false).length > MIN_SPARSE_SHARE * small.pages.length;
    return this.hasManySparsePages;
  }

  /** For `startMark`. */
  pagesToCompact(isEager: boolean): Address[] {
    const pages = this.small.findSparsePages();
    return isEager || pages.length >= MIN_SPARSE_PAGES ? pages : [];
  }

  /** What emptying the next batch of sparse pages adds to a scavenge, as bytes copied. */
  compactionSize(): number {
    this.notedCards ??= this.context.pool.countWrittenCards();
    return BATCH_BYTES + BYTES_PER_NOTED_CARD * this.notedCards;
  }

  /** The next scavenge must empty them. */
  takePagesToEmpty(isEager: boolean): Address[] {
    this.notedCards = undefined;
    return this.small.surrenderSparsePages(BATCH_BYTES, isEager ? 1 + (this.small.pages.length >> 3) : BATCH_PAGES);
  }

  /** Slides the whole space together, which must be swept. Returns how many bytes moved. */
  slide(): number {
    const movedBytes = compactSpace(this.context, this.small);
    this.marker.noteWritten();
    return movedBytes;
  }

  /** For the verifier: what is wrong with a slot of an old object or a root table, whose target is not young. */
  checkSlot(holder: Ref, slot: Address, target: Ref): string | undefined {
    const { marker } = this;
    const { pool } = this.context;
    const card = pool.cardAt(slot);
    if (card === Card.Dirty) return undefined;
    if (this.isMarking && (!marker.isDrained || marker.isUnreached(holder))) return undefined;
    const isInTable = pool.kindAt(holder) === PageKind.Free;
    if (this.isMarking && marker.isUnreached(target) && !isInTable && !isReferentSlot(pool.views, holder, slot)) {
      return "an object that the mark has not reached, but it was scanned itself and its card is not dirty";
    }
    const isUnnoted = pool.kindAt(target) === PageKind.Sparse && card === Card.Clean && !isInTable;
    return isUnnoted ? "an object of a sparse page, but its card is clean" : undefined;
  }
}
