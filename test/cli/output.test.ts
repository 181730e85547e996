import assert from "node:assert/strict";
import { test } from "node:test";
import { failureOf } from "../../src/cli/failure.ts";
import { printableWriter } from "../../src/cli/terminal.ts";
import { InputError, LimitError, UnsupportedError } from "../../src/formats/errors.ts";

test("control characters reach a terminal as text, even one byte at a time", () => {
  let shown = "";
  const write = printableWriter((bytes) => {
    shown += Buffer.from(bytes).toString();
  });
  for (const byte of Buffer.from("é\t\x1b[1m\x9b\r\n")) write(Uint8Array.of(byte));
  assert.equal(shown, "é\t\\x1b[1m\\x9b\r\n");
});

test("each kind of failure has its exit code, and a host stack only on request", () => {
  const unsupported = Object.assign(new UnsupportedError("android.view.View"), { caller: "Main.main" });
  const errors = [
    new InputError("x", { problem: "P.", remedy: "R." }),
    unsupported,
    new TypeError("t"),
    new LimitError("l"),
  ];
  assert.deepEqual(
    errors.map((error) => failureOf(error, false).exitCode),
    [2, 69, 70, 124],
  );
  assert.match(failureOf(unsupported, false).message, /android\.view\.View.*Main\.main/);
  for (const error of errors) {
    assert.doesNotMatch(failureOf(error, false).message, /\n\s+at /);
    assert.match(failureOf(error, true).message, /\n\s+at /);
  }
});
