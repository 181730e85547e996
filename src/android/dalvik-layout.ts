// What Dalvik charges for an object. The VM keeps ART's offsets, and pads each allocation to this.
import type { FieldDef } from "../formats/dex/records.ts";
import { alignUp, HEADER_BYTES, OBJECT_ALIGNMENT } from "../heap/layout.ts";
import type { ObjectCharges } from "../runtime/classes/charges.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { FieldLayout } from "../runtime/classes/field-layout.ts";
import { STRING_DESCRIPTOR } from "../runtime/strings.ts";

export const DALVIK_ARRAY_DATA_OFFSET = 16;
export const DALVIK_STRING_BYTES = 24;
/** dlmalloc's header, and its smallest chunk. */
const CHUNK_OVERHEAD_BYTES = 4;
const MIN_CHUNK_BYTES = 16;

export const dalvikCharge = (sizeBytes: number): number =>
  Math.max(MIN_CHUNK_BYTES, alignUp(sizeBytes + CHUNK_OVERHEAD_BYTES, OBJECT_ALIGNMENT));

/**
 * References, a narrow field or padding if the wide ones need it, the wide ones, then the rest at 4 bytes each.
 * Dalvik groups them by swapping with the last one that qualifies, which decides the order within a group.
 */
export function layOutDalvikFields(fields: readonly FieldDef[], start: number): FieldLayout {
  const order = fields.map((_, position) => position);
  const offsets = new Array<number>(fields.length);
  let next = 0;
  let end = start;
  const placeOne = (kinds: string, bytes: number): boolean => {
    const qualifies = (at: number): boolean => kinds.includes(fields[order[at]].id.type[0]);
    let found = next < order.length && qualifies(next) ? next : order.length - 1;
    while (found >= next && !qualifies(found)) found--;
    if (found < next) return false;
    [order[next], order[found]] = [order[found], order[next]];
    offsets[order[next++]] = end;
    end += bytes;
    return true;
  };
  const [references, wide, narrow] = ["L[", "JD", "ZBCSIF"];
  while (placeOne(references, 4));
  if (next < order.length && end % 8 !== 0 && !placeOne(narrow, 4)) end += 4;
  while (placeOne(wide, 8));
  while (placeOne(narrow, 4));
  return { offsets, end };
}

function instanceSize(cls: RuntimeClass | undefined): number {
  return cls ? layOutDalvikFields(cls.def?.instanceFields ?? [], instanceSize(cls.superclass)).end : HEADER_BYTES;
}

export const DALVIK_CHARGES: ObjectCharges = {
  compressesStrings: false,
  baseBytesOf(cls) {
    const arrayBaseBytes = DALVIK_ARRAY_DATA_OFFSET + CHUNK_OVERHEAD_BYTES;
    if (cls.isArray) return arrayBaseBytes;
    // A String and its char[] are one object here.
    if (cls.loader.isBoot && cls.descriptor === STRING_DESCRIPTOR)
      return dalvikCharge(DALVIK_STRING_BYTES) + arrayBaseBytes;
    return dalvikCharge(instanceSize(cls));
  },
};
