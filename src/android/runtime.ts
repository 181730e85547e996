import type { AllocationFailure, GcEvent } from "../heap/binding.ts";
import type { CollectorName } from "../heap/collectors/index.ts";
import type { SizingPolicy } from "../heap/sizing.ts";
import type { ObjectCharges } from "../runtime/classes/charges.ts";
import type { FrameCosts } from "../runtime/threads/frame-budget.ts";
import type { HeapSettings } from "./device.ts";

export interface AndroidSizing extends SizingPolicy {
  /** An app may change it. */
  targetUtilization: number;
  /** What `Runtime.totalMemory` answers. */
  totalBytes(usedBytes: number): number;
  /** Lifts the limit to the heap size. */
  clearGrowthLimit(): void;
  /** Lowers the heap size to the limit, so that a later clear gains nothing. */
  clampGrowthLimit(): void;
}

/** The rules by which one release of one of Android's virtual machines applies a device's numbers. */
export interface AndroidRuntime {
  /** Whether binding an app without largeHeap clamps the heap size. */
  readonly clampsHeapSize: boolean;
  /** Unless the user chooses another. */
  readonly collector: CollectorName;
  readonly charges: ObjectCharges;
  /** Refuses what the runtime would not start with, and adjusts what it would adjust. */
  check(settings: HeapSettings, overrides: Partial<HeapSettings>): HeapSettings;
  /** `baselineBytes` are in use before the program starts. */
  sizing(settings: HeapSettings, baselineBytes: number): AndroidSizing;
  /** Undefined if frames cost what they take. */
  frameCosts(stackBytes: number | undefined): FrameCosts | undefined;
  /** Whether `System.gc()` only sets a flag for an app with this target. */
  defersSystemGc(targetSdk: number | undefined): boolean;
  outOfMemoryMessage(failure: AllocationFailure): string | undefined;
  stackOverflowMessage(stackBytes: number): string | undefined;
  /** Lines of `-verbose:gc`, as logcat's brief format has them. */
  logCollection(event: GcEvent, totalBytes: number): string;
  logFailure(failure: AllocationFailure): string;
}
