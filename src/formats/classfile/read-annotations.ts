import { MAX_VALUE_NESTING } from "../limits.ts";
import type { ClassInput } from "./class-input.ts";
import type { ConstantPool } from "./constant-pool.ts";
import { doubleFromBits, floatFromBits } from "./float-bits.ts";
import type { Annotation, Constant, ElementValue } from "./model.ts";

export function readAnnotations(input: ClassInput, pool: ConstantPool, visible: boolean): Annotation[] {
  return input.list(() => readAnnotation(input, pool, visible, 0));
}

function readAnnotation(input: ClassInput, pool: ConstantPool, visible: boolean, depth: number): Annotation {
  const type = pool.descriptor(input.u2(), "field");
  const elements = input.list(() => ({ name: pool.utf8(input.u2()), value: readElementValue(input, pool, depth + 1) }));
  return { type, visible, elements };
}

export function readElementValue(input: ClassInput, pool: ConstantPool, depth = 0): ElementValue {
  if (depth > MAX_VALUE_NESTING) input.fail(`annotations nest more than ${MAX_VALUE_NESTING} deep`);
  const tag = String.fromCharCode(input.u1());
  switch (tag) {
    case "s":
      return { kind: "string", value: pool.utf8(input.u2()) };
    case "c": {
      const index = input.u2();
      return { kind: "type", value: pool.utf8(index) === "V" ? "V" : pool.descriptor(index, "field") };
    }
    case "e":
      return { kind: "enum", type: pool.descriptor(input.u2(), "field"), name: pool.utf8(input.u2()) };
    case "@":
      return { kind: "annotation", value: readAnnotation(input, pool, true, depth) };
    case "[":
      return { kind: "array", value: input.list(() => readElementValue(input, pool, depth + 1)) };
    default:
      return primitiveValue(tag, pool.constant(input.u2())) ?? input.fail("an annotation's value has the wrong type");
  }
}

/** A numeric constant as a value of the primitive type `type`, or undefined if it cannot be one. */
export function primitiveValue(type: string, constant: Constant): ElementValue | undefined {
  if (constant.kind === "long" && type === "J") return constant;
  if (constant.kind === "float" && type === "F") return { kind: "float", value: floatFromBits(constant.bits) };
  if (constant.kind === "double" && type === "D") return { kind: "double", value: doubleFromBits(constant.bits) };
  if (constant.kind !== "int") return undefined;
  switch (type) {
    case "Z":
      return { kind: "boolean", value: (constant.value & 1) !== 0 };
    case "B":
      return { kind: "byte", value: (constant.value << 24) >> 24 };
    case "S":
      return { kind: "short", value: (constant.value << 16) >> 16 };
    case "C":
      return { kind: "char", value: constant.value & 0xffff };
    default:
      return type === "I" ? constant : undefined;
  }
}
