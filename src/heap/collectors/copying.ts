/** Two semi-spaces. Every collection copies all that lives, so its cost does not depend on the garbage. */
import { LARGE_OBJECT_BYTES } from "../layout.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import { PinnedSpace } from "../spaces/mark-sweep-space.ts";
import { Nursery } from "../spaces/nursery.ts";
import type { Space } from "../spaces/space.ts";
import { Evacuator } from "../tracing/evacuator.ts";
import { traceHeap } from "../tracing/full-trace.ts";
import type { Ref } from "../views.ts";
import type {
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
  Placement,
} from "./collector.ts";

class Copying implements Collector {
  readonly spaces: readonly Space[];

  private readonly movable: Nursery;
  private readonly pinned: PinnedSpace;
  private readonly large: LargeObjectSpace;
  private readonly evacuator: Evacuator;

  constructor(private readonly context: CollectorContext) {
    const { pool } = context;
    this.movable = new Nursery(pool);
    this.pinned = new PinnedSpace(pool);
    this.large = new LargeObjectSpace(pool);
    this.evacuator = new Evacuator(pool, this.movable);
    this.spaces = [this.movable, this.pinned, this.large];
  }

  get usedBytes(): number {
    return this.movable.usedBytes + this.pinned.usedBytes + this.large.usedBytes;
  }

  get isCollectionDue(): boolean {
    return this.usedBytes >= this.context.targetBytes();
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
    const { movable, pinned, large } = this;
    movable.flip("none");
    pinned.prepareToMark();
    large.prepareToMark();
    traceHeap(this.context, this.evacuator, reason);
    movable.releaseFromSpace();
    pinned.sweepLazily();
    large.sweep();
    return { kind: "full", compacted: true, copiedBytes: movable.survivorBytes };
  }
}

export const COPYING: CollectorDefinition = {
  name: "copying",
  traits: { moves: true, barrier: "card" },
  create: (context) => new Copying(context),
};
