import { doubleBits, floatBits } from "../classfile/float-bits.ts";
import { type EncodedAnnotation, type EncodedValue, ValueTag } from "../dex/records.ts";
import type { ByteWriter } from "./byte-writer.ts";
import type { Pools } from "./pools.ts";

const SIZE_SHIFT = 5;

function writeBytes(out: ByteWriter, tag: ValueTag, bits: bigint, count: number): void {
  out.u1(tag | ((count - 1) << SIZE_SHIFT));
  for (let index = 0; index < count; index++) out.u1(Number((bits >> BigInt(8 * index)) & 0xffn));
}

function writeSigned(out: ByteWriter, tag: ValueTag, value: bigint): void {
  let count = 1;
  while (BigInt.asIntN(8 * count, value) !== value) count++;
  writeBytes(out, tag, value, count);
}

function writeUnsigned(out: ByteWriter, tag: ValueTag, value: number): void {
  const count = Math.max(1, 4 - (Math.clz32(value) >> 3));
  out.u1(tag | ((count - 1) << SIZE_SHIFT));
  for (let index = 0; index < count; index++) out.u1(value >>> (8 * index));
}

/** Floating-point values drop their low zero bytes. */
function writeFloating(out: ByteWriter, tag: ValueTag, bits: bigint, size: number): void {
  let dropped = 0;
  while (dropped < size - 1 && ((bits >> BigInt(8 * dropped)) & 0xffn) === 0n) dropped++;
  writeBytes(out, tag, bits >> BigInt(8 * dropped), size - dropped);
}

const SIGNED_TAGS = { byte: ValueTag.Byte, short: ValueTag.Short, int: ValueTag.Int, long: ValueTag.Long } as const;

function writeValue(out: ByteWriter, pools: Pools, item: EncodedValue): void {
  switch (item.kind) {
    case "byte":
    case "short":
    case "int":
    case "long":
      writeSigned(out, SIGNED_TAGS[item.kind], BigInt(item.value));
      break;
    case "char":
      writeUnsigned(out, ValueTag.Char, item.value);
      break;
    case "float":
      writeFloating(out, ValueTag.Float, BigInt(floatBits(item.value)), 4);
      break;
    case "double":
      writeFloating(out, ValueTag.Double, doubleBits(item.value), 8);
      break;
    case "boolean":
      out.u1(ValueTag.Boolean | (Number(item.value) << SIZE_SHIFT));
      break;
    case "null":
      out.u1(ValueTag.Null);
      break;
    case "string":
      writeUnsigned(out, ValueTag.String, pools.string(item.value).index);
      break;
    case "type":
      writeUnsigned(out, ValueTag.Type, pools.type(item.value).index);
      break;
    case "field":
    case "enum":
      writeUnsigned(out, item.kind === "enum" ? ValueTag.Enum : ValueTag.Field, pools.field(item.value).index);
      break;
    case "method":
      writeUnsigned(out, ValueTag.Method, pools.method(item.value).index);
      break;
    case "method-type":
      writeUnsigned(out, ValueTag.MethodType, pools.proto(item.value).index);
      break;
    case "method-handle":
      writeUnsigned(out, ValueTag.MethodHandle, pools.methodHandle(item.value).index);
      break;
    case "array":
      out.u1(ValueTag.Array);
      writeArray(out, pools, item.value);
      break;
    case "annotation":
      out.u1(ValueTag.Annotation);
      writeAnnotation(out, pools, item.value);
      break;
  }
}

export function writeArray(out: ByteWriter, pools: Pools, items: readonly EncodedValue[]): void {
  out.uleb(items.length);
  for (const item of items) writeValue(out, pools, item);
}

export function writeAnnotation(out: ByteWriter, pools: Pools, annotation: EncodedAnnotation): void {
  const elements = annotation.elements.toSorted((left, right) => compareText(left.name, right.name));
  out.uleb(pools.type(annotation.type).index);
  out.uleb(elements.length);
  for (const { name, value } of elements) {
    out.uleb(pools.string(name).index);
    writeValue(out, pools, value);
  }
}

/** The order of a file's strings, and so of its types. */
export const compareText = (left: string, right: string): number => (left < right ? -1 : Number(left > right));

export interface Indexed<T> {
  readonly index: number;
  readonly item: T;
}

/** The format wants most lists in the order of a pool index. */
export function sortedByIndex<T>(items: readonly T[], indexOf: (item: T) => number): Indexed<T>[] {
  return items.map((item) => ({ index: indexOf(item), item })).sort((left, right) => left.index - right.index);
}

/** What a static field of this type holds when it has no initial value. */
export function defaultValue(type: string): EncodedValue {
  if (type === "Z") return { kind: "boolean", value: false };
  if (type === "J") return { kind: "long", value: 0n };
  const kind = ({ B: "byte", S: "short", C: "char", I: "int", F: "float", D: "double" } as const)[type];
  return kind === undefined ? { kind: "null" } : { kind, value: 0 };
}
