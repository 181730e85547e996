// An hprof file gives an object's values, not its size. These are the sizes that each kind of VM charges.

import { DALVIK_ARRAY_DATA_OFFSET, dalvikCharge } from "../../android/dalvik-layout.ts";
import { bytesOfType, type FieldRecord } from "../../formats/hprof/tags.ts";
import { arrayBytes, stringBytes } from "../../heap/shape.ts";
import { chargeFor } from "../../heap/spaces/large-object-space.ts";

export type DumpRuntime = "art" | "dalvik" | "jvm";

/** Every answer is a multiple of 8. */
export interface SizeModel {
  readonly referenceBytes: number;
  /** `declaredBytes` is the class record's figure. */
  instance(declaredBytes: number, fields: readonly FieldRecord[]): number;
  array(elementBytes: number, length: number, isPrimitive: boolean): number;
  /** A Class object, as far as a dump tells: its methods and tables are not in it. */
  classObject(statics: readonly FieldRecord[]): number;
}

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;
const sumOf = (fields: readonly FieldRecord[], referenceBytes: number): number =>
  fields.reduce((sum, { type }) => sum + bytesOfType(type, referenceBytes), 0);

/** ART keeps a string's characters inside it. */
export const artStringBytes = (characterBytes: number): number => chargeFor(stringBytes(characterBytes, false), true);

/** @param isCompressed Whether a 64-bit JVM's references take 4 bytes. */
export function sizeModelOf(runtime: DumpRuntime, idBytes: number, isCompressed: boolean): SizeModel {
  if (runtime === "art") {
    return {
      referenceBytes: 4,
      instance: (declaredBytes) => aligned(Math.max(8, declaredBytes)),
      array: (elementBytes, length, isPrimitive) =>
        chargeFor(arrayBytes(31 - Math.clz32(elementBytes), length), isPrimitive),
      classObject: (statics) => aligned(8 + sumOf(statics, 4)),
    };
  }
  if (runtime === "dalvik") {
    return {
      referenceBytes: 4,
      instance: dalvikCharge,
      array: (elementBytes, length) => dalvikCharge(DALVIK_ARRAY_DATA_OFFSET + elementBytes * length),
      classObject: (statics) => dalvikCharge(8 + sumOf(statics, 4)),
    };
  }
  const referenceBytes = isCompressed ? 4 : idBytes;
  const headerBytes = idBytes + 4;
  return {
    referenceBytes,
    instance: (_, fields) => aligned(headerBytes + sumOf(fields, referenceBytes)),
    array: (elementBytes, length) => aligned(headerBytes + 4 + elementBytes * length),
    classObject: (statics) => aligned(headerBytes + sumOf(statics, referenceBytes)),
  };
}
