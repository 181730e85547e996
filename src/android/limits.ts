import { InputError } from "../formats/errors.ts";
import { DEFAULT_DEVICE, type Device, type HeapSettings } from "./device.ts";
import { formatSize } from "./sizes.ts";

/** A device's settings with the user's options on top. With no device named, `-Xmx` alone sets both limits. */
export function heapSettingsOf(device: Device | undefined, overrides: Partial<HeapSettings>): HeapSettings {
  const merged = { ...(device ?? DEFAULT_DEVICE).heap, ...overrides };
  const { heapSizeBytes } = merged;
  if ((overrides.startBytes ?? 0) > heapSizeBytes) {
    throw new InputError("bad-heap-sizes", {
      problem: `The starting size -Xms${formatSize(merged.startBytes)} is above the heap size, ${formatSize(heapSizeBytes)}.`,
      remedy: "Lower -Xms or raise -Xmx.",
    });
  }
  const setsBoth = !device && overrides.heapSizeBytes !== undefined && overrides.growthLimitBytes === undefined;
  // ART lowers a growth limit that is above the heap size without a word.
  const growthLimitBytes = setsBoth ? heapSizeBytes : Math.min(merged.growthLimitBytes, heapSizeBytes);
  return { ...merged, growthLimitBytes };
}

/**
 * The settings once the process is bound to its app. largeHeap clears the growth limit, lifting it to the heap
 * size. Without it the heap size is clamped to the growth limit, so that a later clear gains nothing.
 */
export function bindApplication(settings: HeapSettings, largeHeap: boolean): HeapSettings {
  const limitBytes = largeHeap ? settings.heapSizeBytes : settings.growthLimitBytes;
  return {
    ...settings,
    startBytes: Math.min(settings.startBytes, limitBytes),
    growthLimitBytes: limitBytes,
    heapSizeBytes: limitBytes,
  };
}
