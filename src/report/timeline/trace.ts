// A timeline in Chrome's JSON trace format, which Perfetto opens.
import { waitFor } from "../../analysis/timeline/summary.ts";
import { lengthOf, type Section, type Span, type Timeline } from "../../analysis/timeline/timeline.ts";

/** Times are in microseconds. */
export interface TraceEvent {
  readonly name: string;
  /** A slice, a counter's value, the begin and the end of an asynchronous slice, or a track's name. */
  readonly ph: "X" | "C" | "b" | "e" | "M";
  readonly tid?: number;
  readonly ts?: number;
  readonly dur?: number;
  readonly cat?: string;
  readonly id?: string;
  readonly args?: Readonly<Record<string, string | number>>;
}

/** The format has tracks only for threads, so ours pose as threads. The guest's follow. */
export const enum Track {
  Frames = 1,
  Collector,
  Idle,
}

export function traceOf(timeline: Timeline, processName = "dexheap"): string {
  const microsOf = (ms: number): number => Math.round(1000 * (timeline.originMs + ms));
  const slice = (tid: number, name: string, { startMs, endMs }: Span, args?: TraceEvent["args"]): TraceEvent => {
    const ts = microsOf(startMs);
    return { name, ph: "X", tid, ts, dur: microsOf(endMs) - ts, args };
  };
  const counter = (name: string, atMs: number, args: TraceEvent["args"]): TraceEvent => ({
    name,
    ph: "C",
    ts: microsOf(atMs),
    args,
  });
  const trackName = (tid: number, name: string): TraceEvent => ({ name: "thread_name", ph: "M", tid, args: { name } });
  const sectionEvents = (section: Section, id: number): TraceEvent[] => {
    const { name, thread, startMs, endMs } = section;
    if (thread !== undefined) return [slice(Track.Idle + thread, name, section)];
    const common = { name, cat: "section", id: String(id), tid: Track.Frames };
    return [
      { ...common, ph: "b", ts: microsOf(startMs) },
      { ...common, ph: "e", ts: microsOf(endMs) },
    ];
  };
  const threads = new Set(timeline.sections.flatMap(({ thread }) => thread ?? []));
  const events: TraceEvent[] = [
    { name: "process_name", ph: "M", args: { name: processName } },
    trackName(Track.Frames, "Frames"),
    trackName(Track.Collector, "Collector"),
    trackName(Track.Idle, "Idle"),
    ...[...threads].map((thread) => trackName(Track.Idle + thread, `Thread ${thread}`)),
    ...timeline.frames.map((frame, index) => {
      const name = lengthOf(waitFor(frame)) > timeline.frameIntervalMs ? "Late frame" : "Frame";
      return slice(Track.Frames, name, frame, { number: index + 1, startedLateMs: frame.startMs - frame.dueMs });
    }),
    ...timeline.pauses.flatMap(({ job, usedBytesBefore, usedBytes, ...span }) => [
      slice(Track.Collector, job, span, { usedBytesBefore, usedBytes }),
      counter("Heap", span.startMs, { bytes: usedBytesBefore }),
      counter("Heap", span.endMs, { bytes: usedBytes }),
    ]),
    ...timeline.idleGaps.map((gap) => slice(Track.Idle, "Idle", gap)),
    // Of two slices that start in the same microsecond, a reader takes the first for the outer.
    ...timeline.sections.toSorted((a, b) => a.startMs - b.startMs).flatMap(sectionEvents),
    ...timeline.counters.map(({ name, atMs, value }) => counter(name, atMs, { value })),
  ];
  const lines = events.map((event) => JSON.stringify(Object.assign(event, { pid: 1 })));
  return `{"displayTimeUnit":"ms","traceEvents":[\n${lines.join(",\n")}\n]}\n`;
}
