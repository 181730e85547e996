/**
 * Sliding compaction of one marked space into the lowest pages that it or nobody owns. It keeps address order.
 *
 * The objects that start in one block of the bitmap move together. While it runs, their marks are widened to cover
 * their words in that block, so a new address is the block's destination plus a population count.
 */
import { FORWARDING_TABLE, OBJECT_ALIGNMENT, PAGE_BYTES } from "../layout.ts";
import { forEachSlot, lowestBit, sizeOf } from "../shape.ts";
import type { Address, MemoryViews, Ref } from "../views.ts";
import { BLOCK_BYTES, BLOCK_SHIFT, bitInWord, bitmapWordIndex, forEachMarked, setMark } from "./mark-bitmap.ts";
import type { MarkSweepSpace } from "./mark-sweep-space.ts";
import { PageKind, type PagePool } from "./page-pool.ts";

const destinationIndex = (address: Address): number => (FORWARDING_TABLE >> 2) + (address >> BLOCK_SHIFT);

function populationCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The bits of an object's words, as far as its first block goes. */
function wordMask(object: Address, bytes: number): number {
  return (bytes >= BLOCK_BYTES ? -1 : ~(-1 << (bytes >> 3))) << bitInWord(object);
}

/** One compaction, in three steps: construct, fix the roots with `forward`, then `finish`. */
export class Compaction {
  private readonly views: MemoryViews;
  private readonly sources: Address[];
  private readonly destinations: Address[];

  /** There must be no young objects. */
  constructor(
    private readonly pool: PagePool,
    private readonly space: MarkSweepSpace,
  ) {
    this.views = pool.views;
    this.sources = space.pages.toSorted((a, b) => a - b);
    this.destinations = this.plan();
  }

  /** Where an object of any space will be. */
  forward(object: Ref): Ref {
    if (this.pool.kindAt(object) !== this.space.kind) return object;
    const { i32 } = this.views;
    const wordsBefore = populationCount(i32[bitmapWordIndex(object)] & ~(-1 << bitInWord(object)));
    return (i32[destinationIndex(object)] + OBJECT_ALIGNMENT * wordsBefore) as Ref;
  }

  /** Fixes every reference inside the heap, moves the objects, and returns how many bytes moved. */
  finish(): number {
    const { pool, space, views } = this;
    const fixSlot = (slot: Address): void => {
      const target = views.loadRef(slot);
      if (target !== 0) views.i32[slot >> 2] = this.forward(target);
    };
    const fixObject = (object: Ref): void => forEachSlot(views, object, fixSlot);
    for (const page of pool.pagesWhere((kind) => kind !== PageKind.Free && kind !== space.kind)) {
      forEachMarked(views, page, fixObject);
    }
    this.forEachBlock((block, words) => this.forEachObject(block, words, fixObject));

    const movedBytes = this.move();
    const kept = new Set(this.destinations);
    for (const page of kept) if (pool.kindAt(page) === PageKind.Free) pool.claim(page, space.kind);
    for (const page of this.sources) if (!kept.has(page)) pool.release(page);
    space.replacePages(this.destinations, space.usedBytes);
    return movedBytes;
  }

  /** A block never moves up: at worst its own page, still unfilled, has room for it. */
  private plan(): Address[] {
    const { i32 } = this.views;
    const candidates = this.pool.pagesWhere((kind) => kind === PageKind.Free || kind === this.space.kind);
    let usedPages = 0;
    let top = 0;
    let end = 0;
    this.forEachBlock((block, starts) => {
      let words = 0;
      let blockBytes = 0;
      this.forEachObject(block, starts, (object, bytes) => {
        words |= wordMask(object, bytes);
        blockBytes += bytes;
      });
      if (top + blockBytes > end) {
        top = candidates[usedPages++];
        end = top + PAGE_BYTES;
      }
      i32[bitmapWordIndex(block)] = words;
      i32[destinationIndex(block)] = top;
      top += blockBytes;
    });
    return candidates.slice(0, usedPages);
  }

  private move(): number {
    const { views } = this;
    const { i32 } = views;
    let movedBytes = 0;
    let top = 0;
    const moveObject = (object: Ref, bytes: number): void => {
      if (top !== object) {
        for (let word = 0; word < bytes >> 2; word++) i32[(top >> 2) + word] = i32[(object >> 2) + word];
        movedBytes += bytes;
      }
      setMark(views, top as Ref);
      top += bytes;
    };
    this.forEachBlock((block, words) => {
      // Objects only move down, so new marks never land among the widened ones of a later block.
      i32[bitmapWordIndex(block)] = 0;
      top = i32[destinationIndex(block)];
      this.forEachObject(block, words, moveObject);
    });
    return movedBytes;
  }

  private forEachBlock(visit: (block: Address, bits: number) => void): void {
    const { i32 } = this.views;
    for (const page of this.sources) {
      for (let block = page; block < page + PAGE_BYTES; block += BLOCK_BYTES) {
        const bits = i32[bitmapWordIndex(block)];
        if (bits !== 0) visit(block, bits);
      }
    }
  }

  /** Reads plain and widened marks alike. */
  private forEachObject(block: Address, bits: number, visit: (object: Ref, bytes: number) => void): void {
    for (let left = bits; left !== 0; ) {
      const object = (block + OBJECT_ALIGNMENT * lowestBit(left)) as Ref;
      const bytes = sizeOf(this.views, object);
      left &= ~wordMask(object, bytes);
      visit(object, bytes);
    }
  }
}
