// All that can be decided about a run before a VM exists, so that bad input is refused without starting one.

import { DEFAULT_DEVICE, type Device, type HeapSettings, type Release, resolveDevice } from "../android/device.ts";
import { bindApplication, heapSettingsOf, runtimeOf } from "../android/limits.ts";
import type { AndroidRuntime } from "../android/runtime.ts";
import { formatSize } from "../android/sizes.ts";
import { InputError } from "../formats/errors.ts";
import type { Mapping } from "../formats/r8-mapping.ts";
import { MAX_HEAP_BYTES } from "../heap/layout.ts";
import { chooseEntryMethod } from "./entry-method.ts";
import { openInput } from "./inputs/class-path.ts";
import type { Input } from "./inputs/input.ts";
import type { InputSource } from "./inputs/input-source.ts";
import { chooseMainClass } from "./inputs/main-class.ts";

/** `apiLevel` and `runtime` override the device's. */
export interface DeviceOptions extends Release {
  /** By default a phone with 256m, or 512m with largeHeap. */
  readonly device?: Device;
  /** Overrides the device's. */
  readonly heap?: Partial<HeapSettings>;
  /** Overrides the manifest of the first APK. */
  readonly largeHeap?: boolean;
  /** Overrides the manifest of the first APK. */
  readonly targetSdk?: number;
}

export interface LaunchOptions extends DeviceOptions {
  /** The class path. The first definition of a class wins. */
  readonly inputs: readonly Input[];
  /** By default the manifest's, else the only class with a main method. */
  readonly mainClass?: string;
  /** CLASS.NAME: starts there instead, with `args` turned into its parameters. */
  readonly method?: string;
  readonly args?: readonly string[];
  readonly mapping?: Mapping;
}

/** A process that is bound to its app. */
export interface Binding {
  /** With the user's options applied. */
  readonly device: Device;
  readonly runtime: AndroidRuntime;
  readonly apiLevel: number;
  readonly largeHeap: boolean;
  readonly targetSdk: number | undefined;
  /** With largeHeap applied: the growth limit is the limit in force. */
  readonly heap: HeapSettings;
  readonly warnings: readonly string[];
}

export interface BoundClassPath extends Binding {
  readonly classPath: readonly InputSource[];
}

export interface Launch extends BoundClassPath {
  /** Or CLASS#NAME(DESCRIPTOR). */
  readonly mainClass: string;
  readonly args: readonly string[];
}

export function prepareLaunch(options: LaunchOptions): Launch {
  const { method, args = [], mapping } = options;
  if (method === undefined) return prepareMainLaunch(options);
  const bound = bindClassPath(options);
  return { ...bound, ...chooseEntryMethod(bound.classPath, method, args, mapping) };
}

/** Ignores `method`, and so needs none of the code that reads arguments. */
export function prepareMainLaunch(options: LaunchOptions): Launch {
  const { mainClass, mapping, args = [] } = options;
  const bound = bindClassPath(options);
  const named = mainClass && mapping ? mapping.shrunkClassName(mainClass) : mainClass;
  return { ...bound, mainClass: chooseMainClass(bound.classPath, named), args };
}

export function bindClassPath(options: DeviceOptions & Pick<LaunchOptions, "inputs">): BoundClassPath {
  const classPath = options.inputs.map(openInput);
  return { ...bindProcess(classPath, options), classPath };
}

/** A process is bound to its first app, and later ones inherit that limit. */
export function bindProcess(classPath: readonly InputSource[], options: DeviceOptions): Binding {
  const settings = heapSettingsOf(options.device, options.heap ?? {}, options);
  const device = { ...resolveDevice(options.device ?? DEFAULT_DEVICE, options), heap: settings };
  const { apiLevel } = device;
  const runtime = runtimeOf(device);
  const apks = classPath.map((source) => ({ source, manifest: source.manifest() })).filter(({ manifest }) => manifest);
  apks.sort((a, b) => a.manifest!.rank - b.manifest!.rank);
  // A split has no settings of its own.
  const [first, ...later] = apks.filter(({ manifest }, i) => i === 0 || !manifest!.isSplit).map(({ source }) => source);
  const asks = (app: InputSource): boolean => app.manifest()!.largeHeap(apiLevel);
  const largeHeap = options.largeHeap ?? (first !== undefined && asks(first));
  // Few test APKs repeat their app's flag, and none needs to.
  const differs = (app: InputSource): boolean => asks(app) !== largeHeap && !(app.manifest()!.isTest && largeHeap);
  const warnings = (options.largeHeap === undefined ? later.filter(differs) : []).map(
    ({ name }) =>
      `${name} has largeHeap ${largeHeap ? "off" : "on"}, but ${first.name} has it ${largeHeap ? "on" : "off"}, ` +
      "and the first app in a process decides.",
  );
  const heap = bindApplication(settings, largeHeap, runtime.clampsHeapSize);
  if (heap.heapSizeBytes > MAX_HEAP_BYTES) {
    throw new InputError("heap-too-large", {
      problem: `A heap of ${formatSize(heap.heapSizeBytes)} is more than dexheap can hold.`,
      remedy: `Use -Xmx${formatSize(MAX_HEAP_BYTES)} or less.`,
    });
  }
  const targetSdk = options.targetSdk ?? first?.manifest()?.targetSdk;
  return { device, runtime, apiLevel, largeHeap, targetSdk, heap, warnings };
}
