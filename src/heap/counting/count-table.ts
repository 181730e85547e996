/** A byte for each 8 bytes of the pool: the count and two flags of the object that starts there. */
import { PAGES_START } from "../layout.ts";
import type { Address, Ref } from "../views.ts";

export const enum CountFlag {
  /** It is in the buffer of possible roots of a garbage cycle. */
  Candidate = 0x40,
  /** Trial deletion has subtracted its edges. */
  Grey = 0x80,
}

/** Also the mask of the count. What passes it is kept in a map, so that counts stay exact. */
const MAX_INLINE_COUNT = 0x3f;

export const granuleOf = (address: Address): number => (address - PAGES_START) >> 3;

export class CountTable {
  /** Pages of it that are never written cost nothing. */
  private readonly entries: Uint8Array;
  private readonly excess = new Map<Ref, number>();

  constructor(poolEnd: Address) {
    this.entries = new Uint8Array(granuleOf(poolEnd));
  }

  countOf(object: Ref): number {
    const count = this.entries[granuleOf(object)] & MAX_INLINE_COUNT;
    return count === MAX_INLINE_COUNT ? count + (this.excess.get(object) ?? 0) : count;
  }

  isZero(object: Ref): boolean {
    return (this.entries[granuleOf(object)] & MAX_INLINE_COUNT) === 0;
  }

  increment(object: Ref): void {
    const index = granuleOf(object);
    if ((this.entries[index] & MAX_INLINE_COUNT) < MAX_INLINE_COUNT) this.entries[index]++;
    else this.excess.set(object, (this.excess.get(object) ?? 0) + 1);
  }

  decrement(object: Ref): void {
    const index = granuleOf(object);
    const excess = (this.entries[index] & MAX_INLINE_COUNT) === MAX_INLINE_COUNT ? this.excess.get(object) : undefined;
    if (excess === undefined) this.entries[index]--;
    else if (excess === 1) this.excess.delete(object);
    else this.excess.set(object, excess - 1);
  }

  has(object: Ref, flag: CountFlag): boolean {
    return (this.entries[granuleOf(object)] & flag) !== 0;
  }

  set(object: Ref, flag: CountFlag): void {
    this.entries[granuleOf(object)] |= flag;
  }

  clear(object: Ref, flags: number): void {
    this.entries[granuleOf(object)] &= ~flags;
  }
}
