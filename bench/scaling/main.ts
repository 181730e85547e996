// `npm run bench:scaling [-- REGEX]` times each command and API entry on a small input, a large one and one ten times
// larger. It counts processor time, which other work on the machine hardly changes.
import { join, resolve } from "node:path";
import { withScratchDirectory, writeAtomically } from "../../scripts/support/files.ts";
import { CLI } from "../../scripts/support/product.ts";
import { runNode } from "../memory.ts";
import { CASES, type Job } from "./cases.ts";
import { WORKLOADS } from "./workloads.ts";

/** Ten times the input may take this many times as long, beyond the small one's time. It leaves room for a logarithm. */
const MAX_GROWTH = 15;
/** Two runs of one input differ by about this much. */
const noiseOf = (ms: number): number => Math.max(30, ms / 5);

const root = resolve(".");
const filter = new RegExp(process.argv[2] ?? "");
process.env.DEXHEAP_CACHE = "off";

async function processorMs(job: Job, size: number): Promise<number> {
  if (typeof job === "string") {
    const words = job.replace("{n}", String(size)).split(" ");
    const { stderr } = await runNode(["--require", join(root, "bench/scaling/report-cpu.cjs"), CLI, ...words]);
    return Number(stderr.split("\n").at(-1)) / 1000;
  }
  const before = process.cpuUsage();
  await job[1](size);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const titleOf = (job: Job): string => (typeof job === "string" ? `dexheap ${job}` : job[0]);
const row = (cells: readonly string[], title: string): string =>
  `${cells.map((cell) => cell.padStart(8)).join("")}  ${title}`;

for (const [unit, { large, files }] of Object.entries(WORKLOADS)) {
  const jobs = CASES[unit as keyof typeof CASES].filter((job) => filter.test(`${unit} ${titleOf(job)}`));
  if (jobs.length === 0) continue;
  const sizes = [1, large, 10 * large];
  await withScratchDirectory(async (directory) => {
    for (const size of sizes) {
      for (const [name, content] of Object.entries(await files(size)))
        writeAtomically(join(directory, `${size}`, name), content);
    }
    console.log(`\n${row([...sizes.map(String), "growth"], `${unit}, in ms`)}`);
    for (const job of jobs) {
      const timesMs: number[] = [];
      // The API's first use also pays for loading its code.
      for (const size of typeof job === "string" ? sizes : [1, ...sizes]) {
        process.chdir(join(directory, `${size}`));
        timesMs.push(await processorMs(job, size).finally(() => process.chdir(root)));
      }
      const [small, medium, huge] = timesMs.slice(-sizes.length);
      const growth = Math.max(huge - small, noiseOf(small)) / Math.max(medium - small, noiseOf(small));
      const cells = [...[small, medium, huge].map((ms) => ms.toFixed(0)), growth.toFixed(1)];
      console.log(row(cells, titleOf(job) + (growth > MAX_GROWTH ? "  GROWS FASTER THAN ITS INPUT" : "")));
      if (growth > MAX_GROWTH) process.exitCode = 1;
    }
  });
}
