import { availableParallelism } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import pLimit from "p-limit";
import { buildRunTest, expectationOf, findRunTests, reasonToExclude } from "../../test/art/run-tests.ts";
import { readText } from "../../test/corpus/cases.ts";
import { differenceFrom } from "../../test/support/compare.ts";
import { type Launch, MODE_NAMES, type Mode, runDexheap } from "../../test/support/vms.ts";
import { buildAll } from "../build/pipeline.ts";
import { BuildError } from "../support/bundle.js";
import { listOf, positiveInteger, typedPath } from "../support/options.ts";

const KNOWN_FAILURES = "test/art/known-failures.txt";

const options = program
  .name("npm run art --")
  .description(`Runs ART's run-tests that need only Java or smali sources. Fails unless ${KNOWN_FAILURES} is exact.`)
  .argument("[filter...]", "run the tests whose name contains one of these")
  .requiredOption("--dir <directory>", "the test directory of an ART checkout", typedPath)
  .option("--mode <list>", "modes, separated by commas", listOf(MODE_NAMES), ["jit"])
  .option("--jobs <count>", "runs at a time", positiveInteger, availableParallelism())
  .option("--timeout <seconds>", "limit for one run", positiveInteger, 120)
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{ dir: string; mode: Mode[]; jobs: number; timeout: number; build: boolean }>();

/** How the test failed, or undefined if it passed in every mode. */
async function failureOf(directory: string): Promise<string | undefined> {
  let launch: Launch;
  try {
    launch = await buildRunTest(directory);
  } catch (error) {
    if (error instanceof BuildError) return error.message.split("\n").slice(0, 3).join("\n");
    throw error;
  }
  for (const mode of options.mode) {
    const outcome = await runDexheap({ ...launch, timeoutMs: 1000 * options.timeout }, mode);
    const difference = differenceFrom(expectationOf(directory), outcome);
    if (difference !== undefined) return `In mode ${mode}:\n${difference}`;
  }
  return undefined;
}

const knownFailures = new Map(
  [...readText(".", KNOWN_FAILURES)!.matchAll(/^(\d\S+): (.*\S)/gm)].map(([, name, why]) => [name, why]),
);
const counts = { passed: 0, failed: 0, excluded: 0 };
const surprises: string[] = [];

async function report(name: string): Promise<void> {
  const directory = join(options.dir, name);
  const exclusion = reasonToExclude(directory);
  const failure = exclusion === undefined ? await failureOf(directory) : undefined;
  counts[exclusion ? "excluded" : failure ? "failed" : "passed"]++;
  if (exclusion) return console.log(`skip ${name}: ${exclusion}`);
  if ((failure !== undefined) !== knownFailures.has(name)) surprises.push(name);
  if (failure === undefined) console.log(`ok   ${name}`);
  else if (knownFailures.has(name)) console.log(`fail ${name}: ${knownFailures.get(name)}`);
  else console.log(`FAIL ${name}\n${failure.replace(/^/gm, "       ")}`);
}

const names = findRunTests(options.dir, program.args);
if (options.build) await buildAll();
await pLimit(options.jobs).map(names, report);
if (surprises.length > 0) console.log(`\nNot as ${KNOWN_FAILURES} says: ${surprises.join(", ")}`);
console.log(`art: ${counts.passed} passed, ${counts.failed} failed, ${counts.excluded} excluded`);
process.exitCode = surprises.length > 0 ? 1 : 0;
