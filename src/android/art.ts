// ART's rules for growing the heap and for giving up, as of Android 14, for an app in the foreground.

import type { AllocationFailure, GcEvent } from "../heap/binding.ts";
import type { SizingPolicy } from "../heap/sizing.ts";
import type { HeapSettings } from "./device.ts";
import { prettySize } from "./sizes.ts";

const ENOUGH_FREE = 0.01;
const ENOUGH_FREED = 0.05;

export class ArtSizing implements SizingPolicy {
  readonly limitBytes: number;
  /** ART's target footprint, but for one thing: ART lifts it to the bytes in use, which here makes a full GC due. */
  targetBytes: number;

  constructor(private readonly settings: HeapSettings) {
    this.limitBytes = settings.growthLimitBytes;
    // An app starts with the whole limit as its target, whatever -Xms says.
    this.targetBytes = this.limitBytes;
  }

  recoveredEnough({ usedBytesBefore, usedBytes }: GcEvent): boolean {
    const { limitBytes } = this;
    return (
      (limitBytes - usedBytes) / limitBytes >= ENOUGH_FREE || usedBytesBefore - usedBytes >= ENOUGH_FREED * limitBytes
    );
  }

  resize({ kind, usedBytes }: GcEvent): void {
    const { targetUtilization, minFreeBytes, maxFreeBytes, foregroundMultiplier } = this.settings;
    const multiplier = foregroundMultiplier + 1;
    if (kind === "young") {
      this.targetBytes = Math.min(this.targetBytes, usedBytes + Math.floor(multiplier * maxFreeBytes));
      return;
    }
    const idealFreeBytes = Math.floor(usedBytes * (1 / targetUtilization - 1));
    const freeBytes = Math.max(Math.min(idealFreeBytes, maxFreeBytes), minFreeBytes);
    this.targetBytes = Math.min(usedBytes + Math.floor(multiplier * freeBytes), Math.max(this.limitBytes, usedBytes));
  }
}

export function artOutOfMemoryMessage(failure: AllocationFailure): string {
  const { requestedBytes, usedBytes, limitBytes, cause } = failure;
  const targetBytes = Math.max(failure.targetBytes, usedBytes);
  const freeBytes = targetBytes - usedBytes;
  const message =
    `Failed to allocate a ${requestedBytes} byte allocation with ${freeBytes} free bytes and ` +
    `${prettySize(Math.max(0, limitBytes - usedBytes))} until OOM, ` +
    `target footprint ${targetBytes}, growth limit ${limitBytes}`;
  if (freeBytes < requestedBytes || cause === "limit") return message;
  if (cause === "too-little-free") return `${message}; giving up on allocation because <1% of heap free after GC.`;
  return `${message}; failed due to fragmentation (largest possible contiguous allocation ${failure.largestFreeRunBytes} bytes)`;
}
