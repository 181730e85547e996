/** The generational collector's space for promoted objects. It can set sparse pages aside, for scavenges to empty. */
import { OLD_MEDIUM_BUFFER, PAGE_BYTES, PROMOTION_BUFFER } from "../layout.ts";
import type { Address } from "../views.ts";
import { clearPageMarks, liveBytesOf } from "./mark-bitmap.ts";
import { MarkSweepSpace } from "./mark-sweep-space.ts";
import { PageKind, type PagePool } from "./page-pool.ts";

/** Emptying a fuller page copies more than it frees. */
const MAX_SPARSE_BYTES = PAGE_BYTES / 2;

export class OldSpace extends MarkSweepSpace {
  /** Set aside: nothing is promoted into them. Highest last. */
  private sparse: Address[] = [];

  constructor(pool: PagePool) {
    super(pool, PageKind.Old, PROMOTION_BUFFER, OLD_MEDIUM_BUFFER);
  }

  get hasSparsePages(): boolean {
    return this.sparse.length > 0;
  }

  /**
   * Of the pages that nothing was promoted into since the last mark, those with little alive, highest first. The
   * lowest are left out, as far as they are needed to take in what lives on the others.
   */
  findSparsePages(): Address[] {
    const liveOn = (page: Address): number => liveBytesOf(this.pool.views, page);
    const pages = this.withHoles.filter((page) => liveOn(page) <= MAX_SPARSE_BYTES);
    let homelessBytes = pages.reduce((sum, page) => sum + liveOn(page), 0);
    for (; homelessBytes >= PAGE_BYTES; homelessBytes -= PAGE_BYTES) pages.pop();
    return pages;
  }

  /** Call before a mark, which notes the slots that lead into these pages. */
  setAside(pages: readonly Address[]): void {
    for (const page of pages) this.pool.relabel(page, PAGE_BYTES, PageKind.Sparse);
    this.withHoles = this.withHoles.filter((page) => this.pool.kindAt(page) === PageKind.Old);
    this.sparse = pages.toReversed();
  }

  /** Leaves the pages that are still set aside where they are. Their holes are found again by the next sweep. */
  keepSparsePages(): void {
    for (const page of this.sparse) this.pool.relabel(page, PAGE_BYTES, PageKind.Old);
    this.sparse = [];
  }

  /** The last sparse pages that hold about `bytes` in all, or `maxPages` of them. They are this space's no longer. */
  surrenderSparsePages(bytes: number, maxPages: number): Address[] {
    const { views } = this.pool;
    const taken = new Set<Address>();
    for (let left = bytes; left > 0 && taken.size < maxPages && this.hasSparsePages; ) {
      const page = this.sparse.pop()!;
      taken.add(page);
      clearPageMarks(views, page);
      left -= liveBytesOf(views, page);
      this.markedBytes -= liveBytesOf(views, page);
    }
    this.pages = this.pages.filter((page) => !taken.has(page));
    return [...taken];
  }

  override beginSweep(): void {
    // The sweep frees those that have emptied by themselves.
    this.sparse = this.sparse.filter((page) => liveBytesOf(this.pool.views, page) > 0);
    super.beginSweep();
  }
}
