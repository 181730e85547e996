/**
 * A bit for the start of each object outside the nursery's pages. Allocation and promotion set it, and only a full
 * collection clears it, so between collections the bitmap is also the index by which cards and holes are parsed.
 */
import { BITMAP_SHIFT, MARK_BITMAP, OBJECT_ALIGNMENT, PAGE_BYTES } from "../layout.ts";
import { lowestBit } from "../shape.ts";
import type { Address, MemoryViews, Ref } from "../views.ts";

/** The bytes that one 32-bit word of the bitmap describes. */
export const BLOCK_SHIFT = BITMAP_SHIFT + 2;
export const BLOCK_BYTES = 1 << BLOCK_SHIFT;

export const bitmapWordIndex = (address: Address): number => (MARK_BITMAP >> 2) + (address >> BLOCK_SHIFT);
export const bitInWord = (address: Address): number => (address >> 3) & 31;

export function isMarked({ i32 }: MemoryViews, object: Ref): boolean {
  return (i32[bitmapWordIndex(object)] & (1 << bitInWord(object))) !== 0;
}

export function setMark({ i32 }: MemoryViews, object: Ref): void {
  i32[bitmapWordIndex(object)] |= 1 << bitInWord(object);
}

export function clearMark({ i32 }: MemoryViews, object: Ref): void {
  i32[bitmapWordIndex(object)] &= ~(1 << bitInWord(object));
}

export function clearPageMarks({ i32 }: MemoryViews, page: Address): void {
  i32.fill(0, bitmapWordIndex(page), bitmapWordIndex(page + PAGE_BYTES));
}

/** The first marked address in [from, end), or `end`, which is a multiple of BLOCK_BYTES. */
export function nextMarked({ i32 }: MemoryViews, from: Address, end: Address): Address {
  for (let at = from; at < end; at = (at & -BLOCK_BYTES) + BLOCK_BYTES) {
    const bits = i32[bitmapWordIndex(at)] >>> bitInWord(at);
    if (bits !== 0) return at + OBJECT_ALIGNMENT * lowestBit(bits);
  }
  return end;
}

export function forEachMarked(views: MemoryViews, page: Address, visit: (object: Ref) => void): void {
  for (let block = page; block < page + PAGE_BYTES; block += BLOCK_BYTES) {
    for (let bits = views.i32[bitmapWordIndex(block)]; bits !== 0; bits &= bits - 1) {
      visit((block + OBJECT_ALIGNMENT * lowestBit(bits)) as Ref);
    }
  }
}
