/**
 * An allocation space whose holes count against a limit, as those of a `malloc` heap do. A page counts as far as it
 * was ever filled, so the unusable end of a page, which is an artefact of the pool, is never held against a program.
 */
import { PAGE_BYTES } from "../layout.ts";
import type { Address } from "../views.ts";
import { AllocationSpace } from "./allocation-space.ts";
import type { BumpBuffer } from "./bump-buffer.ts";
import { Gaps } from "./gaps.ts";
import type { PagePool } from "./page-pool.ts";

export class BoundedSpace extends AllocationSpace {
  private filled = new Map<Address, number>();
  private filledBytes = 0;
  /** Lowest first. */
  private sweptWithHoles: Address[] = [];

  constructor(
    pool: PagePool,
    private readonly limitBytes: () => number,
  ) {
    super(pool);
  }

  /** What the limit leaves once objects and the holes between them are counted. */
  roomBytes(): number {
    this.recordFill(this.small);
    this.recordFill(this.medium);
    return this.limitBytes() - this.filledBytes;
  }

  /** As of the last sweep. It reads every survivor on a page with holes. */
  findGaps(): Gaps {
    return new Gaps((visit) => {
      for (const page of this.sweptWithHoles) {
        const filledEnd = page + this.filled.get(page)!;
        this.forEachHole(page, (start, end) => visit(start, Math.min(end, filledEnd)));
      }
    });
  }

  override sweepLazily(usesEveryHole?: boolean): void {
    this.recordFill(this.small);
    this.recordFill(this.medium);
    super.sweepLazily(usesEveryHole);
    this.sweptWithHoles = this.withHoles.toReversed();
    this.filled = new Map(this.pages.map((page) => [page, this.filled.get(page) ?? 0]));
    this.filledBytes = 0;
    for (const bytes of this.filled.values()) this.filledBytes += bytes;
  }

  protected override retire(buffer: BumpBuffer): void {
    this.recordFill(buffer);
    super.retire(buffer);
  }

  protected override addPage(bytes: number, isCopy: boolean): Address {
    return bytes <= this.roomBytes() ? super.addPage(bytes, isCopy) : 0;
  }

  private recordFill({ start, top }: BumpBuffer): void {
    const page = start & -PAGE_BYTES;
    const growth = top - page - (this.filled.get(page) ?? 0);
    if (growth <= 0) return;
    this.filled.set(page, top - page);
    this.filledBytes += growth;
  }
}
