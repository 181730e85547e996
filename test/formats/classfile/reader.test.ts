import assert from "node:assert/strict";
import { test } from "node:test";
import { convertClasses } from "../../../src/dexer/convert.ts";
import { Op } from "../../../src/formats/classfile/jvm-opcodes.ts";
import { readClassFile } from "../../../src/formats/classfile/reader.ts";
import { InputError } from "../../../src/formats/errors.ts";
import { compile } from "../../dexer/converted.ts";
import { Choices } from "../../differential/choices.ts";

const { "T.class": bytes } = await compile(`
@Deprecated(since = "9") record T(long id) {
  static final String TEXT = "nul\\0 \\u00e9 \\u20ac \\ud83d\\ude00";
  static int pick(int key) {
    key += 1000;
    switch (key) { case 1: return 4; case 2: return 5; case 3: return 6; }
    switch (key) { case -5: return 7; case 90000: return 8; }
    return 0;
  }
  synchronized Runnable task(int[][] grid) {
    try { return () -> System.out.println("id " + id + grid[0][0]); } finally { int[][] more = new int[2][3]; }
  }
}`);

function withVersion(version: number): Uint8Array {
  return bytes.with(7, version);
}

test("constants, attributes and every encoding of an instruction reach the model", () => {
  const cls = readClassFile("T.class", bytes);
  assert.deepEqual(cls.fields[1].constantValue, { kind: "string", value: "nul\0 é € 😀" });
  assert.deepEqual(cls.recordComponents, [{ name: "id", descriptor: "J", annotations: [] }]);
  assert.deepEqual(cls.annotations[0].elements, [{ name: "since", value: { kind: "string", value: "9" } }]);

  const { instructions } = cls.methods.find(({ name }) => name === "pick")!.code!;
  assert.deepEqual([instructions[0].op, instructions[0].count, instructions[0].line], [Op.Iinc, 1000, 5]);
  const keys = instructions.flatMap(({ cases }) => cases?.map(({ key }) => key) ?? []);
  assert.deepEqual(keys, [1, 2, 3, -5, 90000]);
});

test("version 65 is read, and a newer one is refused with the release to compile for", () => {
  assert.equal(readClassFile("T.class", withVersion(65)).version, 65);
  assert.throws(() => readClassFile("T.class", withVersion(66)), {
    code: "class-version",
    message: /Java 22.*--release 21/,
  });
});

test("a file that is foreign, cut short anywhere or too long is refused by name", () => {
  assert.throws(() => readClassFile("T.class", bytes.with(0, 0)), { code: "class-foreign", message: /^T\.class/ });
  for (let length = 4; length < bytes.length; length++) {
    assert.throws(() => readClassFile("T.class", bytes.subarray(0, length)), { code: "class-truncated" });
  }
  assert.throws(() => readClassFile("T.class", Uint8Array.of(...bytes, 0)), { code: "class-malformed" });
});

test("a damaged byte gives a conversion or an InputError that names the file", () => {
  const choices = new Choices(1);
  let refused = 0;
  for (let at = 0; at < bytes.length; at++) {
    const damaged = bytes.with(at, choices.between(0, 255));
    try {
      convertClasses([readClassFile("T.class", damaged)]);
    } catch (error) {
      assert.ok(
        error instanceof InputError && error.message.includes("T.class"),
        `byte ${at}: ${(error as Error).stack}`,
      );
      refused++;
    }
  }
  assert.ok(refused > bytes.length / 4);
});
