/** The default collector: a copying nursery in front of a mark-sweep old space that is compacted when sparse. */

import type { GcReason } from "../binding.ts";
import { Card, LARGE_OBJECT_BYTES, OLD_MEDIUM_BUFFER, PAGE_BYTES, PROMOTION_BUFFER } from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import { MarkSweepSpace, PinnedSpace } from "../spaces/mark-sweep-space.ts";
import { Nursery } from "../spaces/nursery.ts";
import { PageKind } from "../spaces/page-pool.ts";
import type { Space } from "../spaces/space.ts";
import { compactSpace, traceHeap } from "../tracing/full-trace.ts";
import { Marker } from "../tracing/marker.ts";
import { Scavenger } from "../tracing/scavenger.ts";
import { ALL_STRONG } from "../tracing/tracer.ts";
import type { Address, Ref } from "../views.ts";
import type {
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
  Placement,
} from "./collector.ts";
import { NurseryPolicy, type ScavengeFigures } from "./nursery-policy.ts";

/** Marking a megabyte costs less than the system takes to supply a fresh one, so the old space grows modestly. */
const TENURED_GROWTH = 2.5;
const MIN_EDEN_BYTES = 512 * 1024;
const MIN_TENURED_BUDGET_BYTES = 32 * 1024 * 1024;

class Generational implements Collector {
  readonly spaces: readonly Space[];

  private readonly nursery: Nursery;
  private readonly old: MarkSweepSpace;
  private readonly pinned: PinnedSpace;
  private readonly large: LargeObjectSpace;
  private readonly scavenger: Scavenger;
  private readonly marker: Marker;
  private readonly policy = new NurseryPolicy();
  /** Allocated outside eden since the last collection. */
  private directBytes = 0;
  private liveBytesAtLastMark = 0;
  /** It never shrinks, because memory once touched stays ours. */
  private tenuredBudgetBytes = MIN_TENURED_BUDGET_BYTES;

  constructor(private readonly context: CollectorContext) {
    const { pool } = context;
    this.nursery = new Nursery(pool);
    this.old = new MarkSweepSpace(pool, PageKind.Old, PROMOTION_BUFFER, OLD_MEDIUM_BUFFER);
    this.pinned = new PinnedSpace(pool);
    this.large = new LargeObjectSpace(pool);
    this.marker = new Marker(pool);
    this.scavenger = new Scavenger(pool, this.nursery, this.old);
    this.spaces = [this.nursery, this.old, this.pinned, this.large];
  }

  get usedBytes(): number {
    const { nursery, old, pinned, large } = this;
    return nursery.usedBytes + old.usedBytes + pinned.usedBytes + large.usedBytes;
  }

  get isCollectionDue(): boolean {
    const { nursery } = this;
    // Near the limit, the nursery is collected while its copy would still fit below that.
    const isCopyTooLarge = this.usedBytes + nursery.usedBytes >= this.context.limitBytes();
    return nursery.edenBytes + this.directBytes >= (isCopyTooLarge ? MIN_EDEN_BYTES : this.policy.capacityBytes);
  }

  isFullCollectionDue(): boolean {
    const limitBytes = this.context.limitBytes();
    const tenuredBytes = this.usedBytes - this.nursery.survivorBytes;
    if (tenuredBytes > Math.min(this.tenuredBudgetBytes, this.context.targetBytes())) return true;
    // Old garbage can squeeze the nursery against the limit without ever reaching the target.
    return limitBytes - this.usedBytes < Math.min(this.policy.capacityBytes, limitBytes - this.liveBytesAtLastMark) / 4;
  }

  bump(bytes: number): Ref {
    return this.nursery.bump(bytes);
  }

  tryAllocate(bytes: number, charge: number, placement: Placement): Ref {
    const isLarge = bytes >= LARGE_OBJECT_BYTES;
    if (!isLarge && placement === "movable") return this.nursery.tryAllocate(bytes);
    this.directBytes += bytes;
    return isLarge ? this.large.tryAllocateYoung(bytes, charge) : this.pinned.tryAllocate(bytes);
  }

  limitBuffer(bytes: number): void {
    this.nursery.limitBuffer(bytes);
  }

  collect({ reason, kind, compacts }: CollectionRequest): CollectionResult {
    const figures = this.scavenge(kind === "full");
    const copiedBytes = figures.promotedBytes + this.nursery.survivorBytes;
    if (kind === "young") {
      this.policy.afterScavenge(figures, this.context.sizing.limitBytes);
      return { kind, compacted: false, copiedBytes };
    }
    this.markAndSweep(reason);
    if (!compacts && !this.isFragmented()) return { kind, compacted: false, copiedBytes };
    return { kind, compacted: true, copiedBytes: copiedBytes + compactSpace(this.context, this.old) };
  }

  abandonPages(): void {
    this.old.replacePages([], 0);
    this.pinned.replacePages([], 0);
    this.large.abandonPages();
    this.liveBytesAtLastMark = 0;
  }

  checkSlot(holder: Ref, slot: Address, target: Ref): string | undefined {
    const { pool } = this.context;
    const isHidden = pool.isYoung(target) && !pool.isYoung(holder) && pool.cardAt(slot) !== Card.Dirty;
    return isHidden ? "a young object, but its card is not dirty" : undefined;
  }

  /** Before a mark, it empties the nursery and leaves every verdict on references and finalizers to the mark. */
  private scavenge(precedesMark: boolean): ScavengeFigures {
    const { nursery, old, scavenger } = this;
    const { pool, roots, references, isReproducible } = this.context;
    const agedBytes = nursery.survivorBytes;
    const oldBytesBefore = old.usedBytes;
    nursery.flip(precedesMark || this.policy.tenuresEarly ? "all" : "aged");
    scavenger.begin(precedesMark ? ALL_STRONG : ShapeKind.Weak);
    scavenger.visitCards();
    roots.traceForYoung(scavenger);
    if (precedesMark) references.retainYoung(scavenger);
    references.settle(scavenger, true);
    roots.sweepWeak(scavenger, false);
    nursery.releaseFromSpace();
    this.directBytes = 0;

    const promotedBytes = old.usedBytes - oldBytesBefore;
    const survivedBytes = promotedBytes + nursery.survivorBytes + this.large.sweepYoung();
    // The scavenger's count includes the roots, of which the tiers report different numbers.
    const work = isReproducible ? this.usedBytes / PAGE_BYTES : scavenger.work + pool.usedBytes / PAGE_BYTES;
    return { work, survivedBytes, agedBytes, promotedBytes };
  }

  private markAndSweep(reason: GcReason): void {
    for (const space of [this.old, this.pinned, this.large]) space.prepareToMark();
    traceHeap(this.context, this.marker, reason);
    this.old.sweepLazily();
    this.pinned.sweepLazily();
    this.large.sweep();
    this.liveBytesAtLastMark = this.usedBytes;
    this.tenuredBudgetBytes = Math.max(this.tenuredBudgetBytes, TENURED_GROWTH * this.usedBytes);
  }

  /** Holes are reused, so they are a burden only when they far exceed what can be promoted before the next mark. */
  private isFragmented(): boolean {
    const { footprintBytes, usedBytes } = this.old;
    return (
      footprintBytes > Math.max(2 * usedBytes, 1.5 * Math.min(this.tenuredBudgetBytes, this.context.sizing.targetBytes))
    );
  }
}

export const GENERATIONAL: CollectorDefinition = {
  name: "generational",
  traits: { moves: true, barrier: "card" },
  create: (context) => new Generational(context),
};
