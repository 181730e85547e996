import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { ARGUMENTS_FILE, type Timing, timeProgram, VMS, type VmName } from "../../bench/programs.ts";
import { measureStartup } from "../../bench/startup.ts";
import { geometricMean } from "../../bench/statistics.ts";
import { DEFAULT_CORPUS, findCases } from "../../test/corpus/cases.ts";
import { findJdk } from "../build/jdk/find.ts";
import { buildAll } from "../build/pipeline.ts";
import { listOf, positiveInteger, typedPath } from "../support/options.ts";

const RIVALS = Object.keys(VMS).filter((name) => name !== "dexheap") as VmName[];
const PARTS = ["programs", "startup"];

const options = program
  .name("npm run bench --")
  .description("Times programs on dexheap and on HotSpot, and hello world against a bare Node.")
  .argument("[directory]", `programs, one to a folder (default: ${DEFAULT_CORPUS}/bench)`)
  .argument("[filter...]", "time the programs whose name contains one of these")
  .option("--against <list>", `among ${RIVALS.join(", ")}`, listOf(RIVALS), [
    "hotspot",
    "c1",
    "hotspot-int",
  ] as VmName[])
  .option("--iterations <count>", "instead of each program's own", positiveInteger)
  .option("--only <part>", PARTS.join(" or "), listOf(PARTS), PARTS)
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{ against: VmName[]; iterations?: number; only: string[]; build: boolean }>();

/** A line of a Markdown table, printed as soon as it is known. */
function printRow(name: string, cells: string[], filler = " "): void {
  console.log(`| ${[name.padEnd(16, filler), ...cells.map((cell) => cell.padStart(13, filler))].join(" | ")} |`);
}

async function benchPrograms(directory: string, names: string[]): Promise<void> {
  const vms: VmName[] = ["dexheap", ...options.against];
  const headings = ["dexheap, 1st", ...vms, ...options.against.map((name) => `÷ ${name}`)];
  console.log("Milliseconds an iteration, warm, and dexheap's time as a multiple of each other's.\n");
  printRow("program", headings);
  printRow(
    "",
    headings.map(() => ":"),
    "-",
  );

  const rows: number[][] = [];
  const failures: string[] = [];
  const format = (values: number[]): string[] =>
    values.map((value, index) => (Number.isNaN(value) ? "failed" : value.toFixed(index > vms.length ? 2 : 0)));
  for (const name of names) {
    const timings: Timing[] = [];
    for (const vm of vms) {
      const result = await timeProgram(join(directory, name), vm, options.iterations);
      if (typeof result === "string") failures.push(`${name} on ${vm}:\n${result}`);
      timings.push(typeof result === "string" ? { firstMs: Number.NaN, warmMs: Number.NaN } : result);
    }
    const warm = timings.map(({ warmMs }) => warmMs);
    const row = [timings[0].firstMs, ...warm, ...warm.slice(1).map((rival) => warm[0] / rival)];
    rows.push(row);
    printRow(name, format(row));
  }
  printRow("geometric mean", format(headings.map((_, column) => geometricMean(rows.map((row) => row[column])))));
  console.log(["", ...failures].join("\n"));
  if (failures.length > 0) process.exitCode = 1;
}

async function benchStartup(): Promise<void> {
  const { bare, hello } = await measureStartup();
  console.log(`Bare node:   ${bare.elapsedMs.toFixed(0)} ms, ${bare.residentMb.toFixed(0)} MB resident`);
  const ratio = (hello.elapsedMs / bare.elapsedMs).toFixed(2);
  console.log(
    `Hello world: ${hello.elapsedMs.toFixed(0)} ms (${ratio} times), ${hello.residentMb.toFixed(0)} MB resident`,
  );
}

// The directory may be left out, and then the first word is a filter.
const hasDirectory =
  program.args.length > 0 && (existsSync(typedPath(program.args[0])) || program.args[0].includes("/"));
const directory = hasDirectory ? typedPath(program.args[0]) : join(DEFAULT_CORPUS, "bench");
const filters = program.args.slice(hasDirectory ? 1 : 0);
const names = options.only.includes("programs") ? findCases(directory, [ARGUMENTS_FILE], filters) : [];
if (options.build) await buildAll();
console.log(`${cpus().length} × ${cpus()[0]?.model}; Node ${process.version}; ${findJdk().identity}\n`);
if (names.length > 0) await benchPrograms(directory, names);
if (options.only.includes("startup")) await benchStartup();
