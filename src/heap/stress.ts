import type { GcEvent } from "./binding.ts";

/** Collections are this fraction apart of all the bytes allocated so far. */
const GAP_FRACTION = 1 / 1024;
const COLLECTIONS_PER_FULL = 32;
/** A collector with no young collection reads all that lives each time, so past this size its gap follows that. */
const SMALL_HEAP_BYTES = 256 * 1024;
const GAP_FRACTION_OF_LIVE = 1 / 16;

/**
 * Collects at every allocation at first, then ever more rarely, so that long programs still finish: about 12,000
 * collections in the first gigabyte.
 */
export class StressSchedule {
  private dueAtBytes = 0;
  private collections = 0;

  collectionDue(allocatedBytes: number): GcEvent["kind"] | undefined {
    if (allocatedBytes < this.dueAtBytes) return undefined;
    this.dueAtBytes = allocatedBytes + Math.floor(allocatedBytes * GAP_FRACTION);
    return ++this.collections % COLLECTIONS_PER_FULL === 0 ? "full" : "young";
  }

  afterCollection({ kind, usedBytes }: GcEvent, requested: GcEvent["kind"]): void {
    if (kind === requested) return;
    this.dueAtBytes += Math.floor(GAP_FRACTION_OF_LIVE * Math.max(0, usedBytes - SMALL_HEAP_BYTES));
  }

  bytesUntilDue(allocatedBytes: number): number {
    return this.dueAtBytes - allocatedBytes;
  }
}
