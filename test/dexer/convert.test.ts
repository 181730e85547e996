import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withScratchDirectory } from "../../scripts/support/files.ts";
import { convertClasses } from "../../src/dexer/convert.ts";
import { dynamicSiteOf } from "../../src/dexer/desugar/from-dex.ts";
import { CodeBuilder, newClass } from "../../src/formats/classfile/code-builder.ts";
import { Op } from "../../src/formats/classfile/jvm-opcodes.ts";
import { type ClassFile, type DynamicSite, newLabel, ReferenceKind } from "../../src/formats/classfile/model.ts";
import { readClassFile } from "../../src/formats/classfile/reader.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { lineAt } from "../../src/formats/dex/debug-info.ts";
import { DexFile } from "../../src/formats/dex/dex-file.ts";
import { decodeCode } from "../../src/formats/dex/instructions.ts";
import type { Annotation } from "../../src/formats/dex/records.ts";
import { assertVerifies, classWith, compile, dexOf, opcodesOf } from "./converted.ts";

const files = await compile(`import java.lang.annotation.*;
class T<E> extends Z {
  static final long BIG = -1L << 40; static final double HALF = 0.5; static final char C = '\\uffff';
  static int D; static final String TEXT = "\\u00e9"; static final boolean YES = true; static Object unset;
  @Retention(RetentionPolicy.RUNTIME) @interface Mark { int[] value() default {1, -200}; }
  record Pair(@Mark int left, String right) {}
  void lines(@Mark({}) int count, int other) throws Exception {
    hashCode();
    for (int i = 0; i < count; i++)
${"\n".repeat(300)}      toString();
    Runnable task = () -> lambdaTarget(count);
  }
  private void lambdaTarget(int count) {}
}
class Z {}`);
const readAll = (): ClassFile[] => Object.entries(files).map(([path, bytes]) => readClassFile(path, bytes));
const dex = dexOf(readAll());
const cls = dex.findClass("LT;")!;
const lines = cls.methods.find(({ id }) => id.name === "lines")!;
const simpleNames = (annotations: readonly Annotation[]): string[] =>
  annotations.map(({ type }) => type.split(/[/$;]/).at(-2)!);

test("every method verifies, and a superclass comes before its subclass", () => {
  for (let index = 0; index < dex.classCount; index++) {
    const def = dex.classDef(index);
    for (const method of def.methods) if (method.codeOffset !== 0) assertVerifies(def, method);
  }
  assert.ok(dex.findClass("LZ;")!.index < cls.index);
});

test("constants become static values, up to the last one", () => {
  const values = cls
    .staticValues()
    .map((item, index) => [cls.staticFields[index].id.name, "value" in item && item.value]);
  assert.deepEqual(Object.fromEntries(values), { BIG: -1n << 40n, C: 0xffff, D: 0, HALF: 0.5, TEXT: "é", YES: true });
});

test("attributes become system annotations", () => {
  assert.deepEqual(simpleNames(cls.annotations()), ["MemberClasses", "NestMembers", "Signature"]);
  assert.deepEqual(simpleNames(cls.methodAnnotations(lines)), ["MethodParameters", "Throws"]);
  assert.deepEqual(cls.parameterAnnotations(lines).map(simpleNames), [["Mark"], []]);
  assert.deepEqual(simpleNames(dex.findClass("LT$Pair;")!.annotations()), [
    "EnclosingClass",
    "InnerClass",
    "NestHost",
    "Record",
  ]);
  assert.deepEqual(simpleNames(dex.findClass("LT$$Lambda$1;")!.annotations()), ["NestHost"]);
  const numbers = { kind: "array", value: [1, -200].map((value) => ({ kind: "int", value })) };
  assert.deepEqual(dex.findClass("LT$Mark;")!.annotations()[0].elements[0].value, {
    kind: "annotation",
    value: { type: "LT$Mark;", elements: [{ name: "value", value: numbers }] },
  });
});

test("lines survive steps forward and back", () => {
  const code = dex.code(lines.codeOffset);
  const all = decodeCode(code).map(({ pc }) => lineAt(code, pc));
  assert.deepEqual(
    all.filter((line, index) => line !== all[index - 1]),
    [8, 9, 310, 9, 311, 312],
  );
});

test("conversion leaves its input alone, repeats exactly, and signs the file", () => {
  const classes = readAll();
  const [first, second] = [convertClasses(classes), convertClasses(classes)];
  assert.deepEqual(first, second);
  const [bytes] = first.dexFiles;
  assert.deepEqual(Buffer.from(bytes.subarray(12, 32)), createHash("sha1").update(bytes.subarray(32)).digest());
});

test("the statistics count both instruction sets", async () => {
  const bytes = (await compile("interface T { static int add(int a, int b) { return a + b; } }"))["T.class"];
  const { classes, methods, stack, register } = convertClasses([readClassFile("T.class", bytes)]).stats;
  assert.deepEqual([classes, methods, stack.instructions, stack.codeBytes], [1, 1, 4, 4]);
  assert.deepEqual([register.instructions, register.codeBytes], [2, 6]);
  assert.ok(stack.poolBytes > 0 && stack.poolBytes < bytes.length && register.poolBytes > 0);
});

test("classes go into a second file when a pool is full", () => {
  const classes = ["A", "B", "C"].map((name) => ({
    ...newClass(Access.Public, name),
    fields: Array.from({ length: 25_000 }, (_, i) => ({
      accessFlags: 0,
      name: `f${i}`,
      descriptor: "I",
      annotations: [],
    })),
  }));
  const dexFiles = convertClasses(classes).dexFiles.map((bytes) => new DexFile("part.dex", bytes));
  assert.deepEqual(
    dexFiles.map((part) => part.poolSize("field")),
    [50_000, 25_000],
  );
  assert.equal(dexFiles[1].findClass("LC;")!.instanceFields.length, 25_000);
});

const CUSTOM_SITE: DynamicSite = {
  name: "custom",
  descriptor: "()V",
  bootstrap: {
    kind: ReferenceKind.InvokeStatic,
    member: { owner: "T", name: "link", descriptor: "()V", ownerIsInterface: false },
  },
  arguments: [
    { kind: "long", value: 5n },
    { kind: "class", value: "[I" },
    { kind: "method-type", value: "(I)V" },
  ],
};
const customCall = (): ClassFile =>
  classWith("()V", new CodeBuilder().op(Op.Invokedynamic, { site: CUSTOM_SITE }).return("V"));

test("an unknown bootstrap method stays a call site", () => {
  const custom = dexOf([customCall()]);
  assert.deepEqual(opcodesOf(custom, "run"), ["invoke-custom", "return-void"]);
  assert.deepEqual(dynamicSiteOf(custom, 0), CUSTOM_SITE);
});

test("a dynamic constant is reported as unsupported when it is reached", () => {
  const code = new CodeBuilder().constant({ kind: "dynamic", value: { ...CUSTOM_SITE, descriptor: "I" } }).return("I");
  const converted = dexOf([classWith("()I", code)]);
  const [message, call] = decodeCode(converted.code(converted.classDef(0).methods[0].codeOffset));
  assert.equal(converted.string(message.index), "dynamically computed constants (T.link)");
  assert.equal(converted.method(call.index).name, "unsupported");
});

test("dexdump accepts the output", { skip: spawnSync("dexdump").error !== undefined }, () =>
  withScratchDirectory((directory) => {
    for (const classes of [readAll(), [customCall()]]) {
      writeFileSync(join(directory, "a.dex"), convertClasses(classes).dexFiles[0]);
      const { status, stderr } = spawnSync("dexdump", ["-d", "-a", join(directory, "a.dex")], { encoding: "utf8" });
      assert.equal(status, 0, stderr);
    }
  }),
);

const [loop, routine] = [newLabel(), newLabel()];
for (const [cause, code] of [
  ["takes more from the operand stack", new CodeBuilder().op(Op.Iadd)],
  ["runs off its end", new CodeBuilder().int(1)],
  ["local variable 0 with the wrong type", new CodeBuilder().load("J", 0)],
  ["splits a long", new CodeBuilder().constant({ kind: "long", value: 1n }).op(Op.Pop)],
  ["different depths", new CodeBuilder().place(loop).int(1).branch(Op.Goto, loop)],
  [
    "subroutine calls itself",
    new CodeBuilder().branch(Op.Jsr, routine).return("V").place(routine).branch(Op.Jsr, routine),
  ],
] as const) {
  test(`malformed code is refused: ${cause}`, () => {
    const message = new RegExp(`^T\\.class .* in method run\\(I\\)V, .*${cause}`);
    assert.throws(() => convertClasses([classWith("(I)V", code)]), { code: "class-malformed", message });
  });
}

test("a method too costly to analyse is refused", () => {
  const code = new CodeBuilder().int(0).store("I", 60_000);
  for (let block = 0; block < 5000; block++) code.place(newLabel()).op(Op.Nop);
  assert.throws(() => convertClasses([classWith("()V", code.return("V"))]), { code: "class-too-large" });
});

test("a class may be defined only once", () => {
  assert.throws(() => convertClasses([customCall(), customCall()]), { code: "class-duplicate" });
});
