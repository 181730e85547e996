// The rules for instructions that read and write fields and array elements.

import type { Instruction } from "../../formats/dex/instructions.ts";
import type { OperandType } from "../../formats/dex/opcodes.ts";
import type { FieldId } from "../../formats/dex/records.ts";
import type { Frame } from "./frame.ts";
import { isArray } from "./hierarchy.ts";
import { THIS, Type } from "./register-types.ts";

/** The first letters of the descriptors that each variant of get and put handles. */
const LETTERS: Partial<Record<OperandType, string>> = {
  narrow: "IF",
  wide: "JD",
  object: "L[",
  boolean: "Z",
  byte: "B",
  char: "C",
  short: "S",
};

const ELEMENT_BYTES: Partial<Record<string, number>> = { Z: 1, B: 1, C: 2, S: 2, I: 4, F: 4, J: 8, D: 8 };

/** The register types that an operand of a primitive type accepts, or produces. */
export function numberType(operand: OperandType): Type {
  switch (operand) {
    case "narrow":
      return Type.Narrow;
    case "float":
      return Type.Float;
    case "wide":
      return Type.Wide;
    case "long":
      return Type.Long;
    case "double":
      return Type.Double;
    default:
      return Type.Int;
  }
}

/** Whether an instruction of this variant, such as iget-wide or move-result-object, can move such a value. */
export function variantHandles(variant: OperandType, descriptor: string): boolean {
  return LETTERS[variant]!.includes(descriptor[0]);
}

function variantOf({ spec }: Instruction): OperandType {
  return spec.writes ?? spec.reads[0];
}

export function checkFieldAccess(frame: Frame, instruction: Instruction, field: FieldId): void {
  const { a, b, spec } = instruction;
  if (!variantHandles(variantOf(instruction), field.type)) {
    frame.fail(`${spec.name} is used on the field ${field.name} of type ${field.type}`);
  }
  if (b >= 0) {
    // A constructor may use its own class's fields before it calls the superclass's.
    const holder = frame.referenceIn(b);
    if (holder?.allocation !== THIS || holder.descriptors[0] !== field.owner) frame.readAs(b, field.owner);
  }
  if (spec.writes === undefined) frame.readAs(a, field.type);
  else frame.write(a, frame.types.of(field.type));
}

/** The types that the array's elements may have: one primitive, several references, or none if the array is null. */
export function readArray(frame: Frame, register: number): string[] {
  const arrays = frame.readObject(register);
  const elements = arrays.map((array) => array.slice(1));
  const isUniform = elements.length === 1 || elements.every((element) => element.length > 1);
  if (!isUniform || !arrays.every(isArray)) frame.mismatch(register, "an array");
  return elements;
}

export function checkElementAccess(frame: Frame, instruction: Instruction): void {
  const { a, b, c, spec } = instruction;
  const variant = variantOf(instruction);
  const elements = readArray(frame, b);
  frame.readNumber(c, Type.Int);
  if (elements.length > 0 && !variantHandles(variant, elements[0])) frame.mismatch(b, `an array for ${spec.name}`);

  if (variant === "object") {
    // A store's class is checked when it runs.
    if (spec.writes === undefined) frame.readObject(a);
    else frame.write(a, frame.types.anyOf(elements, frame.referenceIn(b)?.isWidened));
    return;
  }
  const type = elements.length > 0 ? frame.types.of(elements[0]) : numberType(variant);
  if (spec.writes === undefined) frame.readNumber(a, type);
  else frame.write(a, type);
}

export function checkFill(frame: Frame, { a, arrayData }: Instruction): void {
  const [element] = readArray(frame, a);
  const { width } = arrayData!;
  if (element !== undefined && ELEMENT_BYTES[element] !== width) frame.mismatch(a, `an array of ${width}-byte numbers`);
}

export function checkFilledArray(frame: Frame, { args }: Instruction, arrayType: string): void {
  const element = arrayType.slice(1);
  if (!isArray(arrayType) || ELEMENT_BYTES[element] === 8) frame.fail(`filled-new-array cannot make a ${arrayType}`);
  for (const register of args) frame.readAs(register, element);
}
