// Inputs that take minutes if a pattern backtracks over a run of one character.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readDevice } from "../../src/android/device-file.ts";
import { parseBatch } from "../../src/api/call/batch.ts";
import { readText } from "../../src/api/embed/text-argument.ts";
import { splitWords } from "../../src/formats/words.ts";

const RUN = 1_000_000;

test("a long run of digits that is no number stays text", () => {
  const text = `${"0".repeat(RUN)}x`;
  assert.equal(readText(text, "D"), text);
});

test("a long run of carriage returns is blank lines", () => {
  const padded = (line: string): Uint8Array => Buffer.from("\r".repeat(RUN) + line);
  assert.equal(readDevice("phone", padded("dalvik.vm.heapsize=1g")).heap.heapSizeBytes, 2 ** 30);
  assert.equal(parseBatch("calls", padded("a.B.c"), { takesWholeLines: false })[0].item, RUN + 1);
});

test("the first of many open quotes is reported", () => {
  assert.throws(() => splitWords("args", '\\"'.repeat(RUN / 2)), { code: "argfile-quote" });
});
