// A listing for people, in the words of smali and with the pcs of dexdump. It is not meant to be assembled again.

import { Access } from "./access-flags.ts";
import { positionsOf } from "./debug-info.ts";
import type { ClassDef, CodeItem, DexFile } from "./dex-file.ts";
import { type ArrayData, decodeCode, type Instruction, MalformedCodeError } from "./instructions.ts";
import { annotationText, fieldText, handleText, methodText, printable, quoted, valueText } from "./notation.ts";
import type { Annotation, EncodedValue, FieldDef, MethodDef } from "./records.ts";

type FlagNames = readonly (readonly [Access, string])[];

const COMMON_FLAGS: FlagNames = [
  [Access.Public, "public"],
  [Access.Private, "private"],
  [Access.Protected, "protected"],
  [Access.Static, "static"],
  [Access.Final, "final"],
  [Access.Interface, "interface"],
  [Access.Abstract, "abstract"],
  [Access.Synthetic, "synthetic"],
  [Access.Annotation, "annotation"],
  [Access.Enum, "enum"],
];
const FIELD_FLAGS: FlagNames = [
  [Access.Volatile, "volatile"],
  [Access.Transient, "transient"],
];
const METHOD_FLAGS: FlagNames = [
  [Access.Synchronized, "synchronized"],
  [Access.Bridge, "bridge"],
  [Access.Varargs, "varargs"],
  [Access.Native, "native"],
  [Access.Strict, "strictfp"],
  [Access.Constructor, "constructor"],
  [Access.DeclaredSynchronized, "declared-synchronized"],
];

const ELEMENTS_PER_LINE = 8;
/** Lines up with the name of the instruction above. */
const DETAIL_INDENT = " ".repeat(8);

export function disassembleClass(classDef: ClassDef): string {
  const { descriptor, superclass, sourceFile } = classDef;
  const staticValues = classDef.staticValues();
  const header = [
    `.class ${flagsText(classDef.accessFlags, [])}${descriptor}`,
    ...(superclass === undefined ? [] : [`.super ${superclass}`]),
    ...classDef.interfaces.map((type) => `.implements ${type}`),
    ...(sourceFile === undefined ? [] : [`.source ${quoted(sourceFile)}`]),
    ...annotationLines(classDef.annotations()),
  ];
  const fields = [
    ...classDef.staticFields.flatMap((field, i) => fieldLines(classDef, field, staticValues[i])),
    ...classDef.instanceFields.flatMap((field) => fieldLines(classDef, field, undefined)),
  ];
  const sections = [header, fields, ...classDef.methods.map((method) => methodLines(classDef, method))];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(printable).join("\n")}\n`)
    .join("\n");
}

function flagsText(accessFlags: number, ownFlags: FlagNames): string {
  return [...COMMON_FLAGS, ...ownFlags].map(([flag, name]) => ((accessFlags & flag) === 0 ? "" : `${name} `)).join("");
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function annotationLines(annotations: readonly Annotation[], directive = ".annotation"): string[] {
  return annotations.map((annotation) => `${directive} ${annotation.visibility} ${annotationText(annotation)}`);
}

function fieldLines(classDef: ClassDef, field: FieldDef, value: EncodedValue | undefined): string[] {
  const declaration = `.field ${flagsText(field.accessFlags, FIELD_FLAGS)}${field.id.name}:${field.id.type}`;
  return [
    value === undefined ? declaration : `${declaration} = ${valueText(value)}`,
    ...indent(annotationLines(classDef.fieldAnnotations(field))),
  ];
}

function methodLines(classDef: ClassDef, method: MethodDef): string[] {
  const { name, proto } = method.id;
  return [
    `.method ${flagsText(method.accessFlags, METHOD_FLAGS)}${name}${proto.descriptor}`,
    ...indent([
      ...annotationLines(classDef.methodAnnotations(method)),
      ...classDef.parameterAnnotations(method).flatMap((set, i) => annotationLines(set, `.param ${i}`)),
      ...(method.codeOffset === 0 ? [] : codeLines(classDef.dex.code(method.codeOffset))),
    ]),
    ".end method",
  ];
}

function pcText(pc: number): string {
  return pc.toString(16).padStart(4, "0");
}

function codeLines(code: CodeItem): string[] {
  const frame = `.registers ${code.registers}, ins ${code.ins}, outs ${code.outs}`;
  let instructions: Instruction[];
  try {
    instructions = decodeCode(code);
  } catch (error) {
    if (!(error instanceof MalformedCodeError)) throw error;
    return [frame, `# Cannot be decoded at ${pcText(error.pc)}: ${error.fault}`];
  }
  const lineAtPc = new Map(positionsOf(code).map(({ pc, line }) => [pc, line]));
  const body = instructions.flatMap((instruction) => [
    ...(lineAtPc.has(instruction.pc) ? [`.line ${lineAtPc.get(instruction.pc)}`] : []),
    `${pcText(instruction.pc)}: ${disassembleInstruction(code.dex, instructions, instruction)}`,
    ...tableLines(instructions, instruction).map((line) => DETAIL_INDENT + line),
  ]);
  const catches = code.tries().flatMap(({ startPc, endPc, catches }) =>
    catches.map(({ typeIndex, pc }) => {
      const directive = typeIndex < 0 ? ".catchall" : `.catch ${code.dex.type(typeIndex)}`;
      return `${directive} {${pcText(startPc)} .. ${pcText(endPc)}} ${pcText(pc)}`;
    }),
  );
  return [frame, ...body, ...catches];
}

/** One line, without the instruction's pc. `instructions` is the list that its target points into. */
export function disassembleInstruction(
  dex: DexFile,
  instructions: readonly Instruction[],
  instruction: Instruction,
): string {
  const { spec, target, protoIndex } = instruction;
  const operands = registerOperands(instruction);
  if (/[nshbil]$/.test(spec.format)) operands.push(String(literalOf(instruction)));
  if (spec.pool !== undefined) operands.push(poolText(dex, instruction));
  if (protoIndex >= 0) operands.push(dex.proto(protoIndex).descriptor);
  if (target >= 0) operands.push(pcText(instructions[target].pc));
  return operands.length === 0 ? spec.name : `${spec.name} ${operands.join(", ")}`;
}

function registerOperands({ spec, a, b, c, args }: Instruction): string[] {
  if (spec.format[1] === "5") return [`{${args.map((register) => `v${register}`).join(", ")}}`];
  if (spec.format[1] === "r") return [args.length === 0 ? "{}" : `{v${args[0]} .. v${args.at(-1)}}`];
  const registers = spec.name.endsWith("/2addr") ? [a, c] : [a, b, c];
  return registers.filter((register) => register >= 0).map((register) => `v${register}`);
}

function literalOf({ spec, literal, literalHigh }: Instruction): number | bigint {
  return spec.writes === "wide" ? (BigInt(literalHigh) << 32n) | BigInt(literal >>> 0) : literal;
}

function poolText(dex: DexFile, { spec, index }: Instruction): string {
  switch (spec.pool!) {
    case "string":
      return quoted(dex.string(index));
    case "type":
      return dex.type(index);
    case "field":
      return fieldText(dex.field(index));
    case "method":
      return methodText(dex.method(index));
    case "proto":
      return dex.proto(index).descriptor;
    case "method-handle":
      return handleText(dex.methodHandle(index));
    case "call-site":
      return `call_site_${index}(${dex.callSite(index).map(valueText).join(", ")})`;
  }
}

function tableLines(instructions: readonly Instruction[], { cases, arrayData }: Instruction): string[] {
  if (cases !== undefined) return cases.keys.map((key, i) => `${key} -> ${pcText(instructions[cases.targets[i]].pc)}`);
  return arrayData === undefined ? [] : elementLines(arrayData);
}

/** The table does not say what its elements are, so they are shown as bits. */
function elementLines({ width, count, bytes }: ArrayData): string[] {
  const elements = Array.from({ length: count }, (_, i) =>
    bytes
      .subarray(i * width, (i + 1) * width)
      .reduceRight((digits, byte) => digits + byte.toString(16).padStart(2, "0"), "0x"),
  );
  return Array.from({ length: Math.ceil(count / ELEMENTS_PER_LINE) }, (_, line) =>
    elements.slice(line * ELEMENTS_PER_LINE, (line + 1) * ELEMENTS_PER_LINE).join(" "),
  );
}
