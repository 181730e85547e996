import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as limits from "../../src/formats/limits.ts";

const UNITS: Record<string, number> = { MiB: 2 ** 20, GiB: 2 ** 30, million: 1e6, times: 1, levels: 1 };

test("the manual states every limit on input, and no other", () => {
  const figures = readFileSync("docs/limits.md", "utf8").matchAll(
    /([\d,]+) (MiB|GiB|million|times|levels)( less one)?/g,
  );
  const stated = [...figures].map(
    ([, count, unit, less]) => Number(count.replace(",", "")) * UNITS[unit] - (less ? 1 : 0),
  );
  assert.deepEqual(new Set(stated), new Set(Object.values(limits)));
});
