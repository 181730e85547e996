// The built-in devices. The AOSP rows are the *-dalvik-heap.mk files of Android 14; the named phones are taken from
// getprop listings that their owners published.
import { closest, distance } from "fastest-levenshtein";
import { InputError } from "../formats/errors.ts";
import { ApiLevel, DEFAULT_DEVICE, type Device, type DeviceDeclaration, resolveDevice } from "./device.ts";
import { KB, MB } from "./sizes.ts";

/** In megabytes, in the order of Android's own profile files. */
type Row = [start: number, limit: number | undefined, size: number, utilization: number, min: number, max: number];

function profile(name: string, description: string, row: Row, rest: Partial<DeviceDeclaration> = {}): Device {
  const [start, limit, size, targetUtilization, min, max] = row;
  const declaredHeap = {
    startBytes: start * MB,
    ...(limit === undefined ? {} : { growthLimitBytes: limit * MB }),
    heapSizeBytes: size * MB,
    targetUtilization,
    minFreeBytes: min * MB,
    maxFreeBytes: max * MB,
  };
  return resolveDevice({ name, description, declaredHeap, ...rest });
}

const ram = (megabytes: number): Partial<DeviceDeclaration> => ({ ramBytes: megabytes * MB });

/** From the tightest limit to the widest. */
export function builtInDevices(): Device[] {
  return [
    resolveDevice({
      name: "dalvik-classic",
      description: "Dalvik's own defaults, on Android 2.3",
      apiLevel: ApiLevel.Gingerbread,
      declaredHeap: { startBytes: 2 * MB, heapSizeBytes: 16 * MB },
      stackBytes: 12 * KB,
    }),
    profile("phone-hdpi", "AOSP, early phone", [5, undefined, 32, 0.75, 0.5, 2]),
    profile("phone-hdpi-512", "AOSP, phone with 512 MB", [5, 48, 128, 0.75, 0.5, 2], ram(512)),
    profile("tablet", "AOSP, early tablet", [5, 48, 256, 0.75, 0.5, 2]),
    profile("tablet-7in-hdpi-1024", "AOSP, 7-inch tablet with 1 GB", [8, 80, 384, 0.75, 0.5, 8], ram(1024)),
    profile("phone-xhdpi-1024", "AOSP, phone with 1 GB", [8, 96, 256, 0.75, 0.5, 8], ram(1024)),
    resolveDevice({
      name: "go-edition",
      description: "AOSP, Android Go",
      declaredHeap: { growthLimitBytes: 128 * MB, heapSizeBytes: 256 * MB },
      isLowRam: true,
    }),
    profile("phone-xhdpi-2048", "AOSP, phone with 2 GB", [8, 192, 512, 0.75, 0.5, 8], ram(2048)),
    profile("phone-xhdpi-4096", "AOSP, phone with 4 GB", [8, 192, 512, 0.6, 8, 16], ram(4096)),
    profile("tablet-7in-xhdpi-2048", "AOSP, 7-inch tablet with 2 GB", [16, 192, 512, 0.75, 0.5, 8], ram(2048)),
    profile("tablet-10in-xhdpi-2048", "AOSP, 10-inch tablet with 2 GB", [16, 192, 512, 0.75, 0.5, 8], ram(2048)),
    DEFAULT_DEVICE,
    profile("oneplus-12", "OnePlus 12", [16, 256, 512, 0.5, 4, 32], { apiLevel: 35 }),
    profile("xiaomi-17-pro-max", "Xiaomi 17 Pro Max", [16, 256, 512, 0.5, 8, 32], { apiLevel: 36 }),
    profile("redmagic-10-air", "RedMagic 10 Air", [16, 256, 768, 0.5, 8, 32], { apiLevel: 35 }),
    profile("huawei-nova", "Huawei Nova", [8, 384, 512, 0.75, 4, 8]),
    profile("realme-gt5-pro", "realme GT5 Pro", [16, 384, 512, 0.75, 2, 8], { apiLevel: 35 }),
  ];
}

const MAX_SUGGESTIONS = 3;

export function findDevice(name: string): Device | undefined {
  const wanted = normalize(name);
  return builtInDevices().find((device) => device.name === wanted);
}

export function deviceNamed(name: string): Device {
  const found = findDevice(name);
  if (found) return found;
  const wanted = normalize(name).slice(0, 64);
  const names = builtInDevices().map((device) => device.name);
  const containing = names.filter((other) => wanted.split("-").every((word) => other.includes(word)));
  const nearestDistance = distance(wanted, closest(wanted, names));
  const nearest =
    containing.length > 0 ? containing : names.filter((other) => distance(wanted, other) <= nearestDistance + 1);
  nearest.sort((a, b) => distance(wanted, a) - distance(wanted, b));
  throw new InputError("unknown-device", {
    problem: `There is no device or file named '${name}'.`,
    remedy:
      `Nearest: ${nearest.slice(0, MAX_SUGGESTIONS).join(", ")}. \`dexheap devices\` lists all; ` +
      "for another phone, pass its build.prop or the output of `adb shell getprop`.",
  });
}

const normalize = (name: string): string => name.toLowerCase().replace(/[\s_]+/g, "-");
