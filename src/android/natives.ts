// The natives of dexheap.android.Memory, behind ActivityManager, VMRuntime, Debug, Bitmap and SystemProperties.
import type { Ref } from "../heap/views.ts";
import type { NativeTable } from "../runtime/natives.ts";
import type { Vm } from "../runtime/vm.ts";
import { ApiLevel, type Device, type HeapSettings } from "./device.ts";
import { HEAP_PROPERTIES } from "./device-file.ts";
import { NativeAllocations } from "./native-allocations.ts";
import type { AndroidSizing } from "./runtime.ts";
import { clamp, formatSetting, KB, MB } from "./sizes.ts";

export interface AndroidProcess {
  readonly device: Device;
  readonly targetSdk: number | undefined;
  readonly sizing: AndroidSizing;
  readonly onNativeBytes?: ((bytes: number) => void) | undefined;
}

/** Android drops the unit and reads the rest as megabytes. That is right for what we write, but not for "1g". */
export function memoryClassOf(device: Device, setting: "growthLimitBytes" | "heapSizeBytes"): number {
  const bytes = device.heap[setting];
  const text = device.declaredHeap[setting] === bytes ? device.properties?.[HEAP_PROPERTIES[setting]] : undefined;
  return /^\d+g$/i.test(text ?? "") ? Number.parseInt(text!, 10) : Math.floor(bytes / MB);
}

/** The free memory below which the system counts as low, for a screen of at most 480x800 unless the RAM says more. */
export function lowMemoryThresholdBytes(ramBytes: number, is64Bit: boolean): number {
  const [lowKilobytes, highKilobytes] = [43_008, is64Bit ? 221_184 : 147_456];
  const scale = clamp((ramBytes / MB - 350) / 350, 0, 1);
  return Math.floor(lowKilobytes + scale * (highKilobytes - lowKilobytes)) * KB;
}

function systemProperty(vm: Vm, { device }: AndroidProcess, key: string): string | undefined {
  const setting = (Object.keys(HEAP_PROPERTIES) as (keyof HeapSettings)[]).find(
    (each) => HEAP_PROPERTIES[each] === key,
  );
  if (setting === undefined) return key === "ro.config.low_ram" && device.isLowRam ? "true" : device.properties?.[key];
  vm.options.onHeapQuery?.("device");
  const value = device.heap[setting];
  if (value === device.declaredHeap[setting] && device.properties?.[key]) return device.properties[key];
  if (device.declaredHeap[setting] === undefined && !/^(growthLimit|heapSize)Bytes$/.test(setting)) return undefined;
  return formatSetting(setting, value);
}

/** A getprop listing does not give the RAM, so the largest AOSP profile that its limit reaches stands in. */
function ramBytesOf({ ramBytes, heap }: Device): number {
  const limit = heap.growthLimitBytes / MB;
  return ramBytes ?? MB * (limit >= 256 ? 6144 : limit >= 192 ? 2048 : limit >= 80 ? 1024 : 512);
}

export function androidNatives(process: AndroidProcess): NativeTable {
  const { device, sizing } = process;
  const allocations = new NativeAllocations(sizing, device.heap);
  const asking =
    <Result>(answer: (vm: Vm) => Result) =>
    (vm: Vm): Result => {
      vm.options.onHeapQuery?.("device");
      return answer(vm);
    };
  return {
    "dexheap.android.Memory.property": (vm, key: Ref) =>
      vm.strings.create(systemProperty(vm, process, vm.strings.read(key))),
    "dexheap.android.Memory.memoryClass": asking(() => memoryClassOf(device, "growthLimitBytes")),
    "dexheap.android.Memory.largeMemoryClass": asking(() => memoryClassOf(device, "heapSizeBytes")),
    "dexheap.android.Memory.isLowRam": asking(() => device.isLowRam === true),
    "dexheap.android.Memory.ramBytes": asking(() => ramBytesOf(device)),
    "dexheap.android.Memory.thresholdBytes": () =>
      lowMemoryThresholdBytes(ramBytesOf(device), device.apiLevel >= ApiLevel.Lollipop),
    "dexheap.android.Memory.isSystemLow": (vm) =>
      ramBytesOf(device) - vm.heap.usedBytes - allocations.bytes <
      lowMemoryThresholdBytes(ramBytesOf(device), device.apiLevel >= ApiLevel.Lollipop),
    "dexheap.android.Memory.isArt": () => device.runtime === "art",
    "dexheap.android.Memory.targetSdk": () => process.targetSdk ?? device.apiLevel,
    "dexheap.android.Memory.targetUtilization": () => sizing.targetUtilization,
    "dexheap.android.Memory.setTargetUtilization": (_vm, utilization: number) => {
      sizing.targetUtilization = utilization;
    },
    "dexheap.android.Memory.freedBytes": ({ heap, options }) => {
      options.onHeapQuery?.("usage");
      return heap.allocatedBytes - heap.usedBytes;
    },
    "dexheap.android.Memory.allocatedBytes": (vm) => vm.heap.mortalAllocatedBytes,
    "dexheap.android.Memory.clearGrowthLimit": asking(() => sizing.clearGrowthLimit()),
    "dexheap.android.Memory.clampGrowthLimit": () => sizing.clampGrowthLimit(),
    "dexheap.android.Memory.nativeBytes": () => allocations.bytes,
    "dexheap.android.Memory.addNativeBytes": (vm, bytes: bigint) => {
      const hasCollected = allocations.add(vm.heap, Number(bytes));
      vm.nativeBytes = allocations.bytes;
      process.onNativeBytes?.(allocations.bytes);
      return hasCollected;
    },
  };
}
