// Turns a phone's system properties into a device, as the framework turns them into the VM's options.

import { InputError } from "../formats/errors.ts";
import { MAX_DEVICE_FILE_BYTES } from "../formats/limits.ts";
import { type Property, parseProperties } from "../formats/properties.ts";
import { ApiLevel, type Device, type HeapSettings, resolveDevice } from "./device.ts";
import { HEAP_OPTIONS, parseVmOptions, type VmOptions } from "./vm-options.ts";

export const HEAP_PROPERTIES: Readonly<Record<keyof HeapSettings, string>> = {
  startBytes: "dalvik.vm.heapstartsize",
  growthLimitBytes: "dalvik.vm.heapgrowthlimit",
  heapSizeBytes: "dalvik.vm.heapsize",
  targetUtilization: "dalvik.vm.heaptargetutilization",
  minFreeBytes: "dalvik.vm.heapminfree",
  maxFreeBytes: "dalvik.vm.heapmaxfree",
  foregroundMultiplier: "dalvik.vm.foreground-heap-growth-multiplier",
};

/** Reads a build.prop, or the output of `getprop`. */
export function readDevice(name: string, bytes: Uint8Array): Device {
  const properties = bytes.length > MAX_DEVICE_FILE_BYTES ? new Map<string, Property>() : parseProperties(bytes);
  const textOf = (key: string): string | undefined => properties.get(key)?.value || undefined;
  const { heap, stackBytes } = optionsOf(name, properties);
  if (Object.keys(heap).length === 0) {
    throw new InputError("no-heap-settings", {
      problem: `${name} has no heap setting, such as ${HEAP_PROPERTIES.heapSizeBytes}.`,
      remedy: "Save the output of `adb shell getprop`: many phones keep these outside /system/build.prop.",
    });
  }
  const apiLevel = apiLevelOf(name, properties.get("ro.build.version.sdk"));
  const choseArt = apiLevel === ApiLevel.KitKat && textOf("persist.sys.dalvik.vm.lib")?.startsWith("libart");
  return resolveDevice({
    name,
    description: textOf("ro.product.model") ?? "unnamed model",
    apiLevel,
    runtime: choseArt ? "art" : undefined,
    declaredHeap: heap,
    stackBytes,
    isLowRam: textOf("ro.config.low_ram")?.toLowerCase() === "true",
    properties: Object.fromEntries([...properties].map(([key, { value }]) => [key, value])),
  });
}

/** `extra-opts` comes last on the VM's command line, so it overrides the rest. */
function optionsOf(name: string, properties: Map<string, Property>): Pick<VmOptions, "heap" | "stackBytes"> {
  const result: Pick<VmOptions, "heap" | "stackBytes"> = { heap: {} };
  const apply = (key: string, toOptions: (value: string) => string[]): void => {
    const property = properties.get(key);
    if (!property?.value) return;
    try {
      const { heap, stackBytes } = parseVmOptions(toOptions(property.value));
      Object.assign(result.heap, heap);
      result.stackBytes = stackBytes ?? result.stackBytes;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const problem = `Line ${property.line} of ${name} sets ${key} to '${property.value}'. ${error.problem}`;
      throw new InputError(error.code, { problem, remedy: error.remedy });
    }
  };
  for (const [setting, [option]] of Object.entries(HEAP_OPTIONS)) {
    apply(HEAP_PROPERTIES[setting as keyof HeapSettings], (value) => [option + value]);
  }
  const prefixes = ["-Xss", ...Object.values(HEAP_OPTIONS).map(([option]) => option)];
  apply("dalvik.vm.extra-opts", (value) =>
    value.split(/\s+/).filter((option) => prefixes.some((prefix) => option.startsWith(prefix))),
  );
  return result;
}

function apiLevelOf(name: string, property: Property | undefined): number | undefined {
  if (!property?.value) return undefined;
  if (/^[1-9]\d{0,4}$/.test(property.value)) return Number(property.value);
  throw new InputError("bad-api-level", {
    problem: `Line ${property.line} of ${name} sets ro.build.version.sdk to '${property.value}'.`,
    remedy: "Give an API level, such as 34.",
  });
}
