import type { GcEvent } from "./binding.ts";

/** Decides how much may be allocated and when the whole heap is collected. All sizes are charged bytes. */
export interface SizingPolicy {
  /** No allocation takes the heap past this. It may change, but never above the heap's `maxBytes`. */
  readonly limitBytes: number;
  /** A full collection is due at the latest when what is tenured passes this. It never refuses an allocation. */
  readonly targetBytes: number;
  /** A small object causes a collection unless this much is left besides, for a thread-local buffer. */
  readonly bufferBytes?: number;
  /** False if a large array of primitives is charged its size, and not whole pages. */
  readonly roundsLargeObjects?: boolean;
  /** Whether an ordinary full collection clears every second soft reference whose referent nothing else holds. */
  readonly halvesSoftReferences?: boolean;
  /** What the heap has grown to, if that is not the greater of `usedBytes` and the target. */
  totalBytes?(usedBytes: number): number;
  /** Whether a collection made enough room to go on, even if the object would fit. */
  recoveredEnough(event: GcEvent): boolean;
  /** Called after every collection. */
  resize(event: GcEvent): void;
}

/** Fills the heap to the last byte of a fixed limit, and leaves the timing of full collections to the collector. */
export class FixedLimit implements SizingPolicy {
  readonly targetBytes: number;

  constructor(readonly limitBytes: number) {
    this.targetBytes = limitBytes;
  }

  recoveredEnough(): boolean {
    return true;
  }

  resize(): void {}
}

/** Lets the heap grow in proportion to what survived, so that collection takes a constant share of the time. */
export class GrowingTarget implements SizingPolicy {
  targetBytes: number;

  constructor(
    readonly limitBytes: number,
    private readonly minTargetBytes: number,
    private readonly growth: number,
  ) {
    this.targetBytes = Math.min(minTargetBytes, limitBytes);
  }

  recoveredEnough(): boolean {
    return true;
  }

  resize({ kind, usedBytes }: GcEvent): void {
    if (kind === "young") return;
    this.targetBytes = Math.min(Math.max(this.minTargetBytes, Math.ceil(this.growth * usedBytes)), this.limitBytes);
  }
}
