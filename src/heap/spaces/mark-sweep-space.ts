/**
 * Small objects, bump-allocated into the holes between marked ones. A collection frees empty pages and only lists
 * the others; their holes are found in the mark bitmap when an allocation needs one. Dead objects are never read.
 */
import { LIVE_BITMAP, MARK_BITMAP, PAGE_BYTES, PINNED_MEDIUM_BUFFER, PINNED_SMALL_BUFFER } from "../layout.ts";
import { sizeOf } from "../shape.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import { BumpBuffer } from "./bump-buffer.ts";
import { clearPageMarks, copyPageMarks, forEachMarked, liveBytesIndex, nextMarked, setMark } from "./mark-bitmap.ts";
import { PageKind, type PagePool } from "./page-pool.ts";
import type { ObjectVisitor, Space } from "./space.ts";

/** Larger objects search for holes separately, so that they do not skip the holes that small ones could fill. */
export const SMALL_OBJECT_BYTES = 256;
/** Holes and pages with less room cost more to find than they give. Compaction recovers them. */
const MIN_HOLE_BYTES = 64;
const MIN_FREE_BYTES_TO_SWEEP = PAGE_BYTES / 8;

export class MarkSweepSpace implements Space {
  pages: Address[] = [];

  protected readonly small: BumpBuffer;
  protected readonly medium: BumpBuffer;
  protected readonly marksNewObjects: boolean = true;

  /** The bitmap that lists the survivors of the last sweep. */
  private survivors: Address = MARK_BITMAP;
  private minHoleBytes = MIN_HOLE_BYTES;
  /** Pages with holes, lowest last. A page is in one list or under one buffer, never two. */
  private unswept: Address[] = [];
  private leftByMedium: Address[] = [];
  private markedBytes = 0;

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
    return this.pages.length * PAGE_BYTES;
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
    const { i32 } = this.pool.views;
    const occupied: Address[] = [];
    let markedBytes = 0;
    for (const page of this.pages) {
      const liveBytes = i32[liveBytesIndex(page)];
      markedBytes += liveBytes;
      if (liveBytes === 0) this.pool.release(page);
      else occupied.push(page);
    }
    this.replacePages(occupied, markedBytes);
    const minFreeBytes = usesEveryHole ? 1 : MIN_FREE_BYTES_TO_SWEEP;
    this.minHoleBytes = usesEveryHole ? 0 : MIN_HOLE_BYTES;
    this.unswept = occupied.filter((page) => PAGE_BYTES - i32[liveBytesIndex(page)] >= minFreeBytes);
    this.unswept.sort((a, b) => b - a);
    if (this.pool.poisonsFreedMemory) this.forEachHole((start, end) => this.pool.poison(start, end));
  }

  /** As of the last sweep. */
  largestHoleBytes(): number {
    let largest = 0;
    this.forEachHole((start, end) => {
      largest = Math.max(largest, end - start);
    });
    return largest;
  }

  forEachObject(visit: ObjectVisitor): void {
    for (const page of this.pages) forEachMarked(this.pool.views, page, visit, this.survivors);
  }

  /** Starts again from pages that have no holes worth finding. */
  replacePages(pages: Address[], usedBytes: number): void {
    this.pages = pages;
    this.survivors = MARK_BITMAP;
    this.markedBytes = usedBytes;
    this.unswept = [];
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
    while (page === 0 || !this.refillFromHole(buffer, from, page + PAGE_BYTES, bytes)) {
      // The small buffer reads the page from its start, so it must be able to see all that is there.
      if (!isSmall && page !== 0 && (this.marksNewObjects || from === page)) this.leftByMedium.push(page);
      page = from =
        (isSmall ? this.leftByMedium.pop() : undefined) ?? this.unswept.pop() ?? this.addPage(bytes, isCopy);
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

  private forEachHole(visit: (start: Address, end: Address) => void): void {
    const { views } = this.pool;
    for (const page of this.pages) {
      let start = page;
      const passObject = (object: Ref): void => {
        if (object > start) visit(start, object);
        start = object + sizeOf(views, object);
      };
      forEachMarked(views, page, passObject, this.survivors);
      visit(start, page + PAGE_BYTES);
    }
  }

  /** `from` is never inside an object. */
  private refillFromHole(buffer: BumpBuffer, from: Address, pageEnd: Address, bytes: number): boolean {
    const { views } = this.pool;
    const wantedBytes = Math.max(bytes, this.minHoleBytes);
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
