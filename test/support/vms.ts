// Runs Java programs on the built dexheap and on HotSpot.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { jarOf, javac } from "../../scripts/build/jdk/javac.ts";
import { BuildError } from "../../scripts/support/bundle.js";
import { CACHE, hashOf, listFiles, withScratchDirectory, writeAtomically } from "../../scripts/support/files.ts";
import { type Outcome, runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";

/** The ways of running a program that must all give the same result. */
export const MODES = {
  jit: [],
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
  return runProcess(process.execPath, dexheapArguments({ ...launch, flags }), launch.timeoutMs);
}

export function runHotSpot(launch: Launch): Promise<Outcome> {
  const properties = HOTSPOT_PROPERTIES.map((property) => `-D${property}`);
  return runProcess(findJdk().java, [...properties, ...commandLine(launch)], launch.timeoutMs);
}

/** Compiles source texts, given by file name, and returns the path of a jar that is kept for the next time. */
export async function compileJava(
  sources: ReadonlyMap<string, string>,
  flags: readonly string[] = [],
): Promise<string> {
  const jdk = findJdk();
  const jar = join(CACHE, "programs", `${hashOf(jdk.identity, ...flags, ...[...sources].flat())}.jar`);
  if (existsSync(jar)) return jar;
  await withScratchDirectory((directory) => {
    for (const [name, text] of sources) writeAtomically(join(directory, name), text.replace(/^\uFEFF/, ""));
    const errors = javac(jdk, [...flags, "-d", "out", ...sources.keys()], directory);
    if (errors.length > 0) throw new BuildError(errors.map(({ text }) => text).join(""));
    const out = join(directory, "out");
    writeAtomically(jar, jarOf(listFiles(out, ".class").map((name) => [name, readFileSync(join(out, name))])));
  });
  return jar;
}
