import assert from "node:assert/strict";
import { test } from "node:test";
import { disassembleClass } from "../../../src/formats/dex/disassemble.ts";
import { decodeCode, type Instruction } from "../../../src/formats/dex/instructions.ts";
import { sampleClass } from "./sample.ts";
import { openTiny, readBack, tinyMethod } from "./tiny-dex.ts";

const RETURN_VOID = 0x000e;

function decode(units: number[]): Instruction[] {
  const { dex, method } = readBack(tinyMethod("static LA;->f()V", 1, units));
  return decodeCode(dex.code(method.codeOffset));
}

// The units are written out by hand from the specification, so that the writer cannot share a mistake.
const ENCODINGS: [name: string, units: number[], expected: Partial<Instruction>][] = [
  ["move", [0x2101], { a: 1, b: 2, c: -1 }],
  ["move/from16", [0xfe02, 0xfffe], { a: 254, b: 65534 }],
  ["move/16", [0x0003, 0x1234, 0xfffe], { a: 0x1234, b: 65534 }],
  ["const/4", [0x8312], { a: 3, literal: -8 }],
  ["const/16", [0x0313, 0x8000], { a: 3, literal: -32768, literalHigh: 0 }],
  ["const", [0x0314, 0x0001, 0x8000], { literal: -0x7fffffff }],
  ["const/high16", [0x0315, 0xbf80], { literal: 0xbf800000 | 0 }],
  ["const-wide/16", [0x0316, 0xfffe], { literal: -2, literalHigh: -1 }],
  ["const-wide/32", [0x0317, 0x0002, 0x0001], { literal: 0x10002, literalHigh: 0 }],
  ["const-wide", [0x0318, 1, 0x8002, 3, 4], { literal: 0x80020001 | 0, literalHigh: 0x40003 }],
  ["const-wide/high16", [0x0319, 0x4024], { literal: 0, literalHigh: 0x40240000 }],
  ["const-string/jumbo", [0x031b, 2, 1], { operation: "const-string", a: 3, index: 0x10002 }],
  ["iget", [0x2152, 7], { a: 1, b: 2, index: 7 }],
  ["sub-int", [0x0191, 0xff02], { a: 1, b: 2, c: 255 }],
  ["sub-int/2addr", [0x21b1], { operation: "sub-int", a: 1, b: 1, c: 2 }],
  ["neg-int", [0x217b], { a: 1, b: 2, c: -1 }],
  ["rsub-int", [0x21d1, 0xffff], { a: 1, b: 2, c: -1, literal: -1 }],
  ["shl-int/lit8", [0x01e0, 0x8002], { a: 1, b: 2, c: -1, literal: -128 }],
  ["if-lt", [0x2134, 2], { a: 1, b: 2, target: 1 }],
  ["goto/32", [0x002a, 0, 0], { target: 0 }],
  ["invoke-static", [0x5571, 9, 0x4321], { args: [1, 2, 3, 4, 5], index: 9 }],
  ["invoke-static/range", [0x0377, 9, 300], { args: [300, 301, 302], index: 9 }],
  ["invoke-polymorphic", [0x20fa, 9, 0x0021, 6], { args: [1, 2], index: 9, protoIndex: 6 }],
  ["invoke-polymorphic/range", [0x01fb, 9, 20, 6], { args: [20], protoIndex: 6 }],
];
for (const [name, units, expected] of ENCODINGS) {
  test(`${name} is decoded`, () => {
    const [instruction, next] = decode([...units, RETURN_VOID]);
    assert.deepEqual({ ...instruction }, { ...instruction, ...expected });
    assert.deepEqual([instruction.spec.name, next.pc], [name, units.length]);
  });
}

test("a table and its padding are not instructions, and its targets become indices", () => {
  const list = decode([0x002b, 6, 0, RETURN_VOID, RETURN_VOID, 0, 0x0100, 2, 0xffff, 0xffff, 4, 0, 3, 0]);
  assert.equal(list.length, 3);
  assert.deepEqual(list[0].cases, { keys: [-1, 0], targets: [2, 1] });
});

const MALFORMED: [what: string, units: number[], fault: RegExp][] = [
  ["no instructions", [], /does not start with an instruction/],
  ["an unused opcode", [0x003e], /unused opcode 0x3e/],
  ["half an instruction", [0x0014, 0], /const runs past the end/],
  ["a branch into an instruction", [0x0228, 0x0013, 0], /no instruction starts at the target pc 2/],
  ["a branch before the start", [0xff28], /target pc -1/],
  ["six registers in a list", [0x6071, 0, 0], /lists 6 registers/],
  ["a switch on an array table", [0x002b, 4, 0, RETURN_VOID, 0x0300, 1, 0, 0], /does not point at its table/],
  ["a table longer than the method", [RETURN_VOID, 0, 0x0300, 8, 0xffff, 0xffff], /table runs past the end/],
  ["unsorted keys", [0x002c, 4, 0, RETURN_VOID, 0x0200, 2, 5, 0, 4, 0, 3, 0, 3, 0], /keys do not ascend/],
];
for (const [what, units, fault] of MALFORMED) {
  test(`code with ${what} is refused`, () => assert.throws(() => decode(units), { code: "dex-code", fault }));
}

test("a listing shows everything in a class", () => {
  assert.equal(
    disassembleClass(openTiny(sampleClass()).classDef(0)),
    `.class public LSample;
.super Ljava/lang/Object;
.implements Ljava/lang/Runnable;
.source "Sample.java"
.annotation runtime LNote;(value = {[I, null})

.field static final LIMIT:J = -129
.field volatile count:I
  .annotation runtime LNote;(value = "é")

.method public static pick(I)Ljava/lang/Object;
  .param 0 runtime LNote;(value = 2)
  .registers 3, ins 1, outs 2
  .line 1
  0000: sparse-switch v2
          1 -> 000d
          1000 -> 0013
  .line 2
  0003: const-wide v0, -5000000000
  .line 3
  0008: invoke-static {v0, v1}, Ljava/lang/Long;->valueOf(J)Ljava/lang/Long;
  .line 4
  000b: move-result-object v0
  .line 5
  000c: return-object v0
  .line 7
  000d: new-array v0, v2, [S
  .line 8
  000f: fill-array-data v0
          0x0001 0xfffe
  .line 9
  0012: return-object v0
  .line 11
  0013: new-instance v0, Ljava/lang/String;
  .line 12
  0015: invoke-direct {v0}, Ljava/lang/String;-><init>()V
  .line 13
  0018: return-object v0
  .catch Ljava/lang/Error; {0008 .. 000b} 0013
  .catchall {0008 .. 000b} 000d
.end method

.method public native run()V
  .annotation runtime LNote;(value = true)
.end method
`,
  );
});

test("a listing passes no control character to the terminal", () => {
  const { classDef } = readBack(tinyMethod("static LA;->f\u001b()V", 1, "const-string v0 \u009b\u202e | return-void"));
  assert.match(disassembleClass(classDef), /f\\u001b\(\)V.*"\\u009b\\u202e"/s);
});
