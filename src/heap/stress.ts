import type { GcEvent } from "./binding.ts";

/** Collections are this fraction apart of all the bytes allocated so far. */
const GAP_FRACTION = 1 / 1024;
const COLLECTIONS_PER_FULL = 32;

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

  bytesUntilDue(allocatedBytes: number): number {
    return this.dueAtBytes - allocatedBytes;
  }
}
