import assert from "node:assert/strict";
import { test } from "node:test";
import { CodeBuilder } from "../../src/formats/classfile/code-builder.ts";
import { methodDescriptor } from "../../src/formats/classfile/descriptors.ts";
import { Op } from "../../src/formats/classfile/jvm-opcodes.ts";
import { newLabel } from "../../src/formats/classfile/model.ts";
import { assertVerifies, classWith, dexOf } from "./converted.ts";
import { runRegisterCode, runStackCode } from "./evaluators.ts";
import { OBJECT, RandomMethod } from "./random-code.ts";

/** Returns how many registers the converted method has. */
function assertEquivalent(code: CodeBuilder, parameters: readonly string[], first: bigint, message: string): number {
  const dex = dexOf([classWith(methodDescriptor(parameters, "V"), code)]);
  const cls = dex.classDef(0);
  const slots = parameters.flatMap((type, index) => [first + BigInt(index), ...(type === "J" ? [0n] : [])]);
  assert.deepEqual(runRegisterCode(dex, cls.methods[0], slots), runStackCode(code.build(), slots), message);
  assertVerifies(cls, cls.methods[0]);
  return dex.code(cls.methods[0].codeOffset).registers;
}

for (const { slots, seeds, exceeds } of [
  { slots: 4, seeds: 300, exceeds: 0 },
  { slots: 20, seeds: 200, exceeds: 16 },
  { slots: 300, seeds: 40, exceeds: 256 },
]) {
  test(`random stack code with ${slots} locals verifies, and makes the same calls as register code`, () => {
    for (let seed = 1; seed <= seeds; seed++) {
      const { code, parameters } = new RandomMethod(seed, slots);
      assert.ok(assertEquivalent(code, parameters, BigInt(seed), `seed ${seed}`) > exceeds);
    }
  });
}

test("branches reach across more code than their offsets can span", () => {
  const [top, end] = [newLabel(), newLabel()];
  const code = new CodeBuilder().place(top).load("I", 0).branch(Op.Ifeq, end);
  for (let call = 0; call < 7000; call++) code.int(call + 100).member(Op.Invokestatic, "T", "f", "(I)V");
  code.op(Op.Iinc, { local: 0, count: -1 }).load("I", 0).branch(Op.Ifgt, top).place(end).return("V");
  for (const rounds of [0n, 2n]) assertEquivalent(code, ["I"], rounds, `${rounds} rounds`);
});

test("a variable keeps its value for the handler when the cast of its next value fails", () => {
  const [start, handler] = [newLabel(), newLabel()];
  const code = new CodeBuilder().place(start).member(Op.Invokestatic, "T", "f", `()${OBJECT}`);
  code.cast("LT;").store(OBJECT, 0).return("V");
  code.place(handler).load(OBJECT, 0).member(Op.Invokestatic, "T", "f", `(${OBJECT})V`).return("V");
  code.catch({ start, end: handler, handler, type: undefined });
  assert.deepEqual(runStackCode(code.build(), [50n]), ["", "50"]);
  assertEquivalent(code, [OBJECT], 50n, "the handler's call");
});
