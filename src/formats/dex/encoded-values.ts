import { MAX_VALUE_NESTING } from "../limits.ts";
import { type Cursor, u32At } from "./cursor.ts";
import type { DexFile } from "./dex-file.ts";
import { type EncodedAnnotation, type EncodedValue, ValueTag } from "./records.ts";

const scratchBytes = new Uint8Array(8);
const scratch = new DataView(scratchBytes.buffer);

type Extension = "sign" | "zero" | "right";

/** Widens a value stored in `length` bytes to `width` bytes in `scratch`. Floats drop their low bytes, integers their high. */
function widen(cursor: Cursor, length: number, width: number, extension: Extension): DataView {
  if (length > width) cursor.fail(`a ${width}-byte value is stored in ${length} bytes`);
  const first = extension === "right" ? width - length : 0;
  scratchBytes.fill(0);
  for (let i = 0; i < length; i++) scratchBytes[first + i] = cursor.u8();
  if (extension === "sign" && scratchBytes[length - 1] >= 0x80) scratchBytes.fill(0xff, length);
  return scratch;
}

function readIndex(cursor: Cursor, length: number): number {
  widen(cursor, length, 4, "zero");
  return u32At(scratchBytes, 0);
}

function readValue(dex: DexFile, cursor: Cursor, depth: number): EncodedValue {
  if (depth > MAX_VALUE_NESTING) cursor.fail(`values are nested more than ${MAX_VALUE_NESTING} deep`);
  const first = cursor.u8();
  const argument = first >> 5;
  const length = argument + 1;
  switch (first & 0x1f) {
    case ValueTag.Byte:
      return { kind: "byte", value: widen(cursor, length, 1, "sign").getInt8(0) };
    case ValueTag.Short:
      return { kind: "short", value: widen(cursor, length, 2, "sign").getInt16(0, true) };
    case ValueTag.Char:
      return { kind: "char", value: widen(cursor, length, 2, "zero").getUint16(0, true) };
    case ValueTag.Int:
      return { kind: "int", value: widen(cursor, length, 4, "sign").getInt32(0, true) };
    case ValueTag.Long:
      return { kind: "long", value: widen(cursor, length, 8, "sign").getBigInt64(0, true) };
    case ValueTag.Float:
      return { kind: "float", value: widen(cursor, length, 4, "right").getFloat32(0, true) };
    case ValueTag.Double:
      return { kind: "double", value: widen(cursor, length, 8, "right").getFloat64(0, true) };
    case ValueTag.MethodType:
      return { kind: "method-type", value: dex.proto(readIndex(cursor, length)) };
    case ValueTag.MethodHandle:
      return { kind: "method-handle", value: dex.methodHandle(readIndex(cursor, length)) };
    case ValueTag.String:
      return { kind: "string", value: dex.string(readIndex(cursor, length)) };
    case ValueTag.Type:
      return { kind: "type", value: dex.type(readIndex(cursor, length)) };
    case ValueTag.Field:
      return { kind: "field", value: dex.field(readIndex(cursor, length)) };
    case ValueTag.Enum:
      return { kind: "enum", value: dex.field(readIndex(cursor, length)) };
    case ValueTag.Method:
      return { kind: "method", value: dex.method(readIndex(cursor, length)) };
    case ValueTag.Array:
      return { kind: "array", value: readEncodedArray(dex, cursor, depth + 1) };
    case ValueTag.Annotation:
      return { kind: "annotation", value: readEncodedAnnotation(dex, cursor, depth + 1) };
    case ValueTag.Null:
      return { kind: "null" };
    case ValueTag.Boolean:
      return { kind: "boolean", value: argument !== 0 };
    default:
      return cursor.fail(`a value has the unknown type 0x${(first & 0x1f).toString(16)}`);
  }
}

export function readEncodedArray(dex: DexFile, cursor: Cursor, depth = 0): EncodedValue[] {
  const values: EncodedValue[] = [];
  for (let left = cursor.bounded(cursor.uleb(), 1); left > 0; left--) values.push(readValue(dex, cursor, depth));
  return values;
}

export function readEncodedAnnotation(dex: DexFile, cursor: Cursor, depth = 0): EncodedAnnotation {
  const annotation: EncodedAnnotation = { type: dex.type(cursor.uleb()), elements: [] };
  for (let left = cursor.bounded(cursor.uleb(), 2); left > 0; left--) {
    annotation.elements.push({ name: dex.string(cursor.uleb()), value: readValue(dex, cursor, depth) });
  }
  return annotation;
}
