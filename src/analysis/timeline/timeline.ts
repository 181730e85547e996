// A run's frames, collections and idle gaps, as plain data. Times are real milliseconds since the VM started.
import type { Pause } from "../../heap/binding.ts";

export interface Span {
  readonly startMs: number;
  readonly endMs: number;
}

export interface FrameSpan extends Span {
  /** The refresh that it was meant for. It starts later if anything was in its way. */
  readonly dueMs: number;
}

export interface PauseSpan extends Span, Pick<Pause, "job" | "usedBytesBefore" | "usedBytes"> {}

/** From `android.os.Trace`. */
export interface Section extends Span {
  readonly name: string;
  /** Undefined for an asynchronous section. */
  readonly thread: number | undefined;
}

export interface CounterValue {
  readonly name: string;
  readonly atMs: number;
  readonly value: number;
}

/** Each list is in the order in which its entries ended. */
export interface Timeline {
  /** The host's monotonic clock at time 0. Unless the run has a seed, `System.nanoTime` reads the same clock. */
  readonly originMs: number;
  readonly durationMs: number;
  readonly frameIntervalMs: number;
  readonly frames: readonly FrameSpan[];
  readonly pauses: readonly PauseSpan[];
  /** No thread had work, or a looper lent its time to the collector. */
  readonly idleGaps: readonly Span[];
  readonly sections: readonly Section[];
  readonly counters: readonly CounterValue[];
  /** The recording was full before the run ended. */
  readonly isTruncated: boolean;
}

export const lengthOf = ({ startMs, endMs }: Span): number => endMs - startMs;
