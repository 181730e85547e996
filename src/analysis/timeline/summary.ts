import { bisector, sum } from "d3-array";
import { type FrameSpan, lengthOf, type Span, type Timeline } from "./timeline.ts";

export interface Distribution {
  readonly count: number;
  readonly totalMs: number;
  readonly medianMs: number;
  readonly p99Ms: number;
  readonly worstMs: number;
}

export interface TimelineSummary {
  /** From the refresh that each was meant for to its end. */
  readonly frames: Distribution;
  /** Those that were not ready by the next refresh. */
  readonly lateFrames: number;
  readonly pauses: Distribution;
  /** For each frame that collection held up, before its start or after: by how long in all. */
  readonly framePauses: Distribution;
  /** The part of the collector's time that fell in idle gaps and held up no frame. Undefined if it took none. */
  readonly idleShare: number | undefined;
}

/** Percentiles are by nearest rank, and all is 0 if there are no times. */
export function distributionOf(timesMs: readonly number[]): Distribution {
  const sorted = Float64Array.from(timesMs).sort();
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return { count: sorted.length, totalMs: sum(timesMs), medianMs: at(0.5), p99Ms: at(0.99), worstMs: at(1) };
}

/** The time for which the user waited for a frame. */
export const waitFor = ({ dueMs, endMs }: FrameSpan): Span => ({ startMs: dueMs, endMs });

/** The parts of `span` that `others` cover. Those are in order, and do not overlap. */
function intersections(span: Span, others: readonly Span[]): Span[] {
  const first = bisector(({ endMs }: Span) => endMs).right(others, span.startMs);
  const parts: Span[] = [];
  for (let index = first; index < others.length && others[index].startMs < span.endMs; index++) {
    const { startMs, endMs } = others[index];
    parts.push({ startMs: Math.max(startMs, span.startMs), endMs: Math.min(endMs, span.endMs) });
  }
  return parts;
}

const overlapMs = (span: Span, others: readonly Span[]): number => sum(intersections(span, others).map(lengthOf));

/** For each frame, the wait for it less what is also a wait for the frame before, so that no pause counts twice. */
const separateWaits = (frames: readonly FrameSpan[]): Span[] =>
  frames.map(({ dueMs, endMs }, index) => ({ startMs: Math.max(dueMs, frames[index - 1]?.endMs ?? dueMs), endMs }));

/** For each frame, how long collection held it up. */
export const pausedMsOfFrames = ({ frames, pauses }: Timeline): number[] =>
  separateWaits(frames).map((wait) => overlapMs(wait, pauses));

/** For each pause, how much of it fell in idle gaps and held up no frame. */
export function idleMsOfPauses({ frames, pauses, idleGaps }: Timeline): number[] {
  const waits = separateWaits(frames);
  return pauses.map((pause) =>
    sum(intersections(pause, idleGaps).map((part) => lengthOf(part) - overlapMs(part, waits))),
  );
}

export function summariseTimeline(timeline: Timeline): TimelineSummary {
  const frameTimesMs = timeline.frames.map((frame) => lengthOf(waitFor(frame)));
  const pauses = distributionOf(timeline.pauses.map(lengthOf));
  return {
    frames: distributionOf(frameTimesMs),
    lateFrames: frameTimesMs.filter((ms) => ms > timeline.frameIntervalMs).length,
    pauses,
    framePauses: distributionOf(pausedMsOfFrames(timeline).filter((ms) => ms > 0)),
    idleShare: pauses.totalMs > 0 ? sum(idleMsOfPauses(timeline)) / pauses.totalMs : undefined,
  };
}
