/**
 * A bit for the start of each object outside the nursery's pages. Allocation and promotion set it, and only a full
 * collection clears it, so between collections the bitmap is also the index by which cards and holes are parsed.
 */
import { BITMAP_SHIFT, MARK_BITMAP, OBJECT_ALIGNMENT, PAGE_BYTES, PAGE_LIVE_BYTES, PAGE_SHIFT } from "../layout.ts";
import { lowestBit, sizeOf } from "../shape.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../views.ts";

/** The bytes that one 32-bit word of the bitmap describes. */
export const BLOCK_SHIFT = BITMAP_SHIFT + 2;
export const BLOCK_BYTES = 1 << BLOCK_SHIFT;

export const bitmapWordIndex = (address: Address, bitmap: Address = MARK_BITMAP): number =>
  (bitmap >> 2) + (address >> BLOCK_SHIFT);
export const bitInWord = (address: Address): number => (address >> 3) & 31;

export function isMarked({ i32 }: MemoryViews, object: Ref, bitmap: Address = MARK_BITMAP): boolean {
  return (i32[bitmapWordIndex(object, bitmap)] & (1 << bitInWord(object))) !== 0;
}

export function setMark({ i32 }: MemoryViews, object: Ref, bitmap: Address = MARK_BITMAP): void {
  i32[bitmapWordIndex(object, bitmap)] |= 1 << bitInWord(object);
}

export function clearMark({ i32 }: MemoryViews, object: Ref): void {
  i32[bitmapWordIndex(object)] &= ~(1 << bitInWord(object));
}

export function clearPageMarks(views: MemoryViews, page: Address, bitmap: Address = MARK_BITMAP): void {
  views.fill(0, bitmap + (page >> BITMAP_SHIFT), bitmap + ((page + PAGE_BYTES) >> BITMAP_SHIFT));
}

export function copyPageMarks(views: MemoryViews, page: Address, from: Address, to: Address): void {
  views.copy(to + (page >> BITMAP_SHIFT), from + (page >> BITMAP_SHIFT), PAGE_BYTES >> BITMAP_SHIFT);
}

export const liveBytesIndex = (address: Address): number => (PAGE_LIVE_BYTES >> 2) + (address >> PAGE_SHIFT);
export const liveBytesOf = ({ i32 }: MemoryViews, page: Address): number => i32[liveBytesIndex(page)];

/** Marks an unmarked object and adds it to its page's total, which is what a sweep reads. */
export function markLive(views: MemoryViews, object: Ref): void {
  setMark(views, object);
  views.i32[liveBytesIndex(object)] += sizeOf(views, object);
}

export function unmarkLive(views: MemoryViews, object: Ref): void {
  clearMark(views, object);
  views.i32[liveBytesIndex(object)] -= sizeOf(views, object);
}

/** The last marked object in the page that starts before `block`, a multiple of BLOCK_BYTES; or NULL. */
export function previousMarked({ i32 }: MemoryViews, block: Address): Ref {
  for (let at = block - BLOCK_BYTES; at >= (block & -PAGE_BYTES); at -= BLOCK_BYTES) {
    const bits = i32[bitmapWordIndex(at)];
    if (bits !== 0) return (at + OBJECT_ALIGNMENT * (31 - Math.clz32(bits))) as Ref;
  }
  return NULL;
}

/** The first marked address in [from, end), or `end`, which is a multiple of BLOCK_BYTES. */
export function nextMarked({ i32 }: MemoryViews, from: Address, end: Address, bitmap: Address = MARK_BITMAP): Address {
  for (let at = from; at < end; at = (at & -BLOCK_BYTES) + BLOCK_BYTES) {
    const bits = i32[bitmapWordIndex(at, bitmap)] >>> bitInWord(at);
    if (bits !== 0) return at + OBJECT_ALIGNMENT * lowestBit(bits);
  }
  return end;
}

export function forEachMarked(
  views: MemoryViews,
  page: Address,
  visit: (object: Ref) => void,
  bitmap: Address = MARK_BITMAP,
): void {
  for (let block = page; block < page + PAGE_BYTES; block += BLOCK_BYTES) {
    for (let bits = views.i32[bitmapWordIndex(block, bitmap)]; bits !== 0; bits &= bits - 1) {
      visit((block + OBJECT_ALIGNMENT * lowestBit(bits)) as Ref);
    }
  }
}
