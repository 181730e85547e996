// Options in Android's own spelling, where the value is joined to the name.

import { InputError } from "../formats/errors.ts";
import type { HeapSettings } from "./device.ts";
import { parseSize } from "./sizes.ts";

export interface VmOptions {
  heap: { -readonly [Key in keyof HeapSettings]?: number };
  stackBytes?: number;
  jit?: "on" | "off" | "eager";
  verboseGc?: boolean;
  targetSdk?: number;
  properties: Map<string, string>;
}

type ValueParser = (option: string, text: string) => number;

export const HEAP_OPTIONS: Record<keyof HeapSettings, readonly [option: string, parse: ValueParser]> = {
  startBytes: ["-Xms", parseSize],
  heapSizeBytes: ["-Xmx", parseSize],
  growthLimitBytes: ["-XX:HeapGrowthLimit=", parseSize],
  minFreeBytes: ["-XX:HeapMinFree=", parseSize],
  maxFreeBytes: ["-XX:HeapMaxFree=", parseSize],
  targetUtilization: ["-XX:HeapTargetUtilization=", (option, text) => parseRatio(option, text, 0.1, 0.9)],
  foregroundMultiplier: ["-XX:ForegroundHeapGrowthMultiplier=", (option, text) => parseRatio(option, text, 0.1, 5)],
};

export function isVmOption(argument: string): boolean {
  return /^-(X|D|verbose)/.test(argument);
}

/** Where an option is repeated, the last one counts. */
export function parseVmOptions(options: readonly string[]): VmOptions {
  const parsed: VmOptions = { heap: {}, properties: new Map() };
  for (const option of options) {
    const heapOption = Object.entries(HEAP_OPTIONS).find(([, [prefix]]) => option.startsWith(prefix));
    if (heapOption !== undefined) {
      const [setting, [prefix, parse]] = heapOption;
      parsed.heap[setting as keyof HeapSettings] = parse(prefix, option.slice(prefix.length));
    } else if (option.startsWith("-Xss")) {
      parsed.stackBytes = parseSize("-Xss", option.slice("-Xss".length), 1);
    } else if (option === "-Xint" || option === "-Xcomp") {
      parsed.jit = option === "-Xint" ? "off" : "eager";
    } else if (option === "-verbose:gc") {
      parsed.verboseGc = true;
    } else if (/^-Xtarget-sdk-version:\d{1,5}$/.test(option)) {
      parsed.targetSdk = Number(option.split(":")[1]);
    } else if (/^-D[^=]/.test(option)) {
      const [key, ...value] = option.slice("-D".length).split("=");
      parsed.properties.set(key, value.join("="));
    } else {
      const known = [...Object.values(HEAP_OPTIONS).map(([prefix]) => prefix), "-Xss", "-Xint", "-Xcomp"];
      throw new InputError("unknown-vm-option", {
        problem: `Unknown VM option '${option}'.`,
        remedy: `The known ones are ${known.join(", ")}, -Xtarget-sdk-version:N, -verbose:gc and -Dkey=value.`,
      });
    }
  }
  return parsed;
}

function parseRatio(option: string, text: string, low: number, high: number): number {
  const value = /^(\d*\.)?\d+$/.test(text) ? Number(text) : Number.NaN;
  if (value >= low && value <= high) return value;
  throw new InputError("bad-ratio", {
    problem: `Invalid ${option.slice(0, -1)} option '${option}${text}'.`,
    remedy: `Give a number from ${low} to ${high}.`,
  });
}
