// Takes pictures of a running program's heap. Each reads every object, so they are rationed: the program pays a small
// share of its time for them, and those taken while it sleeps are free.

import type { Heap } from "../../heap/heap.ts";
import type { PageMap } from "../../heap/page-map.ts";

export interface HeapPicture {
  readonly usedBytes: number;
  readonly pages: PageMap;
}

const SHARE_OF_TIME = 0.02;
/** Lets a short run be seen at all. */
const STARTING_CREDIT_MS = 60;
/** A picture is due once this share of the heap's pages has been allocated anew. */
const DUE_SHARE_OF_FOOTPRINT = 1 / 6;

export class HeapWatch {
  /** While set, only a sleep is used: a picture in the middle of a frame would itself make that frame late. */
  isTimeCritical = false;

  private readonly startMs = performance.now();
  private spentMs = 0;
  private sleptMs = 0;
  private lastCostMsPerByte = 0;
  private pictured = { allocatedBytes: -1, usedBytes: -1 };

  constructor(
    private readonly heap: Heap,
    private readonly listener: (picture: HeapPicture) => void,
  ) {
    heap.watchers.push({ bytesUntilDue: () => Number.POSITIVE_INFINITY, beforeAllocation: () => this.onAllocation() });
  }

  afterCollection(): void {
    this.takeIfAffordable(1);
  }

  beforeSleep(durationMs: number): void {
    this.sleptMs += durationMs;
    if (2 * this.expectedCostMs < durationMs) this.take();
  }

  /** Whatever it costs, unless nothing has changed. */
  take(): void {
    const { allocatedBytes, usedBytes } = this.heap;
    if (allocatedBytes === this.pictured.allocatedBytes && usedBytes === this.pictured.usedBytes) return;
    this.pictured = { allocatedBytes, usedBytes };
    const startMs = performance.now();
    this.listener({ usedBytes, pages: this.heap.pageMap() });
    this.lastCostMsPerByte = (performance.now() - startMs) / this.heap.footprintBytes;
  }

  private get expectedCostMs(): number {
    return this.lastCostMsPerByte * this.heap.footprintBytes;
  }

  private onAllocation(): void {
    const { allocatedBytes, footprintBytes } = this.heap;
    // It leaves credit for the picture after the next collection, which says more.
    if (allocatedBytes - this.pictured.allocatedBytes >= DUE_SHARE_OF_FOOTPRINT * footprintBytes)
      this.takeIfAffordable(2);
  }

  private takeIfAffordable(pictures: number): void {
    if (this.isTimeCritical) return;
    const startMs = performance.now();
    const creditMs = STARTING_CREDIT_MS + SHARE_OF_TIME * (startMs - this.startMs) + this.sleptMs / 2 - this.spentMs;
    if (creditMs < pictures * this.expectedCostMs) return;
    this.take();
    this.spentMs += performance.now() - startMs;
  }
}
