// All that can be decided about a run before a VM exists, so that bad input is refused without starting one.

import { DEFAULT_DEVICE, type Device, type HeapSettings } from "../android/device.ts";
import { bindApplication, heapSettingsOf } from "../android/limits.ts";
import { formatSize } from "../android/sizes.ts";
import { InputError } from "../formats/errors.ts";
import { MAX_HEAP_BYTES } from "../heap/layout.ts";
import { openInput } from "./class-path.ts";
import type { Input } from "./input.ts";
import type { InputSource } from "./input-source.ts";
import { chooseMainClass } from "./main-class.ts";

export interface LaunchOptions {
  /** The class path. The first definition of a class wins. */
  readonly inputs: readonly Input[];
  /** By default the manifest's, else the only class with a main method. */
  readonly mainClass?: string;
  /** By default a phone with 256m, or 512m with largeHeap. */
  readonly device?: Device;
  /** Overrides the device's. */
  readonly apiLevel?: number;
  /** Overrides the device's. */
  readonly heap?: Partial<HeapSettings>;
  /** Overrides the manifest of the first APK. */
  readonly largeHeap?: boolean;
}

export interface Launch {
  readonly classPath: readonly InputSource[];
  readonly mainClass: string;
  readonly apiLevel: number;
  /** With largeHeap applied: the growth limit is the limit in force. */
  readonly heap: HeapSettings;
}

export function prepareLaunch(options: LaunchOptions): Launch {
  const settings = heapSettingsOf(options.device, options.heap ?? {});
  const classPath = options.inputs.map(openInput);
  const apiLevel = options.apiLevel ?? (options.device ?? DEFAULT_DEVICE).apiLevel;
  const heap = bindApplication(settings, options.largeHeap ?? asksForLargeHeap(classPath, apiLevel));
  if (heap.heapSizeBytes > MAX_HEAP_BYTES) {
    throw new InputError("heap-too-large", {
      problem: `A heap of ${formatSize(heap.heapSizeBytes)} is more than dexheap can hold.`,
      remedy: `Use -Xmx${formatSize(MAX_HEAP_BYTES)} or less.`,
    });
  }
  return { classPath, mainClass: chooseMainClass(classPath, options.mainClass), apiLevel, heap };
}

/** A process is bound to its first app, and later ones inherit that limit. */
function asksForLargeHeap(classPath: readonly InputSource[], apiLevel: number): boolean {
  for (const source of classPath) {
    const manifest = source.manifest();
    if (manifest !== undefined) return manifest.largeHeap(apiLevel);
  }
  return false;
}
