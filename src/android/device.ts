import { MB } from "./sizes.ts";

/** A phone's `dalvik.vm.heap*` properties, each of which an option can override. */
export interface HeapSettings {
  /** `-Xms` */
  readonly startBytes: number;
  /** `-XX:HeapGrowthLimit=`: the limit of an app without largeHeap. */
  readonly growthLimitBytes: number;
  /** `-Xmx`: the limit of an app with largeHeap. */
  readonly heapSizeBytes: number;
  /** `-XX:HeapTargetUtilization=` */
  readonly targetUtilization: number;
  /** `-XX:HeapMinFree=` */
  readonly minFreeBytes: number;
  /** `-XX:HeapMaxFree=` */
  readonly maxFreeBytes: number;
  /** `-XX:ForegroundHeapGrowthMultiplier=`. ART adds 1 to it. */
  readonly foregroundMultiplier: number;
}

export interface Device {
  readonly name: string;
  readonly apiLevel: number;
  readonly heap: HeapSettings;
}

/** AOSP's profile for a phone with 6 GB, on Android 14. Its two limits are the commonest on current phones. */
export const DEFAULT_DEVICE: Device = {
  name: "phone-xhdpi-6144",
  apiLevel: 34,
  heap: {
    startBytes: 16 * MB,
    growthLimitBytes: 256 * MB,
    heapSizeBytes: 512 * MB,
    targetUtilization: 0.5,
    minFreeBytes: 8 * MB,
    maxFreeBytes: 32 * MB,
    foregroundMultiplier: 2,
  },
};
