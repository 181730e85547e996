import { availableParallelism } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import pLimit from "p-limit";
import { DEFAULT_CORPUS, findCases } from "../../test/corpus/cases.ts";
import { CASE_MARKERS, type Check, checksOf } from "../../test/corpus/checks.ts";
import { differenceFrom } from "../../test/support/compare.ts";
import { dexheapArguments, MODE_NAMES, MODES, type Mode, runDexheap } from "../../test/support/vms.ts";
import { buildAll } from "../build/pipeline.ts";
import { listOf, positiveInteger, typedPath } from "../support/options.ts";

const options = program
  .name("npm run corpus --")
  .description("Runs the acceptance corpus and compares each case's output and exit code.")
  .argument("[filter...]", "run the cases whose GROUP/NAME contains one of these")
  .option("--dir <directory>", "the corpus", typedPath, DEFAULT_CORPUS)
  .option("--mode <list>", "modes, separated by commas", listOf(MODE_NAMES), MODE_NAMES)
  .option("--flags <text>", "more VM options, such as --verify-heap", (text) => text.split(" "), [] as string[])
  .option("--jobs <count>", "runs at a time", positiveInteger, availableParallelism())
  .option("--timeout <seconds>", "limit for one run", positiveInteger, 180)
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{ dir: string; mode: Mode[]; flags: string[]; jobs: number; timeout: number; build: boolean }>();

async function passes(name: string, checks: Check[], mode: Mode): Promise<boolean> {
  let elapsedMs = 0;
  for (const check of checks) {
    const flags = [...options.flags, ...(check.launch.flags ?? [])];
    const outcome = await runDexheap({ ...check.launch, flags, timeoutMs: 1000 * options.timeout }, mode);
    elapsedMs += outcome.elapsedMs;
    const difference = differenceFrom(check.expected, outcome);
    if (difference === undefined) continue;
    const command = `node ${dexheapArguments({ ...check.launch, flags: [...MODES[mode], ...flags] }).join(" ")}`;
    console.log(`FAIL ${name} (${mode})\n${`${command}\n${difference}`.replace(/^/gm, "       ")}`);
    return false;
  }
  console.log(`ok   ${name} (${mode}) ${(elapsedMs / 1000).toFixed(1)} s`);
  return true;
}

const cases = findCases(options.dir, CASE_MARKERS, program.args).map((name) => ({
  name,
  checks: checksOf(join(options.dir, name)),
}));
if (options.build) await buildAll();
const runs = options.mode.flatMap((mode) => cases.map((each) => ({ ...each, mode })));
const results = await pLimit(options.jobs).map(runs, ({ name, checks, mode }) => passes(name, checks, mode));
const failed = runs.filter((_, index) => !results[index]).map(({ name, mode }) => `${name} (${mode})`);
if (failed.length > 0) console.log(`\nFailed: ${failed.join(", ")}`);
console.log(`corpus: ${runs.length - failed.length} passed, ${failed.length} failed`);
process.exitCode = failed.length > 0 ? 1 : 0;
