// ART's rules for growing the heap and for giving up, for an app in the foreground.

import { InputError } from "../formats/errors.ts";
import type { AllocationFailure, GcEvent } from "../heap/binding.ts";
import { ApiLevel, type HeapSettings } from "./device.ts";
import type { AndroidRuntime, AndroidSizing } from "./runtime.ts";
import { clamp, formatSize, KB, prettySize } from "./sizes.ts";

const ENOUGH_FREE = 0.01;
const ENOUGH_FREED = 0.05;
const THREAD_BUFFER_BYTES = 16 * KB;

/** The share of the limit that a collection must leave free for an allocation to go on. */
export const requiredFreeShare = (apiLevel: number): number => (apiLevel >= ApiLevel.Android12 ? ENOUGH_FREE : 0);

export class ArtSizing implements AndroidSizing {
  limitBytes: number;
  /** ART's target footprint, but for one thing: ART lifts it to the bytes in use, which here makes a full GC due. */
  targetBytes: number;
  targetUtilization: number;

  private capacityBytes: number;

  constructor(
    private readonly settings: HeapSettings,
    private readonly apiLevel: number = ApiLevel.Android14,
  ) {
    this.limitBytes = settings.growthLimitBytes;
    this.targetUtilization = settings.targetUtilization;
    this.capacityBytes = settings.heapSizeBytes;
    // An app starts with the whole limit as its target, whatever -Xms says.
    this.targetBytes = this.limitBytes;
  }

  /** Always less than a collection must free, so that it decides when ART gives up and never whether. */
  get bufferBytes(): number {
    return Math.min(THREAD_BUFFER_BYTES, Math.floor((requiredFreeShare(this.apiLevel) * this.limitBytes) / 2));
  }

  /** Where a background collection is asked for, after one that left `usedBytes`. */
  concurrentStartBytes(usedBytes: number, allocatedDuringBytes = 0): number {
    return Math.max(this.targetBytes - clamp(allocatedDuringBytes, 128 * KB, 512 * KB), usedBytes);
  }

  totalBytes(usedBytes: number): number {
    return Math.max(usedBytes, this.targetBytes);
  }

  clearGrowthLimit(): void {
    if (this.targetBytes === this.limitBytes) this.targetBytes = this.capacityBytes;
    this.limitBytes = this.capacityBytes;
  }

  clampGrowthLimit(): void {
    this.capacityBytes = this.limitBytes;
  }

  recoveredEnough({ usedBytesBefore, usedBytes }: GcEvent): boolean {
    const { limitBytes, apiLevel } = this;
    if ((limitBytes - usedBytes) / limitBytes >= requiredFreeShare(apiLevel)) return true;
    return apiLevel >= ApiLevel.Android14 && usedBytesBefore - usedBytes >= ENOUGH_FREED * limitBytes;
  }

  resize({ kind, usedBytes }: GcEvent): void {
    const { minFreeBytes, maxFreeBytes, foregroundMultiplier } = this.settings;
    const multiplier = foregroundMultiplier + 1;
    if (kind === "young") {
      this.targetBytes = Math.min(this.targetBytes, usedBytes + Math.floor(multiplier * maxFreeBytes));
      return;
    }
    const freeBytes = clamp(Math.floor(usedBytes * (1 / this.targetUtilization - 1)), minFreeBytes, maxFreeBytes);
    this.targetBytes = Math.min(usedBytes + Math.floor(multiplier * freeBytes), Math.max(this.limitBytes, usedBytes));
  }
}

export function artOutOfMemoryMessage(failure: AllocationFailure, apiLevel: number = ApiLevel.Android14): string {
  const { requestedBytes, usedBytes, limitBytes, cause } = failure;
  const targetBytes = Math.max(failure.targetBytes, usedBytes);
  const freeBytes = targetBytes - usedBytes;
  const footprint = apiLevel >= ApiLevel.Android10 ? "target footprint" : "max allowed footprint";
  const message =
    `Failed to allocate a ${requestedBytes} byte allocation with ${freeBytes} free bytes and ` +
    `${prettySize(Math.max(0, limitBytes - usedBytes), apiLevel < ApiLevel.Android10)} until OOM` +
    (apiLevel >= ApiLevel.Oreo ? `, ${footprint} ${targetBytes}, growth limit ${limitBytes}` : "");
  if (freeBytes < requestedBytes || cause === "limit") return message;
  if (cause === "too-little-free") return `${message}; giving up on allocation because <1% of heap free after GC.`;
  return `${message}; failed due to fragmentation (largest possible contiguous allocation ${failure.largestFreeRunBytes} bytes)`;
}

/** Cut to whole microseconds, in the largest unit that fits. */
export function prettyDuration(milliseconds: number): string {
  const micros = Math.floor(milliseconds * 1000);
  if (micros < 1000) return micros === 0 ? "0" : `${micros}us`;
  const [thousandths, unit] = micros < 1e6 ? [micros, "ms"] : [Math.floor(micros / 1000), "s"];
  return (thousandths / 1000).toFixed(thousandths % 1000 === 0 ? 0 : 3) + unit;
}

const ART_CAUSES: Partial<Record<GcEvent["reason"], string>> = {
  explicit: "Explicit",
  native: "NativeAlloc",
  idle: "Background",
};

/** Android 14's line at every level: earlier ones count the objects freed, which a copying collector never sees. */
function artCollectionLine(event: GcEvent, totalBytes: number): string {
  const { reason, kind, usedBytes, usedBytesBefore, freedLargeObjects, freedLargeBytes, pauseMs } = event;
  const collector = `${kind === "young" ? "young " : ""}concurrent copying`;
  const cause = ART_CAUSES[reason] ?? (event.isConcurrent ? "Background" : "Alloc");
  const totalMs = event.stepsMs.reduce((sum, ms) => sum + ms, pauseMs);
  const percentFree = Math.floor((100 * (totalBytes - usedBytes)) / totalBytes);
  return (
    `I/art: ${cause} ${collector} GC freed ${prettySize(usedBytesBefore - usedBytes - freedLargeBytes)} AllocSpace bytes, ` +
    `${freedLargeObjects}(${prettySize(freedLargeBytes)}) LOS objects, ${percentFree}% free, ` +
    `${prettySize(usedBytes)}/${prettySize(totalBytes)}, paused ${prettyDuration(pauseMs)} total ${prettyDuration(totalMs)}`
  );
}

function checkArtSettings(settings: HeapSettings, overrides: Partial<HeapSettings>): HeapSettings {
  const { startBytes, heapSizeBytes } = settings;
  if ((overrides.startBytes ?? 0) > heapSizeBytes) {
    throw new InputError("bad-heap-sizes", {
      problem: `The starting size -Xms${formatSize(startBytes)} is above the heap size, ${formatSize(heapSizeBytes)}.`,
      remedy: "Lower -Xms or raise -Xmx.",
    });
  }
  // ART lowers a growth limit that is above the heap size without a word.
  return { ...settings, growthLimitBytes: Math.min(settings.growthLimitBytes, heapSizeBytes) };
}

export function art(apiLevel: number): AndroidRuntime {
  return {
    clampsHeapSize: apiLevel >= ApiLevel.Marshmallow,
    collector: "generational",
    charges: { compressesStrings: apiLevel >= ApiLevel.Oreo },
    check: checkArtSettings,
    sizing: (settings) => new ArtSizing(settings, apiLevel),
    frameCosts: () => undefined,
    defersSystemGc: (targetSdk) => targetSdk !== undefined && targetSdk <= ApiLevel.Android14,
    outOfMemoryMessage: (failure) => artOutOfMemoryMessage(failure, apiLevel),
    stackOverflowMessage: (stackBytes) => `stack size ${prettySize(stackBytes, apiLevel < ApiLevel.Android10)}`,
    logCollection: artCollectionLine,
    logFailure: (failure) => `W/art: Throwing OutOfMemoryError "${artOutOfMemoryMessage(failure, apiLevel)}"`,
  };
}
