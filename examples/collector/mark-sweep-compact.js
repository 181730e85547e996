// A new collector from dexheap's parts. It marks and sweeps, which is quick, and slides the survivors together only
// once the holes between them outweigh them.
//
//   dexheap run app.apk --collector ./mark-sweep-compact.js
//   dexheap compare app.apk --collector ./mark-sweep-compact.js
//   node check.js
import {
  AllocationSpace,
  compactSpace,
  LARGE_OBJECT_BYTES,
  LargeObjectSpace,
  Marker,
  PAGE_BYTES,
  PinnedSpace,
  traceHeap,
} from "dexheap/heap";

/** A few pages with holes are not worth a compaction. */
const MIN_WASTE_BYTES = 8 * PAGE_BYTES;

/** @implements {Collector} @typedef {import("dexheap/heap").Collector} Collector */
class MarkSweepCompact {
  /** @param {import("dexheap/heap").CollectorContext} context */
  constructor(context) {
    const { pool } = context;
    this.context = context;
    // Compiled code allocates in this space by itself, and calls tryAllocate only when the current hole is full.
    this.movable = new AllocationSpace(pool);
    this.pinned = new PinnedSpace(pool);
    this.large = new LargeObjectSpace(pool);
    this.marker = new Marker(pool);
    // The verifier finds every object through these.
    this.spaces = [this.movable, this.pinned, this.large];
  }

  get usedBytes() {
    return this.movable.usedBytes + this.pinned.usedBytes + this.large.usedBytes;
  }

  /** The sizing policy, which is ART's or Dalvik's in a VM, says how far the heap may grow. */
  get isCollectionDue() {
    return this.usedBytes >= this.context.targetBytes();
  }

  /** @param {number} bytes */
  bump(bytes) {
    return this.movable.bump(bytes);
  }

  /**
   * @param {number} bytes
   * @param {number} charge What the object counts for against the limit.
   * @param {import("dexheap/heap").Placement} placement
   */
  tryAllocate(bytes, charge, placement) {
    if (bytes >= LARGE_OBJECT_BYTES) return this.large.tryAllocate(bytes, charge);
    return placement === "pinned" ? this.pinned.tryAllocate(bytes) : this.movable.tryAllocate(bytes);
  }

  /** @param {number} bytes */
  limitBuffer(bytes) {
    this.movable.limitBuffer(bytes);
  }

  /**
   * @param {import("dexheap/heap").CollectionRequest} request
   * @returns {import("dexheap/heap").CollectionResult}
   */
  collect({ reason, compacts }) {
    for (const space of this.spaces) space.prepareToMark();
    // This also clears weak references and queues finalizers.
    traceHeap(this.context, this.marker, reason);
    this.movable.sweepLazily();
    this.pinned.sweepLazily();
    this.large.sweep();

    const compacted = compacts || this.isFragmented();
    const copiedBytes = compacted ? compactSpace(this.context, this.movable) : 0;
    return { kind: "full", compacted, copiedBytes };
  }

  isFragmented() {
    const { footprintBytes, usedBytes } = this.movable;
    return footprintBytes - usedBytes > Math.max(usedBytes, MIN_WASTE_BYTES);
  }
}

/** @type {import("dexheap/heap").CollectorDefinition} */
export default {
  name: "mark-sweep-compact",
  // The marker finds what the boot image holds through the cards, so even this collector needs the card barrier.
  traits: { moves: true, barrier: "card" },
  create: (context) => new MarkSweepCompact(context),
};
