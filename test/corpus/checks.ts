// What to run for a corpus case, and what must come out.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Expected } from "../support/compare.ts";
import type { Launch } from "../support/vms.ts";
import { librariesOf, readText, readWords } from "./cases.ts";

export interface Check {
  launch: Launch;
  expected: Expected;
}

export const CASE_MARKERS = ["expected.txt", "app.apk"];

/** A case that names no limit promises to fit this one. */
const DEFAULT_FLAGS = ["-Xmx128m"];
const MEGABYTE = 1 << 20;
const [NORMAL_LIMIT_MB, LARGE_LIMIT_MB] = [256, 512];

// The APK cases have no expected.txt, since their output depends on the device. This is for the default one.
const APK_CASES: Record<string, { limitMb: number; extraLine?: string }> = {
  "large-heap-true": { limitMb: LARGE_LIMIT_MB },
  "large-heap-false": { limitMb: NORMAL_LIMIT_MB },
  "large-heap-absent": { limitMb: NORMAL_LIMIT_MB },
  "large-heap-resource": { limitMb: LARGE_LIMIT_MB },
  "large-heap-resource-false": { limitMb: NORMAL_LIMIT_MB },
  "shared-process": { limitMb: LARGE_LIMIT_MB },
  "multi-dex": {
    limitMb: NORMAL_LIMIT_MB,
    extraLine: "Origin from classes2.dex, Holder extends Base, which sees Origin from classes2.dex\n",
  },
};

export function checksOf(directory: string): Check[] {
  if (existsSync(join(directory, "app.apk"))) return apkChecks(directory);
  const launch = {
    classPath: [join(directory, "classes.dex"), ...librariesOf(directory)],
    mainClass: "Main",
    flags: readWords(directory, "flags.txt") ?? DEFAULT_FLAGS,
    args: readWords(directory, "args.txt") ?? [],
  };
  const expected = { stdout: readText(directory, "expected.txt")!, exit: Number(readText(directory, "exit.txt") ?? 0) };
  return [{ launch, expected }];
}

/** Three quarters of the limit must fit, and all of it must not. */
function apkChecks(directory: string): Check[] {
  const known = APK_CASES[basename(directory)];
  if (known === undefined) throw new Error(`Add the heap limit of ${directory} to APK_CASES.`);
  const { limitMb, extraLine = "" } = known;
  const holding = (megabytes: number, lastLine: string, exit: number): Check => ({
    launch: { classPath: [join(directory, "app.apk")], mainClass: "Main", args: [String(megabytes)] },
    expected: { stdout: `maxMemory ${limitMb * MEGABYTE}\n${extraLine}${lastLine}\n`, exit },
  });
  return [holding(0.75 * limitMb, `held ${0.75 * limitMb} MB`, 0), holding(limitMb, "OutOfMemoryError", 3)];
}
