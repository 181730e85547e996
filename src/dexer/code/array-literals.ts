import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Instruction } from "../../formats/classfile/model.ts";
import type { AssemblyInstruction } from "../../formats/dex-writer/assembly.ts";
import { literalOf } from "./operations.ts";

/** `dup`, the index, the element, and the store. */
export const INSTRUCTIONS_PER_ELEMENT = 4;

const ELEMENTS: Readonly<Record<string, { width: number; store: Op; kind: string }>> = {
  "[Z": { width: 1, store: Op.Bastore, kind: "int" },
  "[B": { width: 1, store: Op.Bastore, kind: "int" },
  "[C": { width: 2, store: Op.Castore, kind: "int" },
  "[S": { width: 2, store: Op.Sastore, kind: "int" },
  "[I": { width: 4, store: Op.Iastore, kind: "int" },
  "[F": { width: 4, store: Op.Fastore, kind: "float" },
  "[J": { width: 8, store: Op.Lastore, kind: "long" },
  "[D": { width: 8, store: Op.Dastore, kind: "double" },
};

/** The constants stored, in order, into the first elements of the array that `instructions[index]` creates. */
export function arrayLiteralAt(
  instructions: readonly Instruction[],
  index: number,
  end: number,
  length: number,
): AssemblyInstruction["arrayData"] {
  const type = instructions[index].type!;
  const element = ELEMENTS[type];
  if (element === undefined) return undefined;
  const elements: (number | bigint)[] = [];
  for (let at = index + 1; at + INSTRUCTIONS_PER_ELEMENT <= end; at += INSTRUCTIONS_PER_ELEMENT) {
    const position = instructions[at + 1].constant;
    const value = instructions[at + 2].constant;
    if (instructions[at].op !== Op.Dup || instructions[at + 3].op !== element.store) break;
    if (position?.kind !== "int" || position.value !== elements.length || position.value >= length) break;
    if (value?.kind !== element.kind) break;
    elements.push(type === "[Z" ? Number(literalOf(value)) & 1 : literalOf(value)!);
  }
  return elements.length > 1 ? { width: element.width, elements } : undefined;
}
