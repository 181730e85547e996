/** The default collector: a copying nursery in front of a mark-sweep old space that is compacted when sparse. */
import {
  LARGE_OBJECT_BYTES,
  OLD_MEDIUM_BUFFER,
  PAGE_BYTES,
  PINNED_MEDIUM_BUFFER,
  PINNED_SMALL_BUFFER,
  PROMOTION_BUFFER,
} from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import type { SizingPolicy } from "../sizing.ts";
import { Compaction } from "../spaces/compactor.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import { MarkSweepSpace } from "../spaces/mark-sweep-space.ts";
import { Nursery } from "../spaces/nursery.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import { Marker } from "../tracing/marker.ts";
import type { ReferenceProcessor } from "../tracing/references.ts";
import type { RootSet } from "../tracing/roots.ts";
import { Scavenger } from "../tracing/scavenger.ts";
import { ALL_STRONG } from "../tracing/tracer.ts";
import { type AddressRange, NULL, type Ref } from "../views.ts";
import type { CollectionRequest, CollectionResult, Collector, Placement } from "./collector.ts";
import { NurseryPolicy, type ScavengeFigures } from "./nursery-policy.ts";

/** Marking a megabyte costs less than the system takes to supply a fresh one, so the old space grows modestly. */
const TENURED_GROWTH = 2.5;
const MIN_TENURED_BUDGET_BYTES = 32 * 1024 * 1024;

export class Generational implements Collector {
  private readonly nursery: Nursery;
  private readonly old: MarkSweepSpace;
  private readonly pinned: MarkSweepSpace;
  private readonly large: LargeObjectSpace;
  private readonly scavenger: Scavenger;
  private readonly marker: Marker;
  private readonly policy = new NurseryPolicy();
  /** Allocated outside eden since the last collection. */
  private directBytes = 0;
  private liveBytesAtLastMark = 0;
  /** It never shrinks, because memory once touched stays ours. */
  private tenuredBudgetBytes = MIN_TENURED_BUDGET_BYTES;

  constructor(
    private readonly pool: PagePool,
    private readonly roots: RootSet,
    private readonly references: ReferenceProcessor,
    private readonly sizing: SizingPolicy,
    private readonly isReproducible = false,
  ) {
    this.nursery = new Nursery(pool);
    this.old = new MarkSweepSpace(pool, PageKind.Old, PROMOTION_BUFFER, OLD_MEDIUM_BUFFER);
    this.pinned = new MarkSweepSpace(pool, PageKind.Pinned, PINNED_SMALL_BUFFER, PINNED_MEDIUM_BUFFER);
    this.large = new LargeObjectSpace(pool);
    this.marker = new Marker(pool);
    this.scavenger = new Scavenger(pool, this.nursery, this.old);
  }

  get usedBytes(): number {
    const { nursery, old, pinned, large } = this;
    return nursery.edenBytes + nursery.survivorBytes + old.usedBytes + pinned.usedBytes + large.usedBytes;
  }

  get isCollectionDue(): boolean {
    return this.nursery.edenBytes + this.directBytes >= this.policy.capacityBytes;
  }

  isFullCollectionDue(otherBytes: number): boolean {
    const { limitBytes, targetBytes } = this.sizing;
    const usedBytes = this.usedBytes + otherBytes;
    const tenuredBytes = this.usedBytes - this.nursery.survivorBytes;
    if (tenuredBytes > Math.min(this.tenuredBudgetBytes, targetBytes - otherBytes)) return true;
    // Old garbage can squeeze the nursery against the limit without ever reaching the target.
    const roomAtLastMark = limitBytes - otherBytes - this.liveBytesAtLastMark;
    return limitBytes - usedBytes < Math.min(this.policy.capacityBytes, roomAtLastMark) / 4;
  }

  bump(bytes: number): Ref {
    return bytes < LARGE_OBJECT_BYTES ? this.nursery.buffer.bump(bytes) : NULL;
  }

  tryAllocate(bytes: number, charge: number, placement: Placement): Ref {
    const isLarge = bytes >= LARGE_OBJECT_BYTES;
    if (!isLarge && placement === "movable") return this.nursery.tryAllocate(bytes);
    this.directBytes += bytes;
    return isLarge ? this.large.tryAllocate(bytes, charge) : this.pinned.tryAllocate(bytes);
  }

  limitBuffer(bytes: number): void {
    this.nursery.buffer.limitTo(bytes);
  }

  collect({ reason, kind, compacts }: CollectionRequest): CollectionResult {
    const figures = this.scavenge(kind === "full");
    const copiedBytes = figures.promotedBytes + this.nursery.survivorBytes;
    if (kind === "young") {
      this.policy.afterScavenge(figures, this.sizing.limitBytes);
      return { compacted: false, copiedBytes };
    }
    this.markAndSweep(reason === "last-resort");
    if (!compacts && !this.isFragmented()) return { compacted: false, copiedBytes };
    return { compacted: true, copiedBytes: copiedBytes + this.compact() };
  }

  abandonPages(): void {
    this.old.replacePages([], 0);
    this.pinned.replacePages([], 0);
    this.large.abandonPages();
    this.liveBytesAtLastMark = 0;
  }

  youngRanges(): AddressRange[] {
    return this.nursery.ranges();
  }

  /** Before a mark, it empties the nursery and leaves every verdict on references and finalizers to the mark. */
  private scavenge(precedesMark: boolean): ScavengeFigures {
    const { nursery, old, scavenger } = this;
    const agedBytes = nursery.survivorBytes;
    const oldBytesBefore = old.usedBytes;
    nursery.flip(precedesMark || this.policy.tenuresEarly);
    scavenger.begin(precedesMark ? ALL_STRONG : ShapeKind.Weak);
    scavenger.visitCards();
    this.roots.traceForYoung(scavenger);
    if (precedesMark) this.references.retainYoung(scavenger);
    this.references.settle(scavenger, true);
    this.roots.sweepWeak(scavenger, false);
    nursery.releaseFromSpace();
    this.directBytes = 0;

    const promotedBytes = old.usedBytes - oldBytesBefore;
    const survivedBytes = promotedBytes + nursery.survivorBytes + this.large.sweepYoung();
    // The scavenger's count includes the roots, of which the tiers report different numbers.
    const work = this.isReproducible ? this.usedBytes / PAGE_BYTES : scavenger.work + this.pool.usedBytes / PAGE_BYTES;
    return { work, survivedBytes, agedBytes, promotedBytes };
  }

  private markAndSweep(clearsSoft: boolean): void {
    const { marker } = this;
    for (const space of [this.old, this.pinned, this.large]) space.prepareToMark();
    const halvesSoft = !clearsSoft && this.sizing.halvesSoftReferences === true;
    marker.begin(clearsSoft || halvesSoft ? ShapeKind.Soft : ShapeKind.Weak);
    marker.visitCards();
    this.roots.traceForFull(marker);
    if (halvesSoft) this.references.keepHalfOfSoft(marker);
    this.references.settle(marker, false);
    this.roots.sweepWeak(marker, true);
    this.old.sweepLazily();
    this.pinned.sweepLazily();
    this.large.sweep();
    this.liveBytesAtLastMark = this.usedBytes;
    this.tenuredBudgetBytes = Math.max(this.tenuredBudgetBytes, TENURED_GROWTH * this.usedBytes);
  }

  /** Holes are reused, so they are a burden only when they far exceed what can be promoted before the next mark. */
  private isFragmented(): boolean {
    const { footprintBytes, usedBytes } = this.old;
    return footprintBytes > Math.max(2 * usedBytes, 1.5 * Math.min(this.tenuredBudgetBytes, this.sizing.targetBytes));
  }

  private compact(): number {
    const compaction = new Compaction(this.pool, this.old);
    const forward = (object: Ref): Ref => compaction.forward(object);
    this.roots.relocate(forward);
    this.references.relocate(forward);
    return compaction.finish();
  }
}
