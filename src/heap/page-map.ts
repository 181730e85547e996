/** A picture of the heap, page by page. It asks the spaces for their objects, so it serves any collector. */
import { PAGE_BYTES, PAGE_SHIFT, PAGES_START } from "./layout.ts";
import { sizeOf } from "./shape.ts";
import { PageKind, type PagePool } from "./spaces/page-pool.ts";
import type { Space } from "./spaces/space.ts";

/** Each array has an entry for every page that was ever used, in address order. */
export interface PageMap {
  readonly kinds: Uint8Array;
  /** The bytes of the objects that have not been freed, dead or not. An immortal page counts as full. */
  readonly filledBytes: Uint16Array;
}

/** Reads the header of every object, and changes nothing. Not to be called during a collection's pause. */
export function mapPages(pool: PagePool, spaces: readonly Space[]): PageMap {
  const kinds = new Uint8Array(pool.touchedBytes >> PAGE_SHIFT);
  const filledBytes = new Uint16Array(kinds.length);
  for (let page = 0; page < kinds.length; page++) {
    kinds[page] = pool.kindAt(PAGES_START + page * PAGE_BYTES);
    if (kinds[page] === PageKind.Immortal) filledBytes[page] = PAGE_BYTES;
  }
  const { views } = pool;
  for (const space of spaces) {
    space.forEachObject((object) => {
      let page = (object - PAGES_START) >> PAGE_SHIFT;
      let bytes = sizeOf(views, object);
      // Only an object with pages of its own spans several, and it starts where the first does.
      for (; bytes > PAGE_BYTES; bytes -= PAGE_BYTES) filledBytes[page++] = PAGE_BYTES;
      filledBytes[page] += bytes;
    });
  }
  return { kinds, filledBytes };
}
