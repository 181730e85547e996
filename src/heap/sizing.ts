import type { GcEvent } from "./binding.ts";

/** Decides how much may be allocated and when the whole heap is collected. All sizes are charged bytes. */
export interface SizingPolicy {
  /** No allocation takes the heap past this. It may change, but never above the heap's `maxBytes`. */
  readonly limitBytes: number;
  /** A full collection is due once what survives young collections passes this. It never refuses an allocation. */
  readonly targetBytes: number;
  /** Whether a collection made enough room to go on, even if the object would fit. */
  recoveredEnough(event: GcEvent): boolean;
  /** Called after every collection. */
  resize(event: GcEvent): void;
}

const MIN_GROWTH_BYTES = 32 * 1024 * 1024;

/** Fills the heap to the last byte of a fixed limit, and collects it whole each time it has doubled. */
export class FixedLimit implements SizingPolicy {
  targetBytes: number;

  constructor(readonly limitBytes: number) {
    this.targetBytes = this.targetFor(0);
  }

  recoveredEnough(): boolean {
    return true;
  }

  resize({ kind, usedBytes }: GcEvent): void {
    if (kind === "full") this.targetBytes = this.targetFor(usedBytes);
  }

  private targetFor(liveBytes: number): number {
    return Math.min(this.limitBytes, liveBytes + Math.max(liveBytes, MIN_GROWTH_BYTES));
  }
}
