import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MODE_NAMES } from "../support/vms.ts";
import { compareSeed, compileSeeds } from "./compare-seeds.ts";
import { generateProgram } from "./generator.ts";

const SEEDS = [1, 2, 3, 4, 5, 6];

test("a seed names one program, and another seed another", () => {
  assert.equal(generateProgram(1), generateProgram(1));
  const afterClassName = (seed: number): string[] => generateProgram(seed).split("\n").slice(1);
  assert.notDeepEqual(afterClassName(1), afterClassName(2));
});

describe("a generated program prints what HotSpot prints, in every mode", { concurrency: 2 }, () => {
  let jar: Promise<string> | undefined;
  for (const seed of SEEDS) {
    test(`seed ${seed}`, async () => {
      jar ??= compileSeeds(SEEDS);
      const difference = await compareSeed(await jar, seed, MODE_NAMES);
      assert.ok(difference === undefined, difference);
    });
  }
});
