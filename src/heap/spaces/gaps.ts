/**
 * The gaps that a `malloc` heap would have between its objects, into which it would put large ones too. Ours have pages
 * of their own, so this only keeps the books: a large object that a gap could hold costs the limit nothing more.
 */
import { bisectLeft } from "d3-array";
import { LARGE_OBJECT_BYTES } from "../layout.ts";
import type { Address } from "../views.ts";

export class Gaps {
  takenBytes = 0;

  /** Those that could hold a large object, smallest first. */
  private readonly sizes: number[] = [];
  private largestScrapBytes = 0;

  /** `forEachHole` goes upwards. Holes that meet at the end of a page are one gap. */
  constructor(forEachHole: (visit: (start: Address, end: Address) => void) => void) {
    let [gapStart, gapEnd] = [0, 0];
    const closeGap = (): void => this.keep(gapEnd - gapStart, this.sizes.length);
    forEachHole((start, end) => {
      if (start !== gapEnd) {
        closeGap();
        gapStart = start;
      }
      gapEnd = end;
    });
    closeGap();
    this.sizes.sort((a, b) => a - b);
  }

  get largestBytes(): number {
    return this.sizes.at(-1) ?? this.largestScrapBytes;
  }

  /** Takes from the gap that fits best, if any does. */
  take(bytes: number): boolean {
    const [gapBytes] = this.sizes.splice(bisectLeft(this.sizes, bytes), 1);
    if (gapBytes === undefined) return false;
    this.keep(gapBytes - bytes, bisectLeft(this.sizes, gapBytes - bytes));
    this.takenBytes += bytes;
    return true;
  }

  private keep(bytes: number, index: number): void {
    if (bytes >= LARGE_OBJECT_BYTES) this.sizes.splice(index, 0, bytes);
    else this.largestScrapBytes = Math.max(this.largestScrapBytes, bytes);
  }
}
