import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MODE_NAMES, runDexheap } from "../support/vms.ts";
import { compareSeed, compileSeeds } from "./compare-seeds.ts";
import { classNameFor, generateProgram } from "./generator.ts";

const SEEDS = [1, 2, 3, 4, 5, 6];
const jar = await compileSeeds(SEEDS);

test("a seed names one program, and another seed another", () => {
  assert.equal(generateProgram(1), generateProgram(1));
  const afterClassName = (seed: number): string[] => generateProgram(seed).split("\n").slice(1);
  assert.notDeepEqual(afterClassName(1), afterClassName(2));
});

describe("a generated program prints what HotSpot prints, in every mode", { concurrency: 2 }, () => {
  for (const seed of SEEDS) {
    test(`seed ${seed}`, async () => {
      const difference = await compareSeed(jar, seed, MODE_NAMES);
      assert.ok(difference === undefined, difference);
    });
  }
});

test("a generated program is entered in mid-loop, and proves compiled code wrong", async () => {
  const launch = { classPath: [jar], mainClass: classNameFor(SEEDS[1]), flags: ["--debug-jit", "log"] };
  const { stderr } = await runDexheap(launch, "early");
  assert.match(stderr, /compiled Generated\d+\.main@/);
  assert.match(stderr, /discarded Generated/);
});
