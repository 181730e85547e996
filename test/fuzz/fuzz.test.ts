import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "./campaign.ts";
import { TARGETS } from "./targets.ts";

for (const [name, target] of Object.entries(TARGETS)) {
  test(`${name}: a damaged input is read or refused, and never crashes, hangs or swells`, async () => {
    for (const seed of await target.seeds()) await target.read(seed);
    const { faults } = await fuzz(name, 1, target.quickCount ?? 500);
    assert.deepEqual(faults, []);
  });
}
