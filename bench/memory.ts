// Peak resident memory while a program keeps its heap nearly full.
import { resolve } from "node:path";
import { BuildError } from "../scripts/support/bundle.js";
import { type Outcome, runProcess } from "../scripts/support/process.ts";
import { readText } from "../test/corpus/cases.ts";
import { compileJava, dexheapArguments } from "../test/support/vms.ts";

export const HEAP_LIMITS_MB = [16, 64, 256, 512];
export const APP_HEAP_MB = 32;
const LIVE_PERCENT = 85;

/** The sizes of the objects in each phase. Changing sizes shows whether one space's pages can serve another. */
export const WORKLOADS = { small: [128], large: [256 << 10], changing: [128, 256 << 10, 2048] };

export const allowanceMb = (limitMb: number): number => 1.25 * limitMb + 120;

export async function runNode(args: readonly string[], stdout?: string, cache?: string): Promise<Outcome> {
  const outcome = await runProcess(process.execPath, args, undefined, {
    ...process.env,
    ...(cache && { DEXHEAP_CACHE: cache }),
  });
  if (outcome.exit === 0 && outcome.stdout === (stdout ?? outcome.stdout)) return outcome;
  throw new BuildError(`node ${args.join(" ")} failed:\n${outcome.stdout}${outcome.stderr}`);
}

export async function residentMbOf(args: readonly string[], stdout: string, cache?: string): Promise<number> {
  const { stderr } = await runNode(["--require", resolve("bench/report-rss.cjs"), ...args], stdout, cache);
  return Number(stderr.split("\n").at(-1)) / 1024;
}

export async function residentMbWhenFull(limitMb: number, sizes: readonly number[]): Promise<number> {
  const classPath = [await compileJava(new Map([["Fill.java", readText("bench", "Fill.java")!]]))];
  const args = [LIVE_PERCENT, ...sizes].map(String);
  return residentMbOf(dexheapArguments({ classPath, mainClass: "Fill", flags: [`-Xmx${limitMb}m`], args }), "done\n");
}
