import assert from "node:assert/strict";
import { test } from "node:test";
import { disassembleInstruction } from "../../src/formats/dex/disassemble.ts";
import type { Block } from "../../src/linker/flow/blocks.ts";
import { analyseMethod, type MethodCode } from "../../src/linker/flow/method-code.ts";
import { calledMethod } from "../../src/linker/flow/string-init.ts";
import { readBack, tinyMethod } from "../formats/dex/tiny-dex.ts";

function analyse(signature: string, registers: number, source: string): MethodCode {
  const { dex, method } = readBack(tinyMethod(signature, registers, source));
  return analyseMethod(dex, method);
}

const rootsOf = (code: MethodCode) => code.instructions.map((_, index) => code.referencesAt(index));
const livenessOf = (code: MethodCode) => code.instructions.map((_, index) => code.liveAt(index));
const indicesOf = (blocks: readonly Block[]) => blocks.map((block) => block.index);

test("reference arguments are roots until overwritten, even if never read", () => {
  const code = analyse("LA;->f(J[I)V", 5, "const v4 1 | const-wide v0 0 | return-void");
  assert.deepEqual(rootsOf(code), [[1, 4], [1], []]);
});

test("after a merge a register is a root only if no path left a number or nothing in it", () => {
  const code = analyse(
    "static LA;->f(I)V",
    5,
    `const v0 0 | const v1 1 | const v3 0 | if-eqz v4 :end
     const-string v0 a | const-string v1 a | const-string v2 a
     :end | return-void`,
  );
  assert.deepEqual(rootsOf(code).at(-1), [0]);
});

test("a reference reaches the head of a loop through its back edge and through copies", () => {
  const code = analyse(
    "static LA;->f()V",
    2,
    "const v0 0 | move v1 v0 | :head | move-object v1 v0 | const-string v0 a | goto :head",
  );
  assert.deepEqual(rootsOf(code), [[], [], [0, 1], [0, 1], [0, 1]]);
});

test("a handler sees the registers as they were before the instruction that threw", () => {
  const code = analyse("static LA;->f([I)I", 1, "array-length v0 v0 catch *:caught | return v0 | :caught | throw v0");
  assert.deepEqual(rootsOf(code), [[0], [], [0]]);
});

test("unreachable code has no roots", () => {
  const code = analyse("LA;->f()V", 1, "return-void | nop");
  assert.deepEqual([code.isReachable(0), code.isReachable(1)], [true, false]);
  assert.deepEqual(rootsOf(code), [[0], []]);
});

test("liveness follows loops, both halves of a pair and high registers", () => {
  const code = analyse(
    "static LA;->f(I)J",
    70,
    "const-wide v31 1 | :head | add-int/lit8 v69 v69 -1 | if-nez v69 :head | return-wide v31",
  );
  assert.deepEqual(livenessOf(code), [[69], [31, 32, 69], [31, 32, 69], [31, 32]]);
  assert.deepEqual([code.isLive(3, 31), code.isLive(3, 69)], [true, false]);
});

test("what a handler reads is live across a write that may throw", () => {
  const code = analyse("static LA;->f(I[I)I", 2, "array-length v0 v1 catch *:caught | return v0 | :caught | return v0");
  assert.deepEqual(code.liveAt(0), [0, 1]);
});

test("a block lists each successor and handler once, even one that is both", () => {
  const { blocks } = analyse(
    "static LA;->f(I)V",
    1,
    `sparse-switch v0 1:call 2:end 3:end
     :call | invoke-static LA;->g()V catch LE;:end *:end
     :end | return-void`,
  );
  const edges = blocks.map((block) => [block.successors, block.handlers, block.predecessors].map(indicesOf));
  assert.deepEqual(edges, [
    [[1, 2], [], []],
    [[2], [2], [0]],
    [[], [], [0, 1]],
  ]);
});

test("new String becomes a factory call whose result reaches every alias", () => {
  const { instructions, item } = analyse(
    "static LA;->f([C)Ljava/lang/Object;",
    4,
    `new-instance v0 Ljava/lang/String; | move-object v1 v0 | move-object v2 v0 | const v2 0
     if-eqz v3 :none
     invoke-direct v1 v3 Ljava/lang/String;-><init>([C)V catch *:none
     return-object v0
     :none | return-object v2`,
  );
  assert.deepEqual(
    instructions.map((instruction) => disassembleInstruction(item.dex, instructions, instruction)),
    [
      "const/16 v0, 0",
      "move-object v1, v0",
      "move-object v2, v0",
      "const/4 v2, 0",
      "if-eqz v3, 000b",
      "invoke-static/range {v3 .. v3}, Ljava/lang/String;-><init>([C)V",
      "move-result-object v0",
      "move-object/16 v1, v0",
      "return-object v0",
      "return-object v2",
    ],
  );
  assert.deepEqual(instructions[5].handlers, [{ typeIndex: -1, target: 9 }]);
  const factory = calledMethod(item.dex.method(instructions[5].index));
  assert.equal(factory.name + factory.proto.descriptor, "create([C)Ljava/lang/String;");
});
