import type { Scratch } from "./scratch.ts";

export const NO_NODE = -1;
const WORD = 0x1_0000_0000;

/**
 * Finds an object by its id. Ids are addresses, and objects mostly point at their neighbours, so the hash keeps
 * neighbours together: a scattering one would miss the processor's cache at every look-up.
 */
export class IdTable {
  private count = 0;
  private readonly lows: Int32Array;
  private readonly highs: Int32Array;
  private heads: Int32Array = new Int32Array(0);
  private chains: Int32Array = new Int32Array(0);
  private buckets = 1;

  constructor(capacity: number) {
    this.lows = new Int32Array(capacity);
    this.highs = new Int32Array(capacity);
  }

  /** Nodes are numbered in the order in which they are added. */
  add(id: number): void {
    this.lows[this.count] = id | 0;
    if (id >= WORD) this.highs[this.count] = id / WORD;
    this.count++;
  }

  /** Of two objects with one id, the first is found. */
  seal(scratch: Scratch): void {
    const { lows, highs, count } = this;
    const [heads, chains] = [scratch.take(NO_NODE), scratch.take()];
    [this.heads, this.chains, this.buckets] = [heads, chains, primeAtMost(count)];
    for (let node = count - 1; node >= 0; node--) {
      const bucket = this.bucketOf(lows[node], highs[node]);
      chains[node] = heads[bucket];
      heads[bucket] = node;
    }
  }

  find(id: number): number {
    const { lows, highs, chains } = this;
    const low = id | 0;
    const high = (id / WORD) | 0;
    let node = this.heads[this.bucketOf(low, high)];
    while (node !== NO_NODE && (lows[node] !== low || highs[node] !== high)) node = chains[node];
    return node;
  }

  release(scratch: Scratch): void {
    scratch.give(this.highs, this.lows, this.heads, this.chains);
  }

  private bucketOf(low: number, high: number): number {
    return (((low >>> 3) + Math.imul(high, 0x2545f491)) & 0x7fffffff) % this.buckets;
  }
}

/** A prime count of buckets spreads objects of any one size evenly. */
function primeAtMost(limit: number): number {
  for (let candidate = limit; candidate > 1; candidate--) {
    let divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor++;
    if (divisor * divisor > candidate) return candidate;
  }
  return 1;
}
