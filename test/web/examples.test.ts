// Each example must go on showing what its guide says, whatever becomes of the collectors.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { EXAMPLES } from "../../examples/playground/catalog.ts";
import { DIST } from "../../scripts/support/product.ts";
import type { InputFile } from "../../src/api/inputs/input.ts";
import { run } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { DEFAULT_SETTINGS } from "../../src/web/protocol.ts";
import { runOptionsOf } from "../../src/web/worker/options.ts";
import { Outbox } from "../../src/web/worker/outbox.ts";
import { library } from "../embed/guest.ts";
import { withSteadyClock } from "../support/clock.ts";

/** By the variation's label. All others finish, and print nothing on stderr. */
const STDERR: Record<string, RegExp> = {
  Leaking: /OutOfMemoryError/,
  "Counting alone": /1,200 cycles leaked/,
  "With a weak reference": /No cycle was leaked/,
  Sweeping: /out of memory by fragmentation/,
  "Without largeHeap": /OutOfMemoryError/,
};

for (const { name, settings, variations } of EXAMPLES.filter(({ name }) => name !== "Scroll")) {
  for (const variation of variations.filter(({ action }) => action === undefined)) {
    test(`${name}: ${variation.label}`, async (context) => {
      let stderr = "";
      const outbox = new Outbox((events) => {
        for (const event of events) if (event.type === "output" && event.stream === "stderr") stderr += event.text;
      });
      const files = {
        code: [readInput(join(DIST, "playground", `${name}.apk`)) as InputFile],
        data: [],
        mapping: undefined,
      };
      const options = runOptionsOf(files, { ...DEFAULT_SETTINGS, ...settings, ...variation.settings }, library, outbox);
      const exitCode = await run({ ...options, host: withSteadyClock(context, options.host) });
      outbox.flush();
      assert.match(stderr, STDERR[variation.label] ?? /^$/);
      assert.equal(exitCode, stderr.includes("OutOfMemoryError") ? 1 : 0);
    });
  }
}
