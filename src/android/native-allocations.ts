import type { Heap } from "../heap/heap.ts";
import type { HeapSettings } from "./device.ts";
import type { AndroidSizing } from "./runtime.ts";

const OLD_DISCOUNT = 65_536;
const NEW_DISCOUNT = 2;

/** Native memory that objects own. It never counts against the limit: it only brings collections forward, by ART's rule. */
export class NativeAllocations {
  bytes = 0;

  /** The total at the last collection that this asked for, less what has been freed since. */
  private oldBytes = 0;

  constructor(
    private readonly sizing: AndroidSizing,
    private readonly settings: HeapSettings,
  ) {}

  /** `bytes` is negative when they are freed. Returns whether it collected. */
  add(heap: Heap, bytes: number): boolean {
    this.bytes = Math.max(0, this.bytes + bytes);
    this.oldBytes = Math.min(this.oldBytes, this.bytes);
    const { targetBytes } = this.sizing;
    const { foregroundMultiplier, maxFreeBytes } = this.settings;
    const weighed = heap.usedBytes + (this.bytes - this.oldBytes) / NEW_DISCOUNT + this.oldBytes / OLD_DISCOUNT;
    const allowance = ((foregroundMultiplier + 1) * (targetBytes / 8 + maxFreeBytes)) / NEW_DISCOUNT;
    if (bytes <= 0 || weighed < targetBytes + allowance) return false;
    heap.collect("native");
    this.oldBytes = this.bytes;
    return true;
  }
}
