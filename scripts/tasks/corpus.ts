import { availableParallelism } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import pLimit from "p-limit";
import { DEFAULT_CORPUS, findCases } from "../../test/corpus/cases.ts";
import { CASE_MARKERS, type Check, checksOf } from "../../test/corpus/checks.ts";
import { differenceFrom } from "../../test/support/compare.ts";
import { buildArguments, runRelease } from "../../test/support/release.ts";
import { dexheapArguments, MODE_NAMES, MODES, type Mode, runDexheap } from "../../test/support/vms.ts";
import { buildAll } from "../build/pipeline.ts";
import { listOf, positiveInteger, typedPath } from "../support/options.ts";

type CorpusMode = Mode | "release";

const options = program
  .name("npm run corpus --")
  .description("Runs the acceptance corpus and compares each case's output and exit code.")
  .argument("[filter...]", "run the cases whose GROUP/NAME contains one of these")
  .option("--dir <directory>", "the corpus", typedPath, DEFAULT_CORPUS)
  .option(
    "--mode <list>",
    "modes, separated by commas; release builds each case first",
    listOf([...MODE_NAMES, "release"]),
    MODE_NAMES,
  )
  .option("--sample <count>", "only this many cases, evenly spread", positiveInteger)
  .option("--flags <text>", "more VM options, such as --verify-heap", (text) => text.split(" "), [] as string[])
  .option("--jobs <count>", "runs at a time", positiveInteger, availableParallelism())
  .option("--timeout <seconds>", "limit for one run", positiveInteger, 180)
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{
    dir: string;
    mode: CorpusMode[];
    sample?: number;
    flags: string[];
    jobs: number;
    timeout: number;
    build: boolean;
  }>();

async function passes(name: string, checks: Check[], mode: CorpusMode): Promise<boolean> {
  let elapsedMs = 0;
  let keep: string[] = [];
  for (const check of checks) {
    const launch = {
      ...check.launch,
      flags: [...options.flags, ...(check.launch.flags ?? [])],
      timeoutMs: 1000 * options.timeout,
    };
    const outcome = mode === "release" ? await runRelease(launch) : { ...(await runDexheap(launch, mode)), keep };
    ({ keep } = outcome);
    elapsedMs += outcome.elapsedMs;
    const difference = differenceFrom(check.expected, outcome);
    if (difference === undefined) continue;
    const words =
      mode === "release"
        ? buildArguments(launch, "app.mjs", keep)
        : dexheapArguments({ ...launch, flags: [...MODES[mode], ...launch.flags] });
    const command = `node ${words.join(" ")}`;
    console.log(`FAIL ${name} (${mode})\n${`${command}\n${difference}`.replace(/^/gm, "       ")}`);
    return false;
  }
  console.log(
    `ok   ${name} (${mode}) ${(elapsedMs / 1000).toFixed(1)} s${keep.map((each) => ` --keep '${each}'`).join("")}`,
  );
  return true;
}

const found = findCases(options.dir, CASE_MARKERS, program.args);
const step = Math.ceil(found.length / (options.sample ?? found.length));
const cases = found
  .filter((_, index) => index % step === 0)
  .map((name) => ({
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
