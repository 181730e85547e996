// Builds small dex files from a few lines of assembly.
import { protoOf, slotsOf } from "../../../src/formats/classfile/descriptors.ts";
import { Access } from "../../../src/formats/dex/access-flags.ts";
import { type ClassDef, DexFile } from "../../../src/formats/dex/dex-file.ts";
import { OPCODES, type OpcodeName, type Pool } from "../../../src/formats/dex/opcodes.ts";
import type { FieldId, MethodDef, MethodId } from "../../../src/formats/dex/records.ts";
import { assemble } from "../../../src/formats/dex-writer/assembler.ts";
import { AssemblyBlock, AssemblyInstruction } from "../../../src/formats/dex-writer/assembly.ts";
import { DexWriter } from "../../../src/formats/dex-writer/dex-writer.ts";
import type { OutputClass, OutputCode, OutputMethod, PoolReference } from "../../../src/formats/dex-writer/model.ts";

export const OBJECT = "Ljava/lang/Object;";

/** From "LOwner;->name(I)V". */
export function methodId(text: string): MethodId {
  const [, owner, name, descriptor] = /^(.*)->(.*)(\(.*)$/.exec(text)!;
  return { owner, name, proto: protoOf(descriptor) };
}

/** From "LOwner;->name:I". */
export function fieldId(text: string): FieldId {
  const [owner, name, type] = text.split(/->|:/);
  return { owner, name, type };
}

function poolReference(pool: Pool, text: string): PoolReference {
  if (pool === "method") return { pool, value: methodId(text) };
  if (pool === "field") return { pool, value: fieldId(text) };
  if (pool === "proto") return { pool, value: protoOf(text) };
  return { pool: pool as "string" | "type", value: text };
}

/**
 * A line is a `:label`, or an opcode and its operands with spaces between them. A switch takes `key:label` pairs,
 * and fill-array-data a width and the elements. A line may end in `catch TYPE:label...`, with `*` for any type.
 */
function assembleText(source: string, registers: number, ins: number): OutputCode {
  const layout = [new AssemblyBlock()];
  const labels = new Map<string, AssemblyBlock>();
  const block = (label: string) => labels.get(label) ?? labels.set(label, new AssemblyBlock()).get(label)!;
  const labelled = (word: string) => [word.split(":")[0], block(`:${word.split(":")[1]}`)] as const;

  for (const [number, line] of source
    .trim()
    .split(/\s*[\n|]\s*/)
    .entries()) {
    if (line.startsWith(":")) {
      layout.push(block(line));
      continue;
    }
    const [[name, ...words], catches] = line.split(" catch ").map((part) => part.split(" "));
    const spec = OPCODES[name as OpcodeName];
    const operands = words.filter((word) => /^v\d+$/.test(word)).map((word) => Number(word.slice(1)));
    const rest = words.slice(operands.length);
    const takesList = spec.format === "35c" || spec.format === "45cc";
    const instruction = takesList ? new AssemblyInstruction(spec) : new AssemblyInstruction(spec, ...operands);
    if (takesList) instruction.args = operands;
    if (spec.format === "45cc") instruction.protoReference = poolReference("proto", rest[1]);

    if (spec.pool !== undefined) instruction.reference = poolReference(spec.pool, rest[0]);
    else if (spec.flow === "switch")
      instruction.cases = rest.map(labelled).map(([key, target]) => ({ key: Number(key), target }));
    else if (name === "fill-array-data")
      instruction.arrayData = { width: Number(rest[0]), elements: rest.slice(1).map(Number) };
    else if (rest[0]?.startsWith(":")) instruction.target = block(rest[0]);
    else if (rest.length > 0) instruction.literal = name === "const-wide" ? BigInt(rest[0]) : Number(rest[0]);
    instruction.catches = catches
      ?.map(labelled)
      .map(([type, block]) => ({ type: type === "*" ? undefined : type, block }));
    instruction.line = number + 1;
    layout.at(-1)!.instructions.push(instruction);
  }
  return assemble(layout, { registers, ins });
}

/** `signature` is "LOwner;->name(I)V", after "static " if need be. The body is assembly, or raw code units. */
export function tinyMethod(signature: string, registers: number, body: string | number[]): OutputMethod {
  const isStatic = signature.startsWith("static ");
  const id = methodId(signature.replace("static ", ""));
  const ins = id.proto.parameters.reduce((sum, type) => sum + slotsOf(type), isStatic ? 0 : 1);
  const code =
    typeof body === "string"
      ? assembleText(body, registers, ins)
      : { ...assembleText("return-void", registers, ins), units: Uint16Array.from(body), lines: [] };
  const accessFlags = Access.Public | (isStatic ? Access.Static : 0) | (id.name[0] === "<" ? Access.Constructor : 0);
  return { id, accessFlags, annotations: [], parameterAnnotations: [], code };
}

export function tinyClass(descriptor: string, parts: Partial<OutputClass> = {}): OutputClass {
  const empty = { interfaces: [], sourceFile: undefined, annotations: [], fields: [], methods: [] };
  return { descriptor, accessFlags: Access.Public, superclass: OBJECT, ...empty, ...parts };
}

export function dexBytes(...classes: OutputClass[]): Uint8Array {
  const writer = new DexWriter();
  writer.tryAdd(classes);
  return writer.finish().bytes;
}

export function openTiny(...classes: OutputClass[]): DexFile {
  return new DexFile("tiny.dex", dexBytes(...classes));
}

/** Writes a file with this one method, and reads it back. */
export function readBack(output: OutputMethod): { dex: DexFile; classDef: ClassDef; method: MethodDef } {
  const dex = openTiny(tinyClass(output.id.owner, { methods: [output] }));
  return { dex, classDef: dex.classDef(0), method: dex.classDef(0).methods[0] };
}
