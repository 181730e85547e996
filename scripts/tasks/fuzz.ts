import { join } from "node:path";
import { program } from "commander";
import { Choices } from "../../test/differential/choices.ts";
import { fuzz } from "../../test/fuzz/campaign.ts";
import { mutate } from "../../test/fuzz/mutate.ts";
import { TARGETS } from "../../test/fuzz/targets.ts";
import { CACHE, writeAtomically } from "../support/files.ts";
import { listOf, positiveInteger } from "../support/options.ts";

const names = Object.keys(TARGETS);
const options = program
  .name("npm run fuzz --")
  .description("Gives damaged files to each parser, the verifier and the VM. It uses dist/ as it is.")
  .option("--seed <number>", "the number of the first input", positiveInteger, 1)
  .option("--count <number>", "inputs for each target", positiveInteger, 100_000)
  .option("--only <list>", "targets, separated by commas", listOf(names), names)
  .parse()
  .opts<{ seed: number; count: number; only: string[] }>();

for (const name of options.only) {
  const startMs = performance.now();
  const { inputs, accepted, faults } = await fuzz(name, options.seed, options.count);
  console.log(
    `${name}: ${inputs} inputs, ${accepted} accepted, ${faults.length} faults, ${Math.round((performance.now() - startMs) / 1000)} s`,
  );
  const placeOf = (cause: string): string => /\n +at .*/.exec(cause)?.[0] ?? cause;
  for (const { number, cause } of new Map(faults.map((fault) => [placeOf(fault.cause), fault])).values()) {
    const path = join(CACHE, "fuzz", `${name}-${number}`);
    writeAtomically(path, mutate(await TARGETS[name].seeds(), new Choices(number), TARGETS[name]));
    console.log(
      `  ${path}: ${cause
        .split("\n", 6)
        .map((line) => line.slice(0, 200))
        .join("\n")}`,
    );
    process.exitCode = 1;
  }
}
