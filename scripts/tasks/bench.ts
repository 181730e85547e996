import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { benchFrames } from "../../bench/frames/frames.ts";
import { APP_HEAP_MB, allowanceMb, HEAP_LIMITS_MB, residentMbWhenFull, WORKLOADS } from "../../bench/memory.ts";
import { ARGUMENTS_FILE, type Timing, timeProgram, VMS, type VmName } from "../../bench/programs.ts";
import { benchReleaseStart } from "../../bench/release-start.ts";
import { measureStartup } from "../../bench/startup.ts";
import { geometricMean } from "../../bench/statistics.ts";
import { EXPECTED_FILE, residentMbOfApp, timeWholeRuns } from "../../bench/whole-runs.ts";
import { DEFAULT_CORPUS, findCases } from "../../test/corpus/cases.ts";
import { findJdk } from "../build/jdk/find.ts";
import { buildAll } from "../build/pipeline.ts";
import { listOf, positiveInteger, typedPath } from "../support/options.ts";

const RIVALS = Object.keys(VMS).filter((name) => name !== "dexheap") as VmName[];
const PARTS = ["programs", "apps", "startup", "release", "release-start", "memory", "frames"];

const options = program
  .name("npm run bench --")
  .description(
    "Times programs and whole runs beside HotSpot and hello world beside a bare Node, and measures memory and frames.",
  )
  .argument("[directory]", `programs, one to a folder (default: ${DEFAULT_CORPUS}/bench)`)
  .argument("[filter...]", "time the programs whose name contains one of these")
  .option("--against <list>", `among ${RIVALS.join(", ")}`, listOf(RIVALS), [
    "hotspot",
    "c1",
    "hotspot-int",
  ] as VmName[])
  .option("--iterations <count>", "instead of each program's own", positiveInteger)
  .option("--apps <directory>", `programs to time as whole runs (default: ${DEFAULT_CORPUS}/apps)`, typedPath)
  .option("--only <list>", `among ${PARTS.join(", ")} (default: all, or with an argument the programs)`, listOf(PARTS))
  .option("--frames <count>", "to draw in each run of the frame benchmark", positiveInteger)
  .option("--flags <list>", "for dexheap in the frame benchmark", (text) => text.split(","), [] as string[])
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{
    against: VmName[];
    iterations?: number;
    apps?: string;
    only?: string[];
    frames?: number;
    flags: string[];
    build: boolean;
  }>();

/** A line of a Markdown table, printed as soon as it is known. */
function printRow(name: string, cells: string[], filler = " "): void {
  console.log(`| ${[name.padEnd(16, filler), ...cells.map((cell) => cell.padStart(13, filler))].join(" | ")} |`);
}

function printHeadings(title: string, name: string, headings: string[]): void {
  console.log(`${title}\n`);
  printRow(name, headings);
  printRow(
    "",
    headings.map(() => ":"),
    "-",
  );
}

/** Times up to `lastTime`, then ratios. */
const formatter = (lastTime: number) => (values: number[]) =>
  values.map((value, index) => (Number.isNaN(value) ? "failed" : value.toFixed(index > lastTime ? 2 : 0)));

function printEnd(rows: number[][], format: (values: number[]) => string[], failures: string[]): void {
  printRow("geometric mean", format(rows[0].map((_, column) => geometricMean(rows.map((row) => row[column])))));
  console.log(["", ...failures].join("\n"));
  if (failures.length > 0) process.exitCode = 1;
}

async function timeOnEach(directory: string, name: string, vms: VmName[], failures: string[]): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const vm of vms) {
    const result = await timeProgram(join(directory, name), vm, options.iterations);
    if (typeof result === "string") failures.push(`${name} on ${vm}:\n${result}`);
    timings.push(typeof result === "string" ? { firstMs: Number.NaN, warmMs: Number.NaN } : result);
  }
  return timings;
}

async function benchPrograms(directory: string, names: string[]): Promise<void> {
  const vms: VmName[] = ["dexheap", ...options.against];
  const headings = ["dexheap, 1st", ...vms, ...options.against.map((name) => `÷ ${name}`)];
  printHeadings(
    "Milliseconds an iteration, warm, and dexheap's time as a multiple of each other's.",
    "program",
    headings,
  );

  const rows: number[][] = [];
  const failures: string[] = [];
  const format = formatter(vms.length);
  for (const name of names) {
    const timings = await timeOnEach(directory, name, vms, failures);
    const warm = timings.map(({ warmMs }) => warmMs);
    const row = [timings[0].firstMs, ...warm, ...warm.slice(1).map((rival) => warm[0] / rival)];
    rows.push(row);
    printRow(name, format(row));
  }
  printEnd(rows, format, failures);
}

async function benchRelease(directory: string, names: string[]): Promise<void> {
  const headings = ["JIT, 1st", "release, 1st", "JIT, warm", "release, warm", "1st ÷", "warm ÷"];
  printHeadings(
    "Milliseconds an iteration, and a release build's time as a multiple of the JIT's.",
    "program",
    headings,
  );
  const [rows, failures, format] = [[] as number[][], [] as string[], formatter(3)];
  for (const name of names) {
    const [jit, release] = await timeOnEach(directory, name, ["dexheap", "release"], failures);
    const ratios = [release.firstMs / jit.firstMs, release.warmMs / jit.warmMs];
    rows.push([jit.firstMs, release.firstMs, jit.warmMs, release.warmMs, ...ratios]);
    printRow(name, format(rows.at(-1)!));
  }
  printEnd(rows, format, failures);
}

async function benchApps(directory: string, names: string[]): Promise<void> {
  const headings = ["hotspot", "cold cache", "warm cache", "cold ÷", "warm ÷"];
  printHeadings(
    "Milliseconds from the start of the process to its end, and as multiples of HotSpot's.",
    "app",
    headings,
  );
  const [rows, failures, format] = [[] as number[][], [] as string[], formatter(2)];
  for (const name of names) {
    const result = await timeWholeRuns(join(directory, name));
    if (typeof result === "string") failures.push(`${name}:\n${result}`);
    const [hotspot, cold, warm] = typeof result === "string" ? Array(3).fill(Number.NaN) : result;
    rows.push([hotspot, cold, warm, cold / hotspot, warm / hotspot]);
    printRow(name, format(rows.at(-1)!));
  }
  printEnd(rows, format, failures);
}

async function benchMemory(directory: string, apps: string[]): Promise<void> {
  const headings = [...Object.keys(WORKLOADS), "allowed"];
  printHeadings("Peak resident megabytes with a nearly full heap, by the size of its objects.", "heap limit", headings);
  for (const limitMb of HEAP_LIMITS_MB) {
    const row: number[] = [];
    for (const sizes of Object.values(WORKLOADS)) row.push(await residentMbWhenFull(limitMb, sizes));
    printRow(`${limitMb}m`, formatter(headings.length)([...row, allowanceMb(limitMb)]));
  }
  printHeadings(`\nThe same for apps in a ${APP_HEAP_MB}m heap.`, "app", ["cold cache", "warm cache", "allowed"]);
  for (const name of apps) {
    const residentMb = await residentMbOfApp(join(directory, name), APP_HEAP_MB);
    printRow(name, formatter(3)([...residentMb, allowanceMb(APP_HEAP_MB)]));
  }
}

async function benchStartup(): Promise<void> {
  const { bare, hello } = await measureStartup();
  console.log(`Bare node:   ${bare.elapsedMs.toFixed(0)} ms, ${bare.residentMb.toFixed(0)} MB resident`);
  const ratio = (hello.elapsedMs / bare.elapsedMs).toFixed(2);
  console.log(
    `Hello world: ${hello.elapsedMs.toFixed(0)} ms (${ratio} times), ${hello.residentMb.toFixed(0)} MB resident\n`,
  );
}

// The directory may be left out, and then the first word is a filter.
const hasDirectory =
  program.args.length > 0 && (existsSync(typedPath(program.args[0])) || program.args[0].includes("/"));
const directory = hasDirectory ? typedPath(program.args[0]) : join(DEFAULT_CORPUS, "bench");
const filters = program.args.slice(hasDirectory ? 1 : 0);
const parts = options.only ?? (program.args.length > 0 ? ["programs"] : PARTS);
const names =
  parts.includes("programs") || parts.includes("release") ? findCases(directory, [ARGUMENTS_FILE], filters) : [];
const appDirectory = options.apps ?? join(DEFAULT_CORPUS, "apps");
const apps =
  parts.includes("apps") || parts.includes("memory") ? findCases(appDirectory, [EXPECTED_FILE], filters) : [];
// Node reads those certificates at start-up, which is no part of our time and would hide much of it.
delete process.env.NODE_EXTRA_CA_CERTS;
if (options.build) await buildAll();
console.log(`${cpus().length} × ${cpus()[0]?.model}; Node ${process.version}; ${findJdk().identity}\n`);
if (parts.includes("programs")) await benchPrograms(directory, names);
if (parts.includes("release")) await benchRelease(directory, names);
if (parts.includes("apps")) await benchApps(appDirectory, apps);
if (parts.includes("startup")) await benchStartup();
if (parts.includes("release-start")) await benchReleaseStart();
if (parts.includes("memory")) await benchMemory(appDirectory, apps);
if (parts.includes("frames")) await benchFrames({ ...options, directory, filters });
