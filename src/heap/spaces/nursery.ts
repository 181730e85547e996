/**
 * Two semi-spaces, each a list of pages. Eden grows a page at a time, and a page is zeroed just before it is used,
 * so the program's first writes find it in cache.
 */
import { ALLOCATION_TOP, PAGE_BYTES, SURVIVOR_BUFFER } from "../layout.ts";
import { type Address, type AddressRange, NULL, type Ref } from "../views.ts";
import { BumpBuffer } from "./bump-buffer.ts";
import { PageKind, type PagePool } from "./page-pool.ts";

/** Pages filled in order through one buffer. */
class SemiSpace {
  private pages: Address[] = [];
  /** Where the objects of each page but the last end. */
  private tops: Address[] = [];

  constructor(readonly buffer: BumpBuffer) {}

  get pageCount(): number {
    return this.pages.length;
  }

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

/** Objects of up to 3/8 of a page can fill their copies' pages half as well as they filled their own. */
const COPY_RESERVE_FACTOR = 2;
const COPY_RESERVE_SPARE_PAGES = 8;

export class Nursery {
  readonly buffer: BumpBuffer;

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

  tryAllocate(bytes: number): Ref {
    const object = this.buffer.bumpToEnd(bytes);
    if (object !== NULL) return object;
    const { pool } = this;
    this.reserveForCopying();
    const { touchedEnd } = pool;
    const page = pool.tryAcquire(PageKind.Eden);
    if (page === 0) return NULL;
    if (page < touchedEnd) pool.views.u8.fill(0, page, page + PAGE_BYTES);
    this.eden.addPage(page);
    return this.buffer.bump(bytes);
  }

  /** Makes every page from-space. Survivors of the last scavenge are due for promotion, and on request all are. */
  flip(promotesAll: boolean): void {
    const eden = this.eden.takePages();
    const aged = this.survivors.takePages();
    this.fromPages = eden.concat(aged);
    for (const page of promotesAll ? this.fromPages : aged) this.pool.relabel(page, PAGE_BYTES, PageKind.Aged);
  }

  addSurvivorPage(): void {
    this.survivors.addPage(this.pool.acquireReserved(PageKind.ToSpace));
  }

  releaseFromSpace(): void {
    for (const page of this.fromPages) this.pool.release(page);
    this.fromPages = [];
    this.reserveForCopying();
  }

  /** Each is a gapless sequence of objects. */
  ranges(): AddressRange[] {
    return [...this.eden.ranges(), ...this.survivors.ranges()];
  }

  private reserveForCopying(): void {
    const pages = this.eden.pageCount + this.survivors.pageCount;
    this.pool.reservedPages = COPY_RESERVE_FACTOR * pages + COPY_RESERVE_SPARE_PAGES;
  }
}
