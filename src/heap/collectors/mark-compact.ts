/** Bump allocation, and a collection that marks and then slides the survivors down, in the order of their birth. */
import { BITMAP_SHIFT, LARGE_OBJECT_BYTES } from "../layout.ts";
import { AllocationSpace } from "../spaces/allocation-space.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import { type MarkSweepSpace, PinnedSpace } from "../spaces/mark-sweep-space.ts";
import { compactSpace, traceHeap } from "../tracing/full-trace.ts";
import { Marker } from "../tracing/marker.ts";
import type { Ref } from "../views.ts";
import type {
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
  Placement,
} from "./collector.ts";

class MarkCompact implements Collector {
  readonly spaces: readonly (MarkSweepSpace | LargeObjectSpace)[];

  private readonly movable: AllocationSpace;
  private readonly pinned: PinnedSpace;
  private readonly large: LargeObjectSpace;
  private readonly marker: Marker;

  constructor(private readonly context: CollectorContext) {
    const { pool } = context;
    this.movable = new AllocationSpace(pool, true);
    this.pinned = new PinnedSpace(pool);
    this.large = new LargeObjectSpace(pool);
    this.marker = new Marker(pool);
    this.spaces = [this.movable, this.pinned, this.large];
  }

  get usedBytes(): number {
    return this.movable.usedBytes + this.pinned.usedBytes + this.large.usedBytes;
  }

  get isCollectionDue(): boolean {
    return this.usedBytes >= this.context.targetBytes();
  }

  /** The forwarding table. */
  get sideTableBytes(): number {
    return this.context.pool.touchedBytes >> BITMAP_SHIFT;
  }

  bump(bytes: number): Ref {
    return this.movable.bump(bytes);
  }

  tryAllocate(bytes: number, charge: number, placement: Placement): Ref {
    if (bytes >= LARGE_OBJECT_BYTES) return this.large.tryAllocate(bytes, charge);
    return placement === "movable" ? this.movable.tryAllocate(bytes) : this.pinned.tryAllocate(bytes);
  }

  limitBuffer(bytes: number): void {
    this.movable.limitBuffer(bytes);
  }

  collect({ reason }: CollectionRequest): CollectionResult {
    for (const space of this.spaces) space.prepareToMark();
    traceHeap(this.context, this.marker, reason);
    this.movable.sweepLazily();
    this.pinned.sweepLazily();
    this.large.sweep();
    return { kind: "full", compacted: true, copiedBytes: compactSpace(this.context, this.movable) };
  }
}

export const MARK_COMPACT: CollectorDefinition = {
  name: "mark-compact",
  traits: { moves: true, barrier: "card" },
  create: (context) => new MarkCompact(context),
};
