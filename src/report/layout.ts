import type { RuntimeName } from "../android/device.ts";
import { RUNTIME_TITLES } from "../android/device.ts";
import type { ObjectLayout, Slot } from "../android/object-layout.ts";
import { oneLine, textTable } from "./text-table.ts";
import { formatCount } from "./units.ts";

function withPadding({ fields, sizeBytes }: ObjectLayout): Slot[] {
  return fields.flatMap((slot, index) => {
    const end = slot.offset + slot.bytes;
    const bytes = (fields[index + 1]?.offset ?? sizeBytes) - end;
    return bytes > 0 ? [slot, { offset: end, bytes, type: "", name: "(padding)" }] : [slot];
  });
}

export function layoutText(className: string, runtime: RuntimeName, layout: ObjectLayout): string {
  const nameOf = ({ name, declaredBy }: Slot): string =>
    declaredBy && declaredBy !== className ? `${name}, from ${declaredBy}` : name;
  const rows = textTable<Slot>(
    [
      { title: "Offset", cell: ({ offset }) => String(offset), isNumeric: true },
      { title: "Bytes", cell: ({ bytes }) => String(bytes), isNumeric: true },
      { title: "Type", cell: ({ type }) => type },
      { title: "Field", cell: nameOf },
    ],
    withPadding(layout),
  );
  const sizes = `${formatCount(layout.sizeBytes)} bytes, charged ${formatCount(layout.chargeBytes)}`;
  return `${oneLine(className)} on ${RUNTIME_TITLES[runtime]}: ${sizes}\n${rows}`;
}
