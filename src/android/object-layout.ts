// Where each runtime puts an object's fields, and what it charges for the object.
import type { ClassDef } from "../formats/dex/dex-file.ts";
import { alignUp, HEADER_BYTES, LENGTH_OFFSET, LOCK_WORD_OFFSET, OBJECT_ALIGNMENT } from "../heap/layout.ts";
import { arrayDataOffset } from "../heap/shape.ts";
import { chargeFor } from "../heap/spaces/large-object-space.ts";
import { layOutFields } from "../runtime/classes/field-layout.ts";
import { sizeShiftOf, typeNameOf } from "../runtime/classes/names.ts";
import { DALVIK_ARRAY_DATA_OFFSET, DALVIK_STRING_BYTES, dalvikCharge, layOutDalvikFields } from "./dalvik-layout.ts";
import type { RuntimeName } from "./device.ts";

export interface Slot {
  readonly offset: number;
  readonly bytes: number;
  readonly type: string;
  readonly name: string;
  /** Absent for the header. */
  readonly declaredBy?: string;
}

export interface ObjectLayout {
  /** By offset. */
  readonly fields: Slot[];
  readonly sizeBytes: number;
  /** What counts against the limit. */
  readonly chargeBytes: number;
}

const word = (offset: number, type: string, name: string): Slot => ({ offset, bytes: 4, type, name });

const header = (): Slot[] => [word(0, "java.lang.Class", "(class word)"), word(LOCK_WORD_OFFSET, "int", "(lock word)")];

function charged(runtime: RuntimeName, fields: Slot[], sizeBytes: number, isPrimitiveData = false): ObjectLayout {
  const artCharge = chargeFor(alignUp(sizeBytes, OBJECT_ALIGNMENT), isPrimitiveData);
  const chargeBytes = runtime === "art" ? artCharge : dalvikCharge(sizeBytes);
  return { fields: [...header(), ...fields.sort((a, b) => a.offset - b.offset)], sizeBytes, chargeBytes };
}

/** `lineage` runs from the class below Object down to the class itself. */
export function instanceLayout(
  runtime: RuntimeName,
  lineage: readonly Pick<ClassDef, "descriptor" | "instanceFields">[],
): ObjectLayout {
  let sizeBytes = HEADER_BYTES;
  const fields = lineage.flatMap(({ descriptor, instanceFields }) => {
    const { offsets, end } = (runtime === "art" ? layOutFields : layOutDalvikFields)(instanceFields, sizeBytes);
    sizeBytes = end;
    return instanceFields.map(({ id }, position) => ({
      offset: offsets[position],
      bytes: Math.max(runtime === "art" ? 1 : 4, 1 << sizeShiftOf(id.type)),
      type: typeNameOf(id.type),
      name: id.name,
      declaredBy: typeNameOf(descriptor),
    }));
  });
  return charged(runtime, fields, sizeBytes);
}

export function arrayLayout(runtime: RuntimeName, element: string, length: number): ObjectLayout {
  const shift = sizeShiftOf(element);
  const offset = runtime === "art" ? arrayDataOffset(shift) : DALVIK_ARRAY_DATA_OFFSET;
  const data = { offset, bytes: length * 2 ** shift, type: typeNameOf(element), name: `(${length} elements)` };
  return charged(runtime, [word(LENGTH_OFFSET, "int", "length"), data], offset + data.bytes, element.length === 1);
}

/** On Dalvik the charge includes the char[]. */
export function stringLayout(runtime: RuntimeName, text: string): ObjectLayout {
  if (runtime === "dalvik") {
    const fields = [
      word(8, "char[]", "value"),
      word(12, "int", "hashCode"),
      word(16, "int", "offset"),
      word(20, "int", "count"),
    ];
    const own = charged(runtime, fields, DALVIK_STRING_BYTES);
    return { ...own, chargeBytes: own.chargeBytes + arrayLayout(runtime, "C", text.length).chargeBytes };
  }
  const width = /^[^\0\x80-\uffff]*$/.test(text) ? 1 : 2;
  const data = {
    offset: 16,
    bytes: width * text.length,
    type: width === 1 ? "byte" : "char",
    name: `(${text.length} characters)`,
  };
  return charged(runtime, [word(8, "int", "count"), word(12, "int", "hash"), data], data.offset + data.bytes, true);
}
