/**
 * Small objects, bump-allocated into the holes between marked ones. A collection frees empty pages and only lists
 * the others; their holes are found in the mark bitmap when an allocation needs one. Dead objects are never read.
 */
import { PAGE_BYTES, PAGE_LIVE_BYTES, PAGE_SHIFT } from "../layout.ts";
import { sizeOf } from "../shape.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import { BumpBuffer } from "./bump-buffer.ts";
import { clearPageMarks, nextMarked, setMark } from "./mark-bitmap.ts";
import type { PageKind, PagePool } from "./page-pool.ts";

/** Larger objects search for holes separately, so that they do not skip the holes that small ones could fill. */
export const SMALL_OBJECT_BYTES = 256;
/** Holes and pages with less room cost more to find than they give. Compaction recovers them. */
const MIN_HOLE_BYTES = 64;
const MIN_FREE_BYTES_TO_SWEEP = PAGE_BYTES / 8;

const liveBytesIndex = (page: Address): number => (PAGE_LIVE_BYTES >> 2) + (page >> PAGE_SHIFT);

export class MarkSweepSpace {
  pages: Address[] = [];

  private readonly small: BumpBuffer;
  private readonly medium: BumpBuffer;
  /** Pages with holes, lowest last. A page is in one list or under one buffer, never two. */
  private unswept: Address[] = [];
  private leftByMedium: Address[] = [];
  private markedBytes = 0;

  /** Emitted code may bump the buffer for an object's size, and must then set the object's mark itself. */
  constructor(
    private readonly pool: PagePool,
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
    this.pool.views.u8.fill(0, object, object + bytes);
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

  sweepLazily(): void {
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
    this.unswept = occupied.filter((page) => PAGE_BYTES - i32[liveBytesIndex(page)] >= MIN_FREE_BYTES_TO_SWEEP);
    this.unswept.sort((a, b) => b - a);
  }

  /** Starts again from pages that have no holes worth finding. */
  replacePages(pages: Address[], usedBytes: number): void {
    this.pages = pages;
    this.markedBytes = usedBytes;
    this.unswept = [];
    this.leftByMedium = [];
    this.small.reset();
    this.medium.reset();
  }

  private bufferFor(bytes: number): BumpBuffer {
    return bytes <= SMALL_OBJECT_BYTES ? this.small : this.medium;
  }

  /** Leaves the buffer empty if there is no page to be had. */
  private refill(bytes: number, isCopy: boolean): void {
    const buffer = this.bufferFor(bytes);
    const isSmall = buffer === this.small;
    let page = buffer.start & -PAGE_BYTES;
    let from = buffer.end;
    while (page === 0 || !this.refillFromHole(buffer, from, page + PAGE_BYTES, bytes)) {
      if (!isSmall && page !== 0) this.leftByMedium.push(page);
      page = from = (isSmall ? this.leftByMedium.pop() : undefined) ?? this.unswept.pop() ?? this.addPage(isCopy);
      if (page !== 0) continue;
      buffer.refill(0, 0);
      return;
    }
  }

  private addPage(isCopy: boolean): Address {
    const page = isCopy ? this.pool.acquireReserved(this.kind) : this.pool.tryAcquire(this.kind);
    if (page !== 0) this.pages.push(page);
    return page;
  }

  /** `from` is never inside an object. */
  private refillFromHole(buffer: BumpBuffer, from: Address, pageEnd: Address, bytes: number): boolean {
    const { views } = this.pool;
    const wantedBytes = Math.max(bytes, MIN_HOLE_BYTES);
    for (let start = from; pageEnd - start >= wantedBytes; ) {
      const end = nextMarked(views, start, pageEnd);
      if (end - start >= wantedBytes) {
        buffer.refill(start, end);
        return true;
      }
      start = end + sizeOf(views, end as Ref);
    }
    return false;
  }
}
