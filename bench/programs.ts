// Times one program on each VM. It takes `SIZE ITERATIONS` and prints `iteration N: X ms` on stderr for each.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { BuildError } from "../scripts/support/bundle.js";
import { CACHE, hashOf, listFiles, withScratchDirectory, writeAtomically } from "../scripts/support/files.ts";
import { librariesOf, readText, readWords } from "../test/corpus/cases.ts";
import { differenceFrom } from "../test/support/compare.ts";
import { runRelease } from "../test/support/release.ts";
import { compileJava, runDexheap, runHotSpot } from "../test/support/vms.ts";
import { median } from "./statistics.ts";

export const ARGUMENTS_FILE = "bench-args.txt";
/** The timing loop that the programs in bench/programs share. */
const HARNESS = "Iterations.java";

/** An interpreter has nothing to warm up but its caches, and its iterations are long. */
const INTERPRETER_ITERATIONS = 2;
const TIMEOUT_MS = 1_200_000;

export const VMS = {
  dexheap: { isHotSpot: false, flags: [] },
  hotspot: { isHotSpot: true, flags: [] },
  c1: { isHotSpot: true, flags: ["-XX:TieredStopAtLevel=1"] },
  "hotspot-int": { isHotSpot: true, flags: ["-Xint"] },
  "dexheap-int": { isHotSpot: false, flags: ["-Xint"] },
  release: { isHotSpot: false, flags: [] },
} satisfies Record<string, { isHotSpot: boolean; flags: string[] }>;

export type VmName = keyof typeof VMS;

export interface Timing {
  firstMs: number;
  /** The median of the later half of the iterations. */
  warmMs: number;
}

/** The timing, or what went wrong. A run with the wrong output has no timing. */
export async function timeProgram(
  directory: string,
  vmName: VmName,
  iterations: number | undefined,
): Promise<Timing | string> {
  const vm: { isHotSpot: boolean; flags: string[] } = VMS[vmName];
  const args = readWords(directory, ARGUMENTS_FILE)!;
  const count = vm.flags.includes("-Xint") ? INTERPRETER_ITERATIONS : (iterations ?? args.at(-1));
  const outcome = await (vm.isHotSpot ? runHotSpot : vmName === "release" ? runRelease : runDexheap)({
    classPath: [await classesOf(directory, vm.isHotSpot), ...librariesOf(directory)],
    cache: "off",
    mainClass: "Main",
    flags: [...vm.flags, ...(readWords(directory, "flags.txt") ?? [])],
    args: [...args.slice(0, -1), String(count)],
    timeoutMs: TIMEOUT_MS,
  });

  const difference = differenceFrom(
    { stdout: readText(directory, "bench-expected.txt") ?? outcome.stdout, exit: 0 },
    outcome,
  );
  if (difference !== undefined) return difference;
  return timingOf(outcome.stderr) ?? "It printed no line such as `iteration 1: 300 ms` on stderr.";
}

export function timingOf(stderr: string): Timing | undefined {
  // A time of 0 would make the ratios meaningless; the programs count whole milliseconds.
  const times = [...stderr.matchAll(/^iteration \d+: ([\d.]+) ms/gm)].map((match) => Math.max(1, Number(match[1])));
  if (times.length === 0) return undefined;
  return { firstMs: times[0], warmMs: median(times.slice(times.length >> 1)) };
}

/** The program's own part of the class path. */
export async function classesOf(directory: string, isHotSpot: boolean): Promise<string> {
  const dex = join(directory, "classes.dex");
  if (!isHotSpot && existsSync(dex)) return dex;
  if (existsSync(join(directory, "Main.kt"))) return compileKotlin(join(directory, "Main.kt"));
  const sources = new Map(listFiles(directory, ".java").map((name) => [name, readText(directory, name)!]));
  if (sources.get("Main.java")?.includes("Iterations.time(")) sources.set(HARNESS, readText("bench", HARNESS)!);
  // For Java 8 as the dex file was, so that both VMs run the same code for string concatenation.
  const release = existsSync(dex) ? ["-source", "8", "-target", "8"] : [];
  return compileJava(sources, [...release, "-cp", librariesOf(directory).join(delimiter)]);
}

async function compileKotlin(source: string): Promise<string> {
  const jar = join(CACHE, "programs", `${hashOf(readFileSync(source))}.jar`);
  if (existsSync(jar)) return jar;
  await withScratchDirectory((directory) => {
    const output = join(directory, "out.jar");
    const { status, stderr } = spawnSync("kotlinc", [source, "-d", output]);
    if (status !== 0) throw new BuildError(`HotSpot needs ${source} compiled, and kotlinc failed.\n${stderr ?? ""}`);
    writeAtomically(jar, readFileSync(output));
  });
  return jar;
}
