import { availableParallelism } from "node:os";
import { program } from "commander";
import pLimit from "p-limit";
import { compareSeed, compileSeeds } from "../../test/differential/compare-seeds.ts";
import { MODE_NAMES, type Mode } from "../../test/support/vms.ts";
import { buildAll } from "../build/pipeline.ts";
import { listOf, positiveInteger } from "../support/options.ts";

const SEEDS_PER_JAR = 20;

const options = program
  .name("npm run differential --")
  .description("Compares dexheap with HotSpot on generated programs.")
  .option("--seed <number>", "the first seed", positiveInteger, 1)
  .option("--count <number>", "how many seeds", positiveInteger, 40)
  .option("--mode <list>", "modes, separated by commas", listOf(MODE_NAMES), MODE_NAMES)
  .option("--jobs <count>", "runs at a time", positiveInteger, availableParallelism())
  .option("--no-build", "use dist/ as it is")
  .parse()
  .opts<{ seed: number; count: number; mode: Mode[]; jobs: number; build: boolean }>();

if (options.build) await buildAll();
let failed = 0;
for (let done = 0; done < options.count; done += SEEDS_PER_JAR) {
  const seeds = Array.from(
    { length: Math.min(SEEDS_PER_JAR, options.count - done) },
    (_, index) => options.seed + done + index,
  );
  const jar = await compileSeeds(seeds);
  await pLimit(options.jobs).map(seeds, async (seed) => {
    const difference = await compareSeed(jar, seed, options.mode);
    if (difference !== undefined) failed++;
    console.log(difference === undefined ? `ok   seed ${seed}` : `FAIL ${difference}`);
  });
}
console.log(`differential: ${options.count - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
