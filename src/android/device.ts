import { KB, MB } from "./sizes.ts";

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

export type RuntimeName = "art" | "dalvik";

export const RUNTIME_TITLES: Readonly<Record<RuntimeName, string>> = { art: "ART", dalvik: "Dalvik" };

/** The API levels at which a rule changed. */
export const enum ApiLevel {
  Gingerbread = 10,
  IceCreamSandwich = 14,
  KitKat = 19,
  Lollipop = 21,
  Marshmallow = 23,
  Oreo = 26,
  Android10 = 29,
  Android11 = 30,
  Android12 = 31,
  Android14 = 34,
}

/** What a profile or a phone's properties say. */
export interface DeviceDeclaration {
  readonly name: string;
  readonly description: string;
  readonly apiLevel?: number | undefined;
  readonly runtime?: RuntimeName | undefined;
  readonly declaredHeap: Partial<HeapSettings>;
  /** `-Xss` */
  readonly stackBytes?: number | undefined;
  readonly isLowRam?: boolean | undefined;
  readonly ramBytes?: number | undefined;
  /** All that a properties file held. */
  readonly properties?: Readonly<Record<string, string>> | undefined;
}

/** A declaration with Android's defaults filled in. */
export interface Device extends DeviceDeclaration {
  readonly apiLevel: number;
  readonly runtime: RuntimeName;
  readonly heap: HeapSettings;
}

export interface Release {
  readonly apiLevel?: number | undefined;
  readonly runtime?: RuntimeName | undefined;
}

/** A level alone implies the runtime that shipped with it, and another runtime alone implies its latest level. */
export function resolveDevice(declared: DeviceDeclaration, release: Release = {}): Device {
  const shippedWith = (level: number): RuntimeName => (level < ApiLevel.Lollipop ? "dalvik" : "art");
  const ownRuntime = declared.runtime ?? shippedWith(declared.apiLevel ?? ApiLevel.Android14);
  const runtime = release.runtime ?? (release.apiLevel === undefined ? ownRuntime : shippedWith(release.apiLevel));
  const latestLevel = runtime === "art" ? ApiLevel.Android14 : ApiLevel.KitKat;
  const apiLevel = release.apiLevel ?? (runtime === ownRuntime ? declared.apiLevel : undefined) ?? latestLevel;
  const merged = { ...defaultHeap(runtime, apiLevel, declared.isLowRam === true), ...declared.declaredHeap };
  const heap = { ...merged, growthLimitBytes: merged.growthLimitBytes ?? merged.heapSizeBytes };
  return { ...declared, apiLevel, runtime, heap };
}

/** The two sizes are those that a phone passes when its properties lack them. */
function defaultHeap(
  runtime: RuntimeName,
  apiLevel: number,
  isLowRam: boolean,
): Omit<HeapSettings, "growthLimitBytes"> {
  const isArtFrom = (level: ApiLevel): boolean => runtime === "art" && apiLevel >= level;
  const isCurrent = isArtFrom(ApiLevel.Android14);
  const olderUtilization = isArtFrom(ApiLevel.Android11) ? 0.75 : 0.5;
  const multiplier = isArtFrom(ApiLevel.Oreo) ? 2 : 1;
  return {
    startBytes: 4 * MB,
    heapSizeBytes: 16 * MB,
    targetUtilization: isCurrent ? 0.6 : olderUtilization,
    minFreeBytes: isCurrent ? 8 * MB : 512 * KB,
    maxFreeBytes: isCurrent ? 32 * MB : 2 * MB,
    foregroundMultiplier: isLowRam || runtime === "dalvik" ? 0 : multiplier,
  };
}

/** AOSP's profile for a phone with 6 GB, on Android 14. Its two limits are the commonest on current phones. */
export const DEFAULT_DEVICE: Device = resolveDevice({
  name: "phone-xhdpi-6144",
  description: "AOSP, phone with 6 GB; the default",
  ramBytes: 6144 * MB,
  declaredHeap: {
    startBytes: 16 * MB,
    growthLimitBytes: 256 * MB,
    heapSizeBytes: 512 * MB,
    targetUtilization: 0.5,
    minFreeBytes: 8 * MB,
    maxFreeBytes: 32 * MB,
  },
});
