import { BUFFER_LIMIT_OFFSET } from "../layout.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../views.ts";

/** Bump allocation through two control words, which emitted code may advance too. */
export class BumpBuffer {
  /** Where the current range begins and ends. The limit word may be lower than `end`. */
  start: Address = 0;
  end: Address = 0;

  private readonly words: Int32Array;
  private readonly topIndex: number;
  private readonly limitIndex: number;
  private retiredBytes = 0;

  constructor(views: MemoryViews, controlWords: Address) {
    this.words = views.i32;
    this.topIndex = controlWords >> 2;
    this.limitIndex = (controlWords + BUFFER_LIMIT_OFFSET) >> 2;
    this.reset();
  }

  get top(): Address {
    return this.words[this.topIndex];
  }

  /** Handed out since the last reset, from all ranges. */
  get allocatedBytes(): number {
    return this.retiredBytes + this.top - this.start;
  }

  /** Stops at the limit word, as emitted code does. */
  bump(bytes: number): Ref {
    return this.bumpBelow(this.words[this.limitIndex], bytes);
  }

  /** May pass a lowered limit word. */
  bumpToEnd(bytes: number): Ref {
    return this.bumpBelow(this.end, bytes);
  }

  /** Lets `bump` hand out at most this much more. */
  limitTo(bytes: number): void {
    this.words[this.limitIndex] = Math.min(this.end, this.top + Math.max(0, bytes));
  }

  refill(start: Address, end: Address): void {
    this.retiredBytes = this.allocatedBytes;
    this.start = this.words[this.topIndex] = start;
    this.end = this.words[this.limitIndex] = end;
  }

  reset(): void {
    this.refill(0, 0);
    this.retiredBytes = 0;
  }

  private bumpBelow(limit: Address, bytes: number): Ref {
    const object = this.top;
    if (bytes > limit - object) return NULL;
    this.words[this.topIndex] = object + bytes;
    return object as Ref;
  }
}
