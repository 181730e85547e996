// Dalvik's rules, as of Android 4.4.

import { InputError } from "../formats/errors.ts";
import type { GcEvent } from "../heap/binding.ts";
import type { FrameCosts } from "../runtime/threads/frame-budget.ts";
import { DALVIK_CHARGES } from "./dalvik-layout.ts";
import { ApiLevel, type HeapSettings } from "./device.ts";
import type { AndroidRuntime, AndroidSizing } from "./runtime.ts";
import { clamp, formatSize, KB, MB } from "./sizes.ts";

const UTILIZATION_SCALE = 1024;
const CONCURRENT_MARGIN_BYTES = 128 * KB;
export const DALVIK_MIN_HEAP_BYTES = 2 * MB;
const MIN_CONCURRENT_ALLOWANCE_BYTES = 256 * KB;
const MIN_FREE_FLOOR_BYTES = 128 * KB;
const MAX_OPTION_BYTES = 1024 * MB;
const PAGE_BYTES = 4 * KB;

const MIN_STACK_BYTES = 1280;
const MAX_STACK_BYTES = 262_912;
const STACK_RESERVE_BYTES = 768;
const SAVE_AREA_BYTES = 20;

/** What is in use before the program starts plays the zygote's part: it counts against the limit, not as live. */
export class DalvikSizing implements AndroidSizing {
  readonly roundsLargeObjects = false;
  readonly halvesSoftReferences = true;
  limitBytes: number;
  /** Dalvik's ideal size, zygote included. */
  targetBytes: number;
  targetUtilization: number;

  private footprintBytes = 0;

  constructor(
    private readonly settings: HeapSettings,
    private readonly zygoteBytes: number,
  ) {
    this.limitBytes = settings.growthLimitBytes;
    this.targetUtilization = settings.targetUtilization;
    this.targetBytes = Math.min(zygoteBytes + settings.minFreeBytes, this.limitBytes);
  }

  /** In the app's own bytes. Infinite if the allowance is too small for a concurrent collection. */
  concurrentStartBytes(): number {
    const allowance = this.targetBytes - this.zygoteBytes;
    return allowance < MIN_CONCURRENT_ALLOWANCE_BYTES ? Number.POSITIVE_INFINITY : allowance - CONCURRENT_MARGIN_BYTES;
  }

  /** The footprint: the most that was ever in use. */
  totalBytes(usedBytes: number): number {
    const pagedBytes = Math.min(Math.ceil(usedBytes / PAGE_BYTES) * PAGE_BYTES, this.limitBytes);
    this.footprintBytes = Math.max(this.footprintBytes, pagedBytes, usedBytes);
    return this.footprintBytes;
  }

  clearGrowthLimit(): void {
    this.limitBytes = this.settings.heapSizeBytes;
  }

  clampGrowthLimit(): void {}

  recoveredEnough(): boolean {
    return true;
  }

  resize({ kind, usedBytes, usedBytesBefore }: GcEvent): void {
    this.totalBytes(usedBytesBefore);
    if (kind === "young") return;
    const { minFreeBytes, maxFreeBytes } = this.settings;
    const liveBytes = usedBytes - this.zygoteBytes;
    const ideal = Math.floor(liveBytes / Math.floor(UTILIZATION_SCALE * this.targetUtilization)) * UTILIZATION_SCALE;
    const bounded = clamp(ideal, liveBytes + minFreeBytes, liveBytes + maxFreeBytes);
    this.targetBytes = Math.min(bounded + this.zygoteBytes, this.limitBytes);
  }
}

function checkDalvikSettings(settings: HeapSettings, overrides: Partial<HeapSettings>): HeapSettings {
  const { heapSizeBytes } = settings;
  const checkRange = (option: string, bytes: number, lowBytes: number): void => {
    if (bytes >= lowBytes && bytes <= MAX_OPTION_BYTES) return;
    throw new InputError("bad-size", {
      problem: `Invalid ${option} '${option}${formatSize(bytes)}', range is ${lowBytes / KB}KB to ${MAX_OPTION_BYTES / KB}KB.`,
      remedy: "Dalvik takes no size outside it.",
    });
  };
  checkRange("-Xms", settings.startBytes, MB);
  checkRange("-Xmx", heapSizeBytes, DALVIK_MIN_HEAP_BYTES);
  // A number that the user did not give yields to one that they did.
  const limit = overrides.growthLimitBytes ?? Math.min(settings.growthLimitBytes, heapSizeBytes);
  const start = overrides.startBytes ?? Math.min(settings.startBytes, limit);
  if (start > limit || limit > heapSizeBytes) {
    throw new InputError("bad-heap-sizes", {
      problem: `Bad heap size parameters (start=${start}, max=${heapSizeBytes}, limit=${limit}).`,
      remedy: "Dalvik needs -Xms, -XX:HeapGrowthLimit and -Xmx to be in rising order.",
    });
  }
  const maxFreeBytes = Math.min(settings.maxFreeBytes, heapSizeBytes);
  const minFreeBytes = clamp(settings.minFreeBytes, MIN_FREE_FLOOR_BYTES, maxFreeBytes);
  return { ...settings, startBytes: start, growthLimitBytes: limit, minFreeBytes, maxFreeBytes };
}

export function dalvikFrameCosts(stackBytes: number): FrameCosts {
  if (stackBytes < MIN_STACK_BYTES || stackBytes > MAX_STACK_BYTES) {
    throw new InputError("bad-size", {
      problem: `Invalid -Xss '-Xss${formatSize(stackBytes)}', range is ${MIN_STACK_BYTES} to ${MAX_STACK_BYTES}.`,
      remedy: "Dalvik takes no size outside it.",
    });
  }
  return {
    usableBytes: (requested) => clamp(requested || stackBytes, MIN_STACK_BYTES, MAX_STACK_BYTES) - STACK_RESERVE_BYTES,
    // A callee's arguments overlay its caller's outs, so only the innermost frame pays for its own.
    frameBytes: (registers) => SAVE_AREA_BYTES + 4 * registers,
    innermostBytes: (outs) => 4 * outs,
  };
}

function dalvikCollectionLine(event: GcEvent, totalBytes: number): string {
  const { reason, usedBytes, usedBytesBefore, pauseMs, stepsMs, isConcurrent } = event;
  const cause =
    reason === "explicit"
      ? "GC_EXPLICIT"
      : reason === "last-resort"
        ? "GC_BEFORE_OOM"
        : isConcurrent
          ? "GC_CONCURRENT"
          : "GC_FOR_ALLOC";
  const freedBytes = usedBytesBefore - usedBytes;
  const freed = freedBytes > 0 && freedBytes < KB ? "<1" : Math.floor(freedBytes / KB);
  const percentFree = 100 - Math.floor((100 * usedBytes) / totalBytes);
  const sizes = `${Math.floor(usedBytes / KB)}K/${Math.floor(totalBytes / KB)}K`;
  const pauses = (isConcurrent ? [stepsMs[0] ?? 0, pauseMs] : [pauseMs]).map((ms) => `${Math.round(ms)}ms`).join("+");
  const totalMs = Math.round(stepsMs.reduce((sum, ms) => sum + ms, pauseMs));
  return `D/dalvikvm: ${cause} freed ${freed}K, ${percentFree}% free ${sizes}, paused ${pauses}, total ${totalMs}ms`;
}

export function dalvik(apiLevel: number): AndroidRuntime {
  return {
    clampsHeapSize: false,
    collector: "mark-sweep",
    charges: DALVIK_CHARGES,
    check: checkDalvikSettings,
    sizing: (settings, baselineBytes) => new DalvikSizing(settings, baselineBytes),
    frameCosts: (stackBytes) => dalvikFrameCosts(stackBytes ?? (apiLevel < ApiLevel.IceCreamSandwich ? 12 : 16) * KB),
    defersSystemGc: () => false,
    outOfMemoryMessage: () => undefined,
    stackOverflowMessage: () => undefined,
    logCollection: dalvikCollectionLine,
    logFailure: ({ requestedBytes }) => `E/dalvikvm-heap: Out of memory on a ${requestedBytes}-byte allocation.`,
  };
}
