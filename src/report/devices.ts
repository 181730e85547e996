import type { Device, HeapSettings, RuntimeName } from "../android/device.ts";
import { RUNTIME_TITLES } from "../android/device.ts";
import { HEAP_PROPERTIES } from "../android/device-file.ts";
import { formatSetting, formatSize } from "../android/sizes.ts";
import { oneLine, textTable } from "./text-table.ts";

export interface DeviceFacts extends HeapSettings {
  readonly name: string;
  readonly description: string;
  readonly runtime: RuntimeName;
  readonly apiLevel: number;
  readonly isLowRam: boolean;
  readonly stackBytes?: number | undefined;
  /** The properties that the device does not set, and whose values are therefore Android's defaults. */
  readonly defaults: string[];
}

const API_PROPERTY = "ro.build.version.sdk";
const SETTINGS = Object.keys(HEAP_PROPERTIES) as (keyof HeapSettings)[];
const MEANINGS: Record<keyof HeapSettings, string> = {
  startBytes: "starting size",
  growthLimitBytes: "an app's limit",
  heapSizeBytes: "its limit with largeHeap",
  targetUtilization: "live share aimed at after a collection",
  minFreeBytes: "least room left after one",
  maxFreeBytes: "most room left after one",
  foregroundMultiplier: "extra room in the foreground, times",
};

export function deviceFacts(device: Device, hasApiLevel: boolean): DeviceFacts {
  const { name, description, runtime, apiLevel, heap, stackBytes, declaredHeap } = device;
  const absent = SETTINGS.filter((setting) => declaredHeap[setting] === undefined).map(
    (setting) => HEAP_PROPERTIES[setting],
  );
  const defaults = hasApiLevel ? absent : [...absent, API_PROPERTY];
  return { name, description, runtime, apiLevel, isLowRam: device.isLowRam === true, ...heap, stackBytes, defaults };
}

export function deviceListText(devices: readonly DeviceFacts[]): string {
  const list = textTable<DeviceFacts>(
    [
      { title: "Name", cell: (row) => row.name },
      { title: "Limit", cell: (row) => formatSize(row.growthLimitBytes), isNumeric: true },
      { title: "largeHeap", cell: (row) => formatSize(row.heapSizeBytes), isNumeric: true },
      { title: "Runtime", cell: (row) => row.runtime },
      { title: "API", cell: (row) => String(row.apiLevel), isNumeric: true },
      { title: "", cell: (row) => row.description },
    ],
    devices,
    "",
  );
  return `${list}\nFor another phone: adb shell getprop > phone.txt, then use phone.txt as the name.\n`;
}

export function deviceText(device: DeviceFacts): string {
  const note = (key: string): string => (device.defaults.includes(key) ? " (not set: Android's default)" : "");
  const rows = SETTINGS.filter((setting) => device.runtime === "art" || setting !== "foregroundMultiplier").map(
    (setting) => {
      const key = HEAP_PROPERTIES[setting];
      return [key, formatSetting(setting, device[setting]), MEANINGS[setting] + note(key)];
    },
  );
  const apiNote = device.defaults.includes(API_PROPERTY) ? " (not set: assumed; --api changes it)" : "";
  rows.push([API_PROPERTY, String(device.apiLevel), `API level${apiNote}`]);
  if (device.isLowRam) rows.push(["ro.config.low_ram", "true", "a low-RAM device"]);
  if (device.stackBytes) rows.push(["-Xss", formatSize(device.stackBytes), "stack size"]);
  const columns = ["Property", "Value", "Meaning"].map((title, at) => ({ title, cell: (row: string[]) => row[at] }));
  const title = `${device.name}: ${device.description}, running ${RUNTIME_TITLES[device.runtime]}`;
  return `${oneLine(title)}\n\n${textTable(columns, rows)}`;
}
