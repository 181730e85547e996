import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { program } from "commander";
import { findJdk } from "../build/jdk/find.ts";
import { buildAll } from "../build/pipeline.ts";
import { BuildError } from "../support/bundle.js";
import { withScratchDirectory } from "../support/files.ts";
import { positiveInteger } from "../support/options.ts";
import { type Outcome, runProcess } from "../support/process.ts";
import { CLI } from "../support/product.ts";

const TIMEOUT_MS = 3_600_000;
const MB = 2 ** 20;

const options = program
  .name("npm run bench:inspect --")
  .description(
    "Times `inspect` on HotSpot dumps of two sizes, a tenth apart, and VisualVM's heap library if it is there.",
  )
  .option("--objects <count>", "in the larger dump", positiveInteger, 20_000_000)
  .option(
    "--visualvm <jar>",
    "its heap library",
    "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar",
  )
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{ objects: number; visualvm: string; build: boolean }>();

async function succeed(command: string, ...args: string[]): Promise<Outcome> {
  const outcome = await runProcess(command, args, TIMEOUT_MS);
  if (outcome.exit !== 0) throw new BuildError(`${args.join(" ")} ended with ${outcome.exit}:\n${outcome.stderr}`);
  return outcome;
}

const seconds = ({ elapsedMs }: Outcome): string => `${(elapsedMs / 1000).toFixed(1)} s`;

if (options.build) await buildAll();
const { java } = findJdk();
console.log("| objects | dump | inspect | resident | VisualVM |\n|---|---|---|---|---|");
for (const objects of [Math.round(options.objects / 10), options.objects]) {
  await withScratchDirectory(async (directory) => {
    const dump = join(directory, "shop.hprof");
    await succeed(java, "-Xmx4g", "bench/inspect/Shop.java", String(objects), dump);
    const ours = await succeed(
      process.execPath,
      "--require",
      resolve("bench/report-rss.cjs"),
      CLI,
      "inspect",
      dump,
      "--json",
    );
    const theirs = existsSync(options.visualvm)
      ? seconds(await succeed(java, "-cp", options.visualvm, "bench/inspect/VisualVm.java", dump))
      : "not installed";
    const residentMb = Math.round(Number(ours.stderr.split("\n").at(-1)) / 1024);
    const cells = [
      JSON.parse(ours.stdout).objects,
      `${Math.round(statSync(dump).size / MB)} MiB`,
      seconds(ours),
      `${residentMb} MiB`,
      theirs,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  });
}
