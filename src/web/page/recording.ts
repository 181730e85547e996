// What a run has told the page about its heap.

import type { HeapPicture } from "../../api/memory/heap-watch.ts";
import type { GcEvent } from "../../heap/binding.ts";
import type { Point } from "../../report/charts.ts";
import type { HeapLimits } from "../protocol.ts";

export interface Moment extends HeapPicture {
  readonly atMs: number;
  /** The latest collection, if there was one since the picture before. */
  readonly collection: GcEvent | undefined;
}

/** Beyond these, every other one is dropped, so that a page left running does not grow. */
const MAX_MOMENTS = 600;
const MAX_READINGS = 40_000;

export class Recording {
  moments: Moment[] = [];
  /** Bytes in use over time. */
  readings: Point[] = [];
  peakBytes = 0;
  collections = 0;
  longestPauseMs = 0;

  private unpictured: GcEvent | undefined;

  constructor(
    readonly limits: HeapLimits,
    readonly collector: string,
  ) {}

  addCollection(atMs: number, collection: GcEvent): void {
    const { pauseMs, stepsMs, usedBytesBefore, usedBytes } = collection;
    this.addReading(atMs - pauseMs, usedBytesBefore);
    this.addReading(atMs, usedBytes);
    this.collections++;
    this.longestPauseMs = stepsMs.reduce((a, b) => Math.max(a, b), Math.max(this.longestPauseMs, pauseMs));
    this.unpictured = collection;
  }

  addPicture(atMs: number, picture: HeapPicture): void {
    if (this.moments.length === MAX_MOMENTS) this.moments = this.moments.filter((_, index) => index % 2 === 0);
    this.moments.push({ ...picture, atMs, collection: this.unpictured });
    this.unpictured = undefined;
    this.addReading(atMs, picture.usedBytes);
  }

  private addReading(atMs: number, usedBytes: number): void {
    // They go in pairs, as a collection's top and bottom do.
    if (this.readings.length === MAX_READINGS) this.readings = this.readings.filter((_, index) => index % 4 < 2);
    this.readings.push([atMs, usedBytes]);
    this.peakBytes = Math.max(this.peakBytes, usedBytes);
  }
}
