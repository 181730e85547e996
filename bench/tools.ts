// `node scripts/run.js bench/tools.ts`: what a debugger, the service and the profilers cost a program.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { withScratchDirectory } from "../scripts/support/files.ts";
import { listOf, positiveInteger, typedPath } from "../scripts/support/options.ts";
import { EventKind, SuspendPolicy } from "../src/service/jdwp/protocol.ts";
import { librariesOf, readWords } from "../test/corpus/cases.ts";
import { Client, data } from "../test/service/debugger/client.ts";
import { dexheapArguments } from "../test/support/vms.ts";
import { ARGUMENTS_FILE, classesOf, timingOf } from "./programs.ts";
import { geometricMean } from "./statistics.ts";

const TOOLS = {
  none: () => [],
  debugger: () => ["--debug", "0"],
  /** As jdb does from the start, it also asks to stop at an uncaught exception. */
  uncaught: () => ["--debug", "0"],
  service: () => ["--service", "0"],
  cpu: (scratch: string) => ["--cpu-profile", join(scratch, "cpu")],
  allocation: (scratch: string) => ["--allocation-profile", join(scratch, "allocation")],
} satisfies Record<string, (scratch: string) => string[]>;
type ToolName = keyof typeof TOOLS;
const EXCEPTION_ONLY = 8;

const command = new Command("bench/tools.ts")
  .argument("[NAME...]", "only the programs whose names contain one of these")
  .option("--dir <DIR>", "a directory of programs", typedPath, "bench/programs")
  .option("--tools <LIST>", "what to measure", listOf(Object.keys(TOOLS)), ["debugger", "service", "cpu", "allocation"])
  .option("--rounds <N>", "runs of each program with each tool; the fastest counts", positiveInteger, 1)
  .option("--iterations <N>", "in each run", positiveInteger, 3)
  .parse();
const { dir, tools, rounds, iterations } = command.opts<{
  dir: string;
  tools: ToolName[];
  rounds: number;
  iterations: number;
}>();

/** Stays attached, and asks for what an IDE does when it has no breakpoints: threads and classes. */
async function attachIdly(port: number, stopsAtUncaught: boolean): Promise<void> {
  const client = await Client.attach(port);
  if (stopsAtUncaught)
    await client.ask(
      15,
      1,
      data()
        .byte(EventKind.Exception)
        .byte(SuspendPolicy.All)
        .int(1)
        .byte(EXCEPTION_ONLY)
        .long(0)
        .byte(false)
        .byte(true),
    );
  for (const kind of [EventKind.ThreadStart, EventKind.ThreadDeath, EventKind.ClassPrepare]) {
    await client.ask(15, 1, data().byte(kind).byte(SuspendPolicy.None).int(0));
  }
  await client.ask(1, 9);
}

/** In milliseconds: a warm iteration, and the whole process. */
async function time(directory: string, tool: ToolName, scratch: string): Promise<[warm: number, whole: number]> {
  const launch = {
    classPath: [await classesOf(directory, false), ...librariesOf(directory)],
    mainClass: "Main",
    flags: [...TOOLS[tool](scratch), ...(readWords(directory, "flags.txt") ?? [])],
    args: readWords(directory, ARGUMENTS_FILE)!.with(-1, String(iterations)),
  };
  const startMs = performance.now();
  const env = { ...process.env, DEXHEAP_CACHE: "off" };
  const child = spawn(process.execPath, dexheapArguments(launch), { env, stdio: ["ignore", "ignore", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (bytes) => {
    stderr += bytes;
    const port = /-attach (\d+)/.exec(String(bytes))?.[1];
    if (port) void attachIdly(Number(port), tool === "uncaught");
  });
  const [exitCode] = await once(child, "close");
  if (exitCode !== 0) throw new Error(`${directory} ended with ${exitCode}:\n${stderr}`);
  return [timingOf(stderr)!.warmMs, performance.now() - startMs];
}

const isChosen = (name: string): boolean =>
  command.args.length === 0 || command.args.some((part) => name.includes(part));
const names = readdirSync(dir).filter((name) => isChosen(name) && existsSync(join(dir, name, ARGUMENTS_FILE)));
const printRow = (cells: string[]): void =>
  console.log(
    cells
      .map((cell) => cell.padEnd(18))
      .join("")
      .trimEnd(),
  );
const ratios: number[][][] = [];

console.log("The time with a tool over the time without: a warm iteration, and the whole process.");
printRow(["", "none, in ms", ...tools]);
await withScratchDirectory(async (scratch) => {
  for (const name of names) {
    const best = [undefined, ...tools].map(() => [Infinity, Infinity]);
    for (let round = 0; round < rounds; round++) {
      for (const [i, tool] of (["none", ...tools] as const).entries()) {
        best[i] = (await time(join(dir, name), tool, scratch)).map((ms, kind) => Math.min(ms, best[i][kind]));
      }
    }
    const [plain, ...others] = best;
    ratios.push(others.map((times) => times.map((ms, kind) => ms / plain[kind])));
    printRow([
      name,
      plain.map(Math.round).join("  "),
      ...ratios.at(-1)!.map((pair) => pair.map((each) => each.toFixed(2)).join("  ")),
    ]);
  }
});
const meanOf = (tool: number, kind: number): string => geometricMean(ratios.map((row) => row[tool][kind])).toFixed(3);
printRow(["geometric mean", "", ...tools.map((_, tool) => `${meanOf(tool, 0)} ${meanOf(tool, 1)}`)]);
