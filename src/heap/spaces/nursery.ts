/**
 * Two semi-spaces, each a list of pages. Eden grows a page at a time, and a page is zeroed just before it is used,
 * so the program's first writes find it in cache.
 */
import { ALLOCATION_TOP, LARGE_OBJECT_BYTES, PAGE_BYTES, SURVIVOR_BUFFER } from "../layout.ts";
import { type Address, type AddressRange, NULL, type Ref } from "../views.ts";
import { BumpBuffer } from "./bump-buffer.ts";
import { PageKind, type PagePool } from "./page-pool.ts";
import { forEachObjectIn, type ObjectVisitor, type Space } from "./space.ts";

/** Pages filled in order through one buffer. */
class SemiSpace {
  private pages: Address[] = [];
  /** Where the objects of each page but the last end. */
  private tops: Address[] = [];

  constructor(readonly buffer: BumpBuffer) {}

  addPage(page: Address): void {
    if (this.pages.length > 0) this.tops.push(this.buffer.top);
    this.pages.push(page);
    this.buffer.refill(page, page + PAGE_BYTES);
  }

  takePages(): Address[] {
    const { pages } = this;
    this.pages = [];
    this.tops = [];
    this.buffer.reset();
    return pages;
  }

  ranges(): AddressRange[] {
    return this.pages.map((start, index) => ({ start, end: this.tops[index] ?? this.buffer.top }));
  }
}

/** A copy leaves a page only for an object that does not fit in the rest of it. */
const MIN_COPIED_BYTES_PER_PAGE = PAGE_BYTES - LARGE_OBJECT_BYTES;
const COPY_RESERVE_SPARE_PAGES = 8;

export class Nursery implements Space {
  private readonly buffer: BumpBuffer;
  private readonly eden: SemiSpace;
  private readonly survivors: SemiSpace;
  private fromPages: Address[] = [];

  constructor(private readonly pool: PagePool) {
    this.buffer = new BumpBuffer(pool.views, ALLOCATION_TOP);
    this.eden = new SemiSpace(this.buffer);
    this.survivors = new SemiSpace(new BumpBuffer(pool.views, SURVIVOR_BUFFER));
  }

  get edenBytes(): number {
    return this.buffer.allocatedBytes;
  }

  get survivorBytes(): number {
    return this.survivors.buffer.allocatedBytes;
  }

  get usedBytes(): number {
    return this.edenBytes + this.survivorBytes;
  }

  bump(bytes: number): Ref {
    return bytes < LARGE_OBJECT_BYTES ? this.buffer.bump(bytes) : NULL;
  }

  limitBuffer(bytes: number): void {
    this.buffer.limitTo(bytes);
  }

  tryAllocate(bytes: number): Ref {
    const object = this.buffer.bumpToEnd(bytes);
    if (object !== NULL) return object;
    const { pool } = this;
    this.reserveForCopying();
    const { touchedEnd } = pool;
    const page = pool.tryAcquire(PageKind.Eden);
    if (page === 0) return NULL;
    if (page < touchedEnd) pool.views.fill(0, page, page + PAGE_BYTES);
    this.eden.addPage(page);
    return this.buffer.bump(bytes);
  }

  /** Makes every page from-space. "aged" promotes the survivors of the last collection. */
  flip(promotes: "none" | "aged" | "all"): void {
    const eden = this.eden.takePages();
    const aged = this.survivors.takePages();
    this.fromPages = eden.concat(aged);
    const kind = promotes === "none" ? PageKind.Eden : PageKind.Aged;
    for (const page of promotes === "all" ? this.fromPages : aged) this.pool.relabel(page, PAGE_BYTES, kind);
  }

  /** After `flip`: has the scavenge promote what lives on an old page, and free it. */
  addToFromSpace(page: Address): void {
    this.pool.relabel(page, PAGE_BYTES, PageKind.Aged);
    this.fromPages.push(page);
  }

  addSurvivorPage(): void {
    this.survivors.addPage(this.pool.acquireReserved(PageKind.ToSpace));
  }

  releaseFromSpace(): void {
    for (const page of this.fromPages) this.pool.release(page);
    this.fromPages = [];
    this.reserveForCopying();
  }

  forEachObject(visit: ObjectVisitor): void {
    for (const range of this.eden.ranges().concat(this.survivors.ranges()))
      forEachObjectIn(this.pool.views, range, visit);
  }

  private reserveForCopying(): void {
    this.pool.reservedPages = Math.ceil(this.usedBytes / MIN_COPIED_BYTES_PER_PAGE) + COPY_RESERVE_SPARE_PAGES;
  }
}
