import { Cursor, u32At } from "./cursor.ts";
import type { DexFile } from "./dex-file.ts";
import { readEncodedAnnotation } from "./encoded-values.ts";
import { type Annotation, VISIBILITIES } from "./records.ts";

/** The lists of an annotations directory, in the order in which they are stored. */
export const enum DirectoryList {
  Fields,
  Methods,
  Parameters,
}

/** Follows a count and that many offsets. Offset 0 stands for the empty list. */
function readOffsetList<Item>(dex: DexFile, offset: number, readItem: (offset: number) => Item): Item[] {
  if (offset === 0) return [];
  const cursor = new Cursor(dex, offset);
  return Array.from({ length: cursor.bounded(cursor.u32(), 4) }, () => readItem(cursor.u32()));
}

export function readAnnotationSet(dex: DexFile, offset: number): Annotation[] {
  const seen = new Set<string>();
  return readOffsetList(dex, offset, (itemOffset) => {
    const cursor = new Cursor(dex, itemOffset);
    const visibility = VISIBILITIES[cursor.u8()] ?? cursor.fail("an annotation has an unknown visibility");
    const annotation = readEncodedAnnotation(dex, cursor);
    if (seen.has(annotation.type)) cursor.fail(`the annotation ${annotation.type} is repeated`);
    seen.add(annotation.type);
    return { visibility, ...annotation };
  });
}

export function readParameterAnnotations(dex: DexFile, offset: number): Annotation[][] {
  return readOffsetList(dex, offset, (setOffset) => readAnnotationSet(dex, setOffset));
}

export function classAnnotationsOffset(dex: DexFile, directoryOffset: number): number {
  return directoryOffset === 0 ? 0 : new Cursor(dex, directoryOffset).u32();
}

/** Where a member's annotations are, or 0. Each list is sorted by member index. */
export function memberAnnotationsOffset(
  dex: DexFile,
  directoryOffset: number,
  list: DirectoryList,
  memberIndex: number,
): number {
  if (directoryOffset === 0) return 0;
  const cursor = new Cursor(dex, directoryOffset + 4);
  const counts = [cursor.u32(), cursor.u32(), cursor.u32()];
  for (let earlier = 0; earlier < list; earlier++) cursor.take(8 * counts[earlier]);
  const start = cursor.take(8 * counts[list]);
  for (let low = 0, high = counts[list] - 1; low <= high; ) {
    const middle = (low + high) >>> 1;
    const probe = u32At(dex.bytes, start + 8 * middle);
    if (probe === memberIndex) return u32At(dex.bytes, start + 8 * middle + 4);
    if (probe < memberIndex) low = middle + 1;
    else high = middle - 1;
  }
  return 0;
}
