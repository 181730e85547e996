// Runs Java programs on the built dexheap and on HotSpot.
import { delimiter } from "node:path";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { type Outcome, runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";

export { compileJava } from "../../scripts/build/jdk/compile.ts";

/** The ways of running a program that must all give the same result. */
export const MODES = {
  jit: [],
  early: ["--compile-threshold", "150", "--switch-interval", "5003", "--debug-jit", "verify"],
  int: ["-Xint"],
  // An odd interval, so that switches do not keep falling on the same point of a loop.
  comp: ["-Xcomp", "--switch-interval", "97"],
} as const satisfies Record<string, readonly string[]>;

export type Mode = keyof typeof MODES;
export const MODE_NAMES = Object.keys(MODES) as Mode[];

export interface Launch {
  classPath: readonly string[];
  mainClass: string;
  flags?: readonly string[];
  args?: readonly string[];
  timeoutMs?: number | undefined;
  /** The directory of dexheap's cache. */
  cache?: string;
}

/** dexheap's fixed defaults, which HotSpot would take from the machine. */
const HOTSPOT_PROPERTIES = ["file.encoding=UTF-8", "user.language=en", "user.country=US", "user.timezone=UTC"];

function commandLine({ classPath, mainClass, flags = [], args = [] }: Launch): string[] {
  return [...flags, "-cp", classPath.join(delimiter), mainClass, ...args];
}

export function dexheapArguments(launch: Launch): string[] {
  return [CLI, ...commandLine(launch)];
}

export function runDexheap(launch: Launch, mode: Mode = "jit"): Promise<Outcome> {
  const flags = [...MODES[mode], ...(launch.flags ?? [])];
  const env = { ...process.env, ...(launch.cache && { DEXHEAP_CACHE: launch.cache }) };
  return runProcess(process.execPath, dexheapArguments({ ...launch, flags }), launch.timeoutMs, env);
}

export function runHotSpot(launch: Launch): Promise<Outcome> {
  const properties = HOTSPOT_PROPERTIES.map((property) => `-D${property}`);
  return runProcess(findJdk().java, [...properties, ...commandLine(launch)], launch.timeoutMs);
}

/**
 * HotSpot as the source of a right answer. C2 is off: once it has compiled a method, which depends on the machine's
 * load, the exceptions that the method often throws lose their messages and traces.
 */
export function runOracle(launch: Launch): Promise<Outcome> {
  return runHotSpot({ ...launch, flags: ["-XX:TieredStopAtLevel=1", ...(launch.flags ?? [])] });
}
