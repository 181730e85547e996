import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Access } from "../../../src/formats/dex/access-flags.ts";
import { lineAt } from "../../../src/formats/dex/debug-info.ts";
import { DexFile, openDexFiles } from "../../../src/formats/dex/dex-file.ts";
import { disassembleClass } from "../../../src/formats/dex/disassemble.ts";
import type { EncodedValue } from "../../../src/formats/dex/records.ts";
import { InputError } from "../../../src/formats/errors.ts";
import { analyseMethod } from "../../../src/linker/flow/method-code.ts";
import { verifyMethod } from "../../../src/linker/verifier/verify-method.ts";
import { containerOf, note, resealed, sampleClass } from "./sample.ts";
import { dexBytes, fieldId, openTiny, tinyClass, tinyMethod } from "./tiny-dex.ts";

const SEED = 35;

function withMagic(magic: string): Uint8Array {
  const bytes = dexBytes(sampleClass());
  bytes.set(new TextEncoder().encode(magic));
  return bytes;
}

function roundTrip(value: EncodedValue): EncodedValue {
  const classDef = openTiny(tinyClass("LA;", { annotations: [note(value)] })).classDef(0);
  return classDef.annotations()[0].elements[0].value;
}

test("a class is read with its members, initial values and annotations", () => {
  const classDef = openTiny(sampleClass()).findClass("LSample;")!;
  const [pick, run] = classDef.methods;
  assert.deepEqual(classDef.interfaces, ["Ljava/lang/Runnable;"]);
  assert.equal(classDef.sourceFile, "Sample.java");
  assert.deepEqual(classDef.instanceFields[0].id, fieldId("LSample;->count:I"));
  assert.deepEqual(classDef.staticValues(), [{ kind: "long", value: -129n }]);
  assert.deepEqual([pick.id.proto.shorty, run.id.name, run.codeOffset], ["LI", "run", 0]);
  assert.deepEqual(classDef.fieldAnnotations(classDef.staticFields[0]), []);
  assert.deepEqual(classDef.fieldAnnotations(classDef.instanceFields[0]), [note({ kind: "string", value: "é" })]);
  assert.deepEqual(classDef.methodAnnotations(pick), []);
  assert.deepEqual(classDef.methodAnnotations(run), [note({ kind: "boolean", value: true })]);
  assert.deepEqual(classDef.parameterAnnotations(pick), [[note({ kind: "int", value: 2 })]]);
});

test("a pc has the line of the last position at or before it", () => {
  const dex = openTiny(sampleClass());
  const code = dex.code(dex.classDef(0).methods[0].codeOffset);
  const lines = [0, 2, 3, 8].map((pc) => lineAt(code, pc));
  assert.deepEqual(lines, [1, 1, 2, 3]);
});

test("findClass finds the classes that are defined, and not those only named", () => {
  const names = ["La;", "La$b;", "La/b;", "LZ;", "Lé;", "L\u{1f600};", "L\uffe0;"];
  const dex = openTiny(...names.map((name) => tinyClass(name)));
  for (const name of names) assert.equal(dex.findClass(name)?.descriptor, name);
  for (const name of ["Ljava/lang/Object;", "Lb;", ""]) assert.equal(dex.findClass(name), undefined);
});

test("findMethod tells overloads apart, among direct and virtual methods", () => {
  const signatures = [
    "static LA;->z()V",
    "LA;-><init>()V",
    "static LA;->f(J)V",
    "LA;->f()V",
    "LA;->f(I)V",
    "LA;->a()V",
  ];
  const methods = signatures.map((signature) => tinyMethod(signature, 2, "return-void"));
  const classDef = openTiny(tinyClass("LA;", { methods })).classDef(0);
  for (const { id } of methods)
    assert.deepEqual(classDef.methods[classDef.findMethod(id.name, id.proto.descriptor)].id, id);
  assert.equal(classDef.methods[classDef.findMethod("a")].id.name, "a");
  assert.deepEqual(
    [classDef.findMethod("f", "(F)V"), classDef.findMethod("g"), classDef.findMethod("zz")],
    [-1, -1, -1],
  );
});

test("every string survives, with NULs, lone surrogates and great length", () => {
  const units = fc.array(fc.oneof(fc.nat(0x80), fc.nat(0xffff))).map((codes) => String.fromCharCode(...codes));
  const survives = (value: string) => assert.deepEqual(roundTrip({ kind: "string", value }), { kind: "string", value });
  const examples = ["\0", "\ud800", "x".repeat(200_000), "é".repeat(200_000)].map((text): [string] => [text]);
  fc.assert(fc.property(units, survives), { seed: SEED, examples });
});

test("every number survives its shortest encoding", () => {
  const plain = { noNullPrototype: true };
  const numbers = fc.oneof(
    fc.record({ kind: fc.constant("byte" as const), value: fc.integer({ min: -128, max: 127 }) }, plain),
    fc.record({ kind: fc.constant("short" as const), value: fc.integer({ min: -32768, max: 32767 }) }, plain),
    fc.record({ kind: fc.constant("char" as const), value: fc.nat(0xffff) }, plain),
    fc.record({ kind: fc.constant("int" as const), value: fc.integer() }, plain),
    fc.record({ kind: fc.constant("long" as const), value: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n) }, plain),
    fc.record({ kind: fc.constant("float" as const), value: fc.float() }, plain),
    fc.record({ kind: fc.constant("double" as const), value: fc.double() }, plain),
  );
  const survives = (value: EncodedValue) => assert.deepEqual(roundTrip(value), value);
  fc.assert(fc.property(numbers, survives), { seed: SEED, numRuns: 300 });
});

test("a version 041 container opens as each of its files", () => {
  const whole = containerOf(dexBytes(tinyClass("LSecond;")));
  const found = openDexFiles("both.dex", whole).map((dex) => dex.findClass("LSecond;")?.descriptor);
  assert.deepEqual(found, [undefined, "LSecond;"]);
});

const REFUSED_FILES: [what: string, bytes: () => Uint8Array, code: string][] = [
  ["an empty file", () => new Uint8Array(0), "dex-magic"],
  ["text", () => new TextEncoder().encode("class Main {}"), "dex-magic"],
  ["compact dex", () => withMagic("cdex001"), "dex-optimised"],
  ["a later version", () => withMagic("dex\n042"), "dex-version"],
  ["a changed byte", () => dexBytes(sampleClass()).fill(1, -1), "dex-checksum"],
  ["a table past the end", () => resealed(dexBytes(sampleClass()).fill(0xff, 0x38, 0x3c)), "dex-corrupt"],
];
for (const [what, bytes, code] of REFUSED_FILES) {
  test(`${what} is refused by name`, () => {
    assert.throws(() => new DexFile("bad.dex", bytes()), { name: "InputError", code, message: /^bad\.dex / });
  });
}

test("a file cut short anywhere is refused as truncated", () => {
  const bytes = dexBytes(sampleClass());
  for (let length = 4; length < bytes.length; length++) {
    assert.throws(() => new DexFile("cut.dex", bytes.subarray(0, length)), { code: "dex-truncated" });
  }
});

test("an initial value must have its field's type", () => {
  const initialValue = { kind: "int", value: 64 } as const;
  const field = { id: fieldId("LA;->a:[I"), accessFlags: Access.Static, annotations: [], initialValue };
  const classDef = openTiny(tinyClass("LA;", { fields: [field] })).classDef(0);
  assert.throws(() => classDef.staticValues(), /field a of type \[I an initial value of kind int/);
});

test("a class cannot define another's method", () => {
  const classDef = openTiny(tinyClass("LA;", { methods: [tinyMethod("LB;->f()V", 1, "return-void")] })).classDef(0);
  assert.throws(() => classDef.methods, /class LA; defines a member of LB;/);
});

test("values nested past the limit are refused", () => {
  let value: EncodedValue = { kind: "null" };
  for (let depth = 0; depth < 100; depth++) value = { kind: "array", value: [value] };
  assert.throws(() => roundTrip(value), /nested more than 64 deep/);
});

test("damage under a good checksum gives a result or an InputError, and nothing else", () => {
  const original = dexBytes(sampleClass());
  const outcomes = { read: 0, refused: 0 };
  function useEverything(dex: DexFile): void {
    for (let i = 0; i < dex.classCount; i++) {
      const classDef = dex.classDef(i);
      for (const method of classDef.methods.filter(({ codeOffset }) => codeOffset !== 0)) {
        const { error, guards } = verifyMethod(classDef, method, { lookUp: () => undefined });
        if (error !== undefined) continue;
        const code = analyseMethod(dex, method, guards);
        for (const index of code.instructions.keys()) {
          assert.ok(
            [...code.referencesAt(index), ...code.liveAt(index)].every((register) => register < code.registers),
          );
        }
      }
      disassembleClass(classDef);
    }
  }
  for (let at = 12; at < original.length; at++) {
    for (const byte of [0, 0x7f, 0xff, original[at] + 1]) {
      try {
        useEverything(new DexFile("damaged.dex", resealed(original.with(at, byte))));
        outcomes.read++;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        outcomes.refused++;
      }
    }
  }
  assert.ok(outcomes.read > 100 && outcomes.refused > 100);
});
