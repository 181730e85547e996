/**
 * A mark-sweep space that the program allocates in directly: the inline fast path bumps through one zeroed hole after
 * another. New objects are not marked, so the ranges that they fill are listed until the next sweep.
 */
import { ALLOCATION_TOP, LARGE_OBJECT_BYTES, OLD_MEDIUM_BUFFER } from "../layout.ts";
import { type Address, type AddressRange, NULL, type Ref } from "../views.ts";
import type { BumpBuffer } from "./bump-buffer.ts";
import { MarkSweepSpace } from "./mark-sweep-space.ts";
import { PageKind, type PagePool } from "./page-pool.ts";
import { forEachObjectIn, type ObjectVisitor } from "./space.ts";

export class AllocationSpace extends MarkSweepSpace {
  protected override readonly marksNewObjects = false;

  private newRanges: AddressRange[] = [];

  /** With `keepsOrder`, one buffer serves all sizes, so that addresses rise with time while there are no holes. */
  constructor(
    pool: PagePool,
    private readonly keepsOrder = false,
  ) {
    super(pool, PageKind.Old, ALLOCATION_TOP, OLD_MEDIUM_BUFFER);
  }

  bump(bytes: number): Ref {
    return bytes < LARGE_OBJECT_BYTES ? this.small.bump(bytes) : NULL;
  }

  limitBuffer(bytes: number): void {
    this.small.limitTo(bytes);
  }

  /** Zeroed and not marked. */
  override tryAllocate(bytes: number): Ref {
    const buffer = this.bufferFor(bytes);
    // Inline allocation would have used the small buffer, and an object's place should not depend on the path.
    const object = this.small.bumpToEnd(bytes) || buffer.bumpToEnd(bytes);
    if (object !== NULL) return object;
    const { touchedEnd, views } = this.pool;
    this.retire(buffer);
    this.refill(bytes, false);
    if (buffer.start < touchedEnd) views.fill(0, buffer.start, buffer.end);
    return buffer.bump(bytes);
  }

  /** Those allocated since the last sweep. */
  forEachNewObject(visit: ObjectVisitor): void {
    const current = [this.small, this.medium].map(({ start, top }) => ({ start, end: top }));
    for (const range of this.newRanges.concat(current)) forEachObjectIn(this.pool.views, range, visit);
  }

  override forEachObject(visit: ObjectVisitor): void {
    super.forEachObject(visit);
    this.forEachNewObject(visit);
  }

  override replacePages(pages: Address[], usedBytes: number): void {
    super.replacePages(pages, usedBytes);
    this.newRanges = [];
  }

  protected override bufferFor(bytes: number): BumpBuffer {
    return this.keepsOrder ? this.small : super.bufferFor(bytes);
  }

  /** Called when the buffer is about to move on. */
  protected retire({ start, top }: BumpBuffer): void {
    if (top > start) this.newRanges.push({ start, end: top });
  }
}
