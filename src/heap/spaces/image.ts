import {
  BITMAP_SHIFT,
  Card,
  MARK_BITMAP,
  PAGE_BYTES,
  PAGE_KINDS,
  PAGE_OWNERS,
  PAGE_SHIFT,
  PAGES_START,
} from "../layout.ts";
import { sizeOf } from "../shape.ts";
import { type Address, type AddressRange, NULL } from "../views.ts";
import { forEachMarked } from "./mark-bitmap.ts";
import { PageKind, type PagePool } from "./page-pool.ts";

/** Ranges closer than this are saved as one. */
const MERGED_GAP_BYTES = 4096;

/**
 * Makes every page in use immortal where it stands, so pinned addresses stay valid. There must be no young objects.
 * Returns, in address order, the side tables and the objects.
 */
export function freezePages(pool: PagePool): AddressRange[] {
  const { views } = pool;
  const pages = pool.pagesWhere((kind) => kind !== PageKind.Free);
  const objects: { start: Address; end: Address }[] = [];
  for (const page of pages) {
    if (pool.kindAt(page) !== PageKind.Immortal) pool.relabel(page, PAGE_BYTES, PageKind.Immortal);
    // Every object is immortal now, so no slot holds a mortal one.
    pool.setCards(page, page + PAGE_BYTES, Card.Clean);
    if (pool.ownerAt(page) !== NULL && pool.ownerAt(page) !== page) continue;
    forEachMarked(views, page, (start) => {
      const end = start + sizeOf(views, start);
      const last = objects.at(-1);
      if (last === undefined || start - last.end > MERGED_GAP_BYTES) objects.push({ start, end });
      else last.end = end;
    });
  }
  const pagesEnd = pages.length === 0 ? PAGES_START : pages[pages.length - 1] + PAGE_BYTES;
  const sliceOf = (table: Address, shift: number): AddressRange => ({
    start: table + (PAGES_START >> shift),
    end: table + (pagesEnd >> shift),
  });
  const tables = [
    sliceOf(PAGE_KINDS, PAGE_SHIFT),
    sliceOf(PAGE_OWNERS, PAGE_SHIFT - 2),
    sliceOf(MARK_BITMAP, BITMAP_SHIFT),
  ];
  return [...tables, ...objects];
}
