/**
 * The one source of memory for every space. Touched memory is never returned to the system, so the pool hands out
 * the lowest free pages first. A free page has no mark bit set and no owner.
 */
import {
  CARD_SHIFT,
  CARD_TABLE,
  Card,
  PAGE_BYTES,
  PAGE_KINDS,
  PAGE_OWNERS,
  PAGE_SHIFT,
  PAGES_START,
} from "../layout.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../views.ts";

/** Ordered so that one comparison tells young from old, and copied from not. Addresses outside the pool are Free. */
export const enum PageKind {
  Free,
  Immortal,
  Old,
  /** An old page that is to be emptied. Slots that hold its objects are noted in their cards. */
  Sparse,
  Pinned,
  Large,
  /** Where a scavenge puts first-time survivors. */
  ToSpace,
  YoungLarge,
  /** Its survivors are copied to ToSpace. */
  Eden,
  /** Its survivors are promoted. */
  Aged,
}

/** Repeated, it is an odd, negative word: neither a shape nor a reference. */
const POISON = 0xbd;
const FIRST_PAGE = PAGES_START >> PAGE_SHIFT;
const LONGEST_HINTED_RUN = 32;

export const pageCountFor = (bytes: number): number => Math.ceil(bytes / PAGE_BYTES);

export class PagePool {
  /** The large objects that the running collection has freed, and their charge. */
  freedLarge = { objects: 0, bytes: 0 };
  /** Pages that only a collection may take, so that copying cannot fail half-way. */
  reservedPages = 0;
  /** No page at or above this was ever handed out, so all of them are still zero. */
  touchedEnd: Address = PAGES_START;

  private usedPages = 0;
  private immortalPages = 0;
  private readonly endPage: number;
  /** No free run of `index` pages starts below this page. */
  private readonly searchFrom = new Int32Array(LONGEST_HINTED_RUN + 1).fill(FIRST_PAGE);
  private areHintsStale = false;

  constructor(
    readonly views: MemoryViews,
    readonly end: Address,
    readonly poisonsFreedMemory: boolean,
  ) {
    this.endPage = end >> PAGE_SHIFT;
  }

  get usedBytes(): number {
    return this.usedPages * PAGE_BYTES;
  }

  /** The most that was ever in use, with the gaps between. The system has supplied all of it. */
  get touchedBytes(): number {
    return this.touchedEnd - PAGES_START;
  }

  /** The pages of every space but the immortal one. */
  mortalBytes(): number {
    return (this.usedPages - this.immortalPages) * PAGE_BYTES;
  }

  kindAt(address: Address): PageKind {
    return this.views.u8[PAGE_KINDS + (address >>> PAGE_SHIFT)];
  }

  /** The large object that covers this address's page, or NULL. */
  ownerAt(address: Address): Ref {
    return this.views.loadRef(PAGE_OWNERS + 4 * (address >> PAGE_SHIFT));
  }

  isYoung(object: Ref): boolean {
    return this.kindAt(object) >= PageKind.ToSpace;
  }

  /** A page of arbitrary bytes, or 0. */
  tryAcquire(kind: PageKind): Address {
    return this.hasRoomFor(1) ? this.acquireReserved(kind) : 0;
  }

  /** As `tryAcquire`, for a collection. */
  acquireReserved(kind: PageKind): Address {
    const page = this.findRun(1);
    if (page === 0) throw new Error("A collection used up its reserve of pages.");
    this.claim(page, kind);
    return page;
  }

  /** Pages of its own for one zeroed object, or NULL. */
  tryAcquireRun(bytes: number, kind: PageKind): Ref {
    const count = pageCountFor(bytes);
    const start = this.hasRoomFor(count) ? this.findRun(count) : 0;
    if (start === 0) return NULL;
    this.views.fill(0, start, Math.min(start + bytes, this.touchedEnd));
    for (let page = start; page < start + bytes; page += PAGE_BYTES) {
      this.claim(page, kind);
      this.setOwner(page, start);
    }
    return start as Ref;
  }

  /** Takes one particular free page. */
  claim(page: Address, kind: PageKind): void {
    this.relabel(page, PAGE_BYTES, kind);
    // The barrier dirties cards on young pages too, and nothing else cleans those.
    if (kind !== PageKind.Eden && kind !== PageKind.ToSpace) this.setCards(page, page + PAGE_BYTES, Card.Clean);
    this.touchedEnd = Math.max(this.touchedEnd, page + PAGE_BYTES);
    this.usedPages++;
  }

  release(start: Address, bytes: number = PAGE_BYTES): void {
    if (this.poisonsFreedMemory) this.poison(start, start + bytes);
    this.relabel(start, bytes, PageKind.Free);
    for (let page = start; page < start + bytes; page += PAGE_BYTES) this.setOwner(page, NULL);
    this.usedPages -= pageCountFor(bytes);
    this.areHintsStale = true;
  }

  relabel(start: Address, bytes: number, kind: PageKind): void {
    const { u8 } = this.views;
    for (let page = start; page < start + bytes; page += PAGE_BYTES) u8[PAGE_KINDS + (page >> PAGE_SHIFT)] = kind;
    if (kind === PageKind.Immortal) this.immortalPages += pageCountFor(bytes);
  }

  poison(start: Address, end: Address): void {
    this.views.fill(POISON, start, end);
  }

  cardAt(address: Address): Card {
    return this.views.u8[CARD_TABLE + (address >> CARD_SHIFT)];
  }

  setCard(address: Address, state: Card): void {
    this.views.u8[CARD_TABLE + (address >> CARD_SHIFT)] = state;
  }

  /** Sets every card that overlaps a non-empty range. */
  setCards(start: Address, end: Address, state: Card): void {
    this.views.fill(state, CARD_TABLE + (start >> CARD_SHIFT), CARD_TABLE + ((end - 1) >> CARD_SHIFT) + 1);
  }

  /** Of the pages that were ever used. */
  countWrittenCards(): number {
    const { i32 } = this.views;
    const end = (CARD_TABLE + (this.touchedEnd >> CARD_SHIFT)) >> 2;
    let count = 0;
    for (let word = (CARD_TABLE + (PAGES_START >> CARD_SHIFT)) >> 2; word < end; word++) {
      // The product's top byte is the sum of the four.
      count += Math.imul((i32[word] >> 1) & 0x01010101, 0x01010101) >>> 24;
    }
    return count;
  }

  /** In address order. */
  pagesWhere(matches: (kind: PageKind) => boolean): Address[] {
    const pages: Address[] = [];
    for (let page = PAGES_START; page < this.touchedEnd; page += PAGE_BYTES) {
      if (matches(this.kindAt(page))) pages.push(page);
    }
    return pages;
  }

  /** Takes over page tables that were loaded from an image, whose pages all start below `end`. */
  adoptPages(end: Address): void {
    this.touchedEnd = Math.max(PAGES_START, pageCountFor(end) * PAGE_BYTES);
    this.usedPages = this.pagesWhere((kind) => kind !== PageKind.Free).length;
    this.immortalPages = this.usedPages;
  }

  largestFreeRunBytes(): number {
    let largest = 0;
    let run = 0;
    for (let page = FIRST_PAGE; page < this.endPage; page++) {
      run = this.views.u8[PAGE_KINDS + page] === PageKind.Free ? run + 1 : 0;
      largest = Math.max(largest, run);
    }
    return largest * PAGE_BYTES;
  }

  /** Besides the reserve. */
  hasRoomFor(count: number): boolean {
    return this.usedPages + count + this.reservedPages <= this.endPage - FIRST_PAGE;
  }

  private setOwner(page: Address, owner: Address): void {
    this.views.i32[(PAGE_OWNERS >> 2) + (page >> PAGE_SHIFT)] = owner;
  }

  private findRun(count: number): Address {
    if (this.areHintsStale) this.searchFrom.fill(FIRST_PAGE);
    this.areHintsStale = false;
    const { u8 } = this.views;
    let run = 0;
    for (let page = this.searchFrom[Math.min(count, LONGEST_HINTED_RUN)]; page < this.endPage; page++) {
      run = u8[PAGE_KINDS + page] === PageKind.Free ? run + 1 : 0;
      if (run < count) continue;
      const first = page + 1 - count;
      if (count <= LONGEST_HINTED_RUN) this.searchFrom[count] = first;
      return first << PAGE_SHIFT;
    }
    return 0;
  }
}
