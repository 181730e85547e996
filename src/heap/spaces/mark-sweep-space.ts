/**
 * Small objects, bump-allocated into the holes between marked ones. A collection frees empty pages and only lists
 * the others; their holes are found in the mark bitmap when an allocation needs one. Dead objects are never read.
 */
import { LIVE_BITMAP, MARK_BITMAP, PAGE_BYTES, PINNED_MEDIUM_BUFFER, PINNED_SMALL_BUFFER } from "../layout.ts";
import { sizeOf } from "../shape.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import { BumpBuffer } from "./bump-buffer.ts";
import {
  clearPageMarks,
  copyPageMarks,
  forEachMarked,
  liveBytesIndex,
  liveBytesOf,
  nextMarked,
  setMark,
} from "./mark-bitmap.ts";
import { PageKind, type PagePool } from "./page-pool.ts";
import type { ObjectVisitor, Space } from "./space.ts";

/** Larger objects search for holes separately, so that they do not skip the holes that small ones could fill. */
export const SMALL_OBJECT_BYTES = 256;
/** Holes and pages with less room cost more to find than they give. Compaction recovers them. */
const MIN_HOLE_BYTES = 64;
const MIN_FREE_BYTES_TO_SWEEP = PAGE_BYTES / 8;
/** Otherwise one object that no hole fits would have a pause read the whole space. */
const MAX_PAGES_TRIED_FOR_COPY = 16;
const PAGES_SWEPT_ON_DEMAND = 64;

export class MarkSweepSpace implements Space {
  pages: Address[] = [];

  protected readonly small: BumpBuffer;
  protected readonly medium: BumpBuffer;
  protected readonly marksNewObjects: boolean = true;

  /** The bitmap that lists the survivors of the last sweep. */
  private survivors: Address = MARK_BITMAP;
  private usesEveryHole = false;
  /** Pages that the last mark has judged and no sweep has read, highest last. */
  private unswept = new Int32Array(0);
  /** Pages with holes, lowest last. A page is in one list or under one buffer, never two. */
  protected withHoles: Address[] = [];
  private leftByMedium: Address[] = [];
  protected markedBytes = 0;

  /** Emitted code may bump the buffer for an object's size, and must then set the object's mark itself. */
  constructor(
    protected readonly pool: PagePool,
    readonly kind: PageKind,
    smallBuffer: Address,
    mediumBuffer: Address,
  ) {
    this.small = new BumpBuffer(pool.views, smallBuffer);
    this.medium = new BumpBuffer(pool.views, mediumBuffer);
  }

  get usedBytes(): number {
    return this.markedBytes + this.small.allocatedBytes + this.medium.allocatedBytes;
  }

  get footprintBytes(): number {
    return (this.pages.length + this.unswept.length) * PAGE_BYTES;
  }

  get isSwept(): boolean {
    return this.unswept.length === 0;
  }

  /** Zeroed and marked. */
  tryAllocate(bytes: number): Ref {
    const buffer = this.bufferFor(bytes);
    if (buffer.top + bytes > buffer.end) this.refill(bytes, false);
    const object = buffer.bump(bytes);
    if (object === NULL) return NULL;
    this.pool.views.fill(0, object, object + bytes);
    setMark(this.pool.views, object);
    return object;
  }

  /** Moves the buffer for this size on to a hole that fits it, which is not zeroed. */
  makeRoomForCopy(bytes: number): void {
    this.refill(bytes, true);
  }

  prepareToMark(): void {
    const { views } = this.pool;
    for (const page of this.pages) {
      clearPageMarks(views, page);
      views.i32[liveBytesIndex(page)] = 0;
    }
  }

  /** As `prepareToMark`, for a program that goes on allocating: holes are found in a copy of the old marks. */
  prepareToMarkInSlices(): void {
    for (const page of this.pages) copyPageMarks(this.pool.views, page, MARK_BITMAP, LIVE_BITMAP);
    this.survivors = LIVE_BITMAP;
    this.prepareToMark();
  }

  /** With `usesEveryHole`, allocation is slower, but fails only if no hole at all is large enough. */
  sweepLazily(usesEveryHole = false): void {
    this.beginSweep(usesEveryHole);
    this.sweepPages();
  }

  /** Takes a mark's verdict, and leaves every page to `sweepPages`. */
  beginSweep(usesEveryHole = false): void {
    const { views } = this.pool;
    const { pages } = this;
    const markedBytes = pages.reduce((sum, page) => sum + liveBytesOf(views, page), 0);
    this.replacePages([], markedBytes);
    this.unswept = new Int32Array(pages).sort();
    this.usesEveryHole = usesEveryHole;
  }

  /** Frees the empty pages among the next `count`, and lists those with holes. */
  sweepPages(count = Number.POSITIVE_INFINITY): void {
    const { pool } = this;
    const minFreeBytes = this.usesEveryHole ? 1 : MIN_FREE_BYTES_TO_SWEEP;
    const { unswept } = this;
    this.unswept = unswept.subarray(0, Math.max(0, unswept.length - count));
    for (let index = unswept.length - 1; index >= this.unswept.length; index--) {
      const page = unswept[index];
      const freeBytes = PAGE_BYTES - liveBytesOf(pool.views, page);
      if (freeBytes === PAGE_BYTES) {
        pool.release(page);
        continue;
      }
      this.pages.push(page);
      if (freeBytes >= minFreeBytes && pool.kindAt(page) === this.kind) this.withHoles.push(page);
      if (pool.poisonsFreedMemory) this.forEachHole(page, (start, end) => pool.poison(start, end));
    }
  }

  forEachObject(visit: ObjectVisitor): void {
    for (const page of [...this.pages, ...this.unswept]) forEachMarked(this.pool.views, page, visit, this.survivors);
  }

  /** Starts again from pages that have no holes worth finding. */
  replacePages(pages: Address[], usedBytes: number): void {
    this.pages = pages;
    this.survivors = MARK_BITMAP;
    this.markedBytes = usedBytes;
    this.unswept = new Int32Array(0);
    this.withHoles = [];
    this.leftByMedium = [];
    this.small.reset();
    this.medium.reset();
  }

  protected bufferFor(bytes: number): BumpBuffer {
    return bytes <= SMALL_OBJECT_BYTES ? this.small : this.medium;
  }

  /** Leaves the buffer empty if there is no page to be had. */
  protected refill(bytes: number, isCopy: boolean): void {
    const buffer = this.bufferFor(bytes);
    const isSmall = buffer === this.small;
    let page = buffer.start & -PAGE_BYTES;
    let from = buffer.end;
    for (let tried = 0; page === 0 || !this.refillFromHole(buffer, from, page + PAGE_BYTES, bytes); tried++) {
      // The small buffer reads the page from its start, so it must be able to see all that is there.
      if (!isSmall && page !== 0 && (this.marksNewObjects || from === page)) this.leftByMedium.push(page);
      const used = isCopy && tried >= MAX_PAGES_TRIED_FOR_COPY ? undefined : this.nextWithHoles(isSmall);
      page = from = used ?? this.addPage(bytes, isCopy);
      if (page !== 0) continue;
      buffer.refill(0, 0);
      return;
    }
  }

  protected addPage(_wantedBytes: number, isCopy: boolean): Address {
    const page = isCopy ? this.pool.acquireReserved(this.kind) : this.pool.tryAcquire(this.kind);
    if (page === 0) return 0;
    const { views } = this.pool;
    this.pages.push(page);
    views.i32[liveBytesIndex(page)] = 0;
    if (this.survivors !== MARK_BITMAP) clearPageMarks(views, page, this.survivors);
    return page;
  }

  private nextWithHoles(isSmall: boolean): Address | undefined {
    if (isSmall && this.leftByMedium.length > 0) return this.leftByMedium.pop();
    if (this.withHoles.length === 0 && !this.isSwept) this.sweepPages(PAGES_SWEPT_ON_DEMAND);
    return this.withHoles.pop();
  }

  /** As of the last sweep. */
  protected forEachHole(page: Address, visit: (start: Address, end: Address) => void): void {
    const { views } = this.pool;
    let start = page;
    const passObject = (object: Ref): void => {
      if (object > start) visit(start, object);
      start = object + sizeOf(views, object);
    };
    forEachMarked(views, page, passObject, this.survivors);
    visit(start, page + PAGE_BYTES);
  }

  /** `from` is never inside an object. */
  private refillFromHole(buffer: BumpBuffer, from: Address, pageEnd: Address, bytes: number): boolean {
    const { views } = this.pool;
    const wantedBytes = Math.max(bytes, this.usesEveryHole ? 0 : MIN_HOLE_BYTES);
    for (let start = from; pageEnd - start >= wantedBytes; ) {
      const end = nextMarked(views, start, pageEnd, this.survivors);
      if (end - start >= wantedBytes) {
        buffer.refill(start, end);
        return true;
      }
      if (end === pageEnd) break;
      start = end + sizeOf(views, end as Ref);
    }
    return false;
  }
}

/** Small objects that must stay where they are, beside a space that moves. */
export class PinnedSpace extends MarkSweepSpace {
  constructor(pool: PagePool) {
    super(pool, PageKind.Pinned, PINNED_SMALL_BUFFER, PINNED_MEDIUM_BUFFER);
  }
}
