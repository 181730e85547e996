import { join } from "node:path";
import { CACHE, writeAtomically } from "../../scripts/support/files.ts";
import { differenceFrom } from "../support/compare.ts";
import { compileJava, type Mode, runDexheap, runOracle } from "../support/vms.ts";
import { classNameFor, generateProgram } from "./generator.ts";

/** One jar for all, since starting javac takes longer than compiling a program does. */
export function compileSeeds(seeds: readonly number[]): Promise<string> {
  return compileJava(new Map(seeds.map((seed) => [`${classNameFor(seed)}.java`, generateProgram(seed)])));
}

/** Returns how dexheap differs from HotSpot, if it does, and then leaves the source where it can be studied. */
export async function compareSeed(jar: string, seed: number, modes: readonly Mode[]): Promise<string | undefined> {
  const launch = { classPath: [jar], mainClass: classNameFor(seed) };
  const expected = await runOracle(launch);
  const findings = expected.exit === 0 ? [] : [`HotSpot fails, so the generator is wrong:\n${expected.stderr}`];
  for (const mode of modes) {
    const difference = differenceFrom(expected, await runDexheap(launch, mode));
    if (difference !== undefined) findings.push(`In mode ${mode}:\n${difference}`);
  }
  if (findings.length === 0) return undefined;
  const source = join(CACHE, "differential", `${launch.mainClass}.java`);
  writeAtomically(source, generateProgram(seed));
  return [`Seed ${seed}: ${source}, compiled in ${jar}`, ...findings].join("\n");
}
