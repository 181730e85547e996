import type { FieldDef } from "../../formats/dex/records.ts";
import { sizeShiftOf } from "./names.ts";

export interface FieldLayout {
  /** In the order of the fields given. */
  readonly offsets: readonly number[];
  /** Not rounded up. */
  readonly end: number;
}

const PLACEMENT_ORDER = "LJDIFCSZB";

const rankOf = (field: FieldDef): number => Math.max(0, PLACEMENT_ORDER.indexOf(field.id.type[0]));

/** Places fields as ART does: by type, widest first after the references, filling the gaps that alignment leaves. */
export function layOutFields(fields: readonly FieldDef[], start: number): FieldLayout {
  const order = fields.map((_, position) => position).sort((a, b) => rankOf(fields[a]) - rankOf(fields[b]) || a - b);
  const offsets = new Array<number>(fields.length);
  const holes: { offset: number; bytes: number }[] = [];
  const addHoles = (from: number, to: number): void => {
    for (let offset = from; offset < to; offset += offset & -offset) holes.push({ offset, bytes: offset & -offset });
    holes.sort((a, b) => a.bytes - b.bytes || a.offset - b.offset);
  };
  let end = start;
  for (const position of order) {
    const bytes = 1 << sizeShiftOf(fields[position].id.type);
    const fitting = holes.findIndex((hole) => hole.bytes >= bytes);
    if (fitting >= 0) {
      const [hole] = holes.splice(fitting, 1);
      offsets[position] = hole.offset;
      addHoles(hole.offset + bytes, hole.offset + hole.bytes);
    } else {
      offsets[position] = (end + bytes - 1) & -bytes;
      addHoles(end, offsets[position]);
      end = offsets[position] + bytes;
    }
  }
  return { offsets, end };
}
