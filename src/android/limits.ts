import { art } from "./art.ts";
import { dalvik } from "./dalvik.ts";
import { DEFAULT_DEVICE, type Device, type HeapSettings, type Release, resolveDevice } from "./device.ts";
import type { AndroidRuntime } from "./runtime.ts";

export const runtimeOf = ({ runtime, apiLevel }: Device): AndroidRuntime =>
  runtime === "art" ? art(apiLevel) : dalvik(apiLevel);

/** A device's settings with the user's options on top. With no device named, `-Xmx` alone sets both limits. */
export function heapSettingsOf(
  device: Device | undefined,
  overrides: Partial<HeapSettings>,
  release: Release = {},
): HeapSettings {
  const resolved = resolveDevice(device ?? DEFAULT_DEVICE, release);
  const merged = { ...resolved.heap, ...overrides };
  const followsHeapSize = device
    ? device.declaredHeap.growthLimitBytes === undefined
    : overrides.heapSizeBytes !== undefined;
  const growthLimitBytes =
    overrides.growthLimitBytes ?? (followsHeapSize ? merged.heapSizeBytes : merged.growthLimitBytes);
  return runtimeOf(resolved).check({ ...merged, growthLimitBytes }, overrides);
}

/**
 * The settings once the process is bound to its app. largeHeap clears the growth limit, lifting it to the heap
 * size. Without it, a runtime that clamps lowers the heap size to the growth limit, so that a later clear gains nothing.
 */
export function bindApplication(settings: HeapSettings, largeHeap: boolean, clamps = true): HeapSettings {
  const limitBytes = largeHeap ? settings.heapSizeBytes : settings.growthLimitBytes;
  return {
    ...settings,
    startBytes: Math.min(settings.startBytes, limitBytes),
    growthLimitBytes: limitBytes,
    heapSizeBytes: clamps ? limitBytes : settings.heapSizeBytes,
  };
}
