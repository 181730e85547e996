// Carries local variables into dex debug info, for a debugger. Every pass already hands on an instruction's line, so
// each instruction gets its own position for a line, and the finished code's lines then tell where it all went.
import { isFieldDescriptor } from "../formats/classfile/descriptors.ts";
import { Op } from "../formats/classfile/jvm-opcodes.ts";
import { type ClassFile, type Code, instruction, type LocalVariable } from "../formats/classfile/model.ts";
import { decodeModifiedUtf8 } from "../formats/dex/modified-utf8.ts";
import type { OutputCode, OutputVariable } from "../formats/dex-writer/model.ts";
import type { FrameLayout } from "./code/frame-layout.ts";
import { kindOfType, Space, virtualRegister } from "./code/registers.ts";
import { typeOfDescriptor } from "./code/stack-effects.ts";

/** Makes the class's conversion keep its variables and its source map. Changes its argument. */
export function keepVariables(cls: ClassFile): ClassFile {
  cls.sourceMap = cls.debugExtension && decodeModifiedUtf8(cls.debugExtension);
  for (const method of cls.methods) {
    const { code } = method;
    if (code?.readVariables === undefined) continue;
    const instructions = code.instructions.map((each, index) =>
      each.op === Op.Label ? each : instruction(each.op, { ...each, line: index + 1 }),
    );
    method.code = { instructions, handlers: code.handlers, original: code };
  }
  return cls;
}

/** Gives code that was converted after `keepVariables` its true lines, and its variables. */
export function withVariables(code: OutputCode, original: Code, layout: FrameLayout): OutputCode {
  const spans: Span[] = [];
  const lines: number[] = [];
  for (let at = 0; at < code.lines.length; at += 2) {
    const [start, index] = [code.lines[at], code.lines[at + 1] - 1];
    spans.push({ start, end: code.lines[at + 2] ?? code.units.length, index });
    const { line } = original.instructions[index];
    if (line !== 0 && line !== lines.at(-1)) lines.push(start, line);
  }
  const variables = original.readVariables!()
    .filter(({ name, type }) => name !== "this" && isFieldDescriptor(type))
    .flatMap((variable) => rangesOf(variable, spans, layout));
  return { ...code, lines, variables };
}

/** The register code between two addresses comes from the stack instruction at `index`. */
interface Span {
  readonly start: number;
  readonly end: number;
  readonly index: number;
}

function rangesOf(variable: LocalVariable, spans: readonly Span[], layout: FrameLayout): OutputVariable[] {
  const { name, type, slot } = variable;
  const register = layout.placeOf(virtualRegister(Space.Local, slot, kindOfType(typeOfDescriptor(type))));
  // No reachable code stores to it.
  if (register >= layout.registers) return [];
  const ranges: OutputVariable[] = [];
  const add = (register: number, start: number, end: number): void => {
    const last = ranges.at(-1);
    if (last?.end === start && last.register === register) last.end = end;
    else if (start < end) ranges.push({ name, type, register, start, end });
  };
  // A prologue, which has no line, may copy a parameter to a lower register.
  if (slot < layout.ins && variable.start === 0) add(layout.firstParameter + slot, 0, spans[0]?.start ?? 0);
  for (const { start, end, index } of spans)
    if (index >= variable.start && index < variable.end) add(register, start, end);
  return ranges;
}
