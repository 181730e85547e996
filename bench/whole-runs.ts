// Times a program from the start of its process to the end, on HotSpot, and on dexheap with a cold and a warm cache.
import { withScratchDirectory } from "../scripts/support/files.ts";
import { librariesOf, readText, readWords } from "../test/corpus/cases.ts";
import { differenceFrom } from "../test/support/compare.ts";
import { dexheapArguments, type Launch, runDexheap, runHotSpot } from "../test/support/vms.ts";
import { residentMbOf } from "./memory.ts";
import { classesOf } from "./programs.ts";
import { median } from "./statistics.ts";

export const EXPECTED_FILE = "expected.txt";
const RUNS = 3;

async function launchOf(directory: string, isHotSpot: boolean): Promise<Launch> {
  return {
    classPath: [await classesOf(directory, isHotSpot), ...librariesOf(directory)],
    mainClass: "Main",
    flags: readWords(directory, "flags.txt") ?? [],
    args: readWords(directory, "args.txt") ?? [],
  };
}

/** With a cold cache and with a warm one. A small heap leaves the least room for what loading and compiling take. */
export async function residentMbOfApp(directory: string, limitMb: number): Promise<number[]> {
  const args = dexheapArguments({ ...(await launchOf(directory, false)), flags: [`-Xmx${limitMb}m`] });
  const expected = readText(directory, EXPECTED_FILE)!;
  return withScratchDirectory(async (cache) => [
    await residentMbOf(args, expected, cache),
    await residentMbOf(args, expected, cache),
  ]);
}

/** The median milliseconds of HotSpot, of a cold cache and of a warm one, or what went wrong. */
export async function timeWholeRuns(directory: string): Promise<number[] | string> {
  const expected = { stdout: readText(directory, EXPECTED_FILE)!, exit: Number(readText(directory, "exit.txt") ?? 0) };
  const [theirs, ours] = [await launchOf(directory, true), await launchOf(directory, false)];
  const times: number[][] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    const outcomes = await withScratchDirectory(async (cache) => [
      await runHotSpot(theirs),
      await runDexheap({ ...ours, cache }),
      await runDexheap({ ...ours, cache }),
    ]);
    for (const [column, outcome] of outcomes.entries()) {
      const difference = differenceFrom(expected, outcome);
      if (difference !== undefined) return difference;
      times[column].push(outcome.elapsedMs);
    }
  }
  return times.map(median);
}
