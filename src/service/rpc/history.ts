import type { GcEvent } from "../../heap/binding.ts";
import type { Collection, HeapHistory, HeapInterval } from "./protocol.ts";

const MAX_INTERVALS = 512;
const FIRST_INTERVAL_MS = 25;
const RECENT_COLLECTIONS = 8;

const merged = (a: HeapInterval, b: HeapInterval): HeapInterval => ({
  startMs: a.startMs,
  lowBytes: Math.min(a.lowBytes, b.lowBytes),
  highBytes: Math.max(a.highBytes, b.highBytes),
  longestPauseMs: Math.max(a.longestPauseMs, b.longestPauseMs),
});

/** The whole run in bounded memory, so that a client who comes late sees what it missed. No peak is lost. */
export class HistoryKeeper {
  private intervalMs = FIRST_INTERVAL_MS;
  private intervals: HeapInterval[] = [];
  private totalPauseMs = 0;
  private readonly counts = { young: 0, full: 0 };
  private readonly recent: Collection[] = [];

  addCollection(atMs: number, { kind, reason, usedBytesBefore, usedBytes, pauseMs, stepsMs }: GcEvent): Collection {
    const collection = { atMs, generation: kind, reason, usedBytesBefore, usedBytes, pauseMs, stepsMs };
    this.counts[kind]++;
    this.totalPauseMs += stepsMs.reduce((total, ms) => total + ms, pauseMs);
    if (this.recent.unshift(collection) > RECENT_COLLECTIONS) this.recent.pop();
    const longestPauseMs = stepsMs.reduce((most, ms) => Math.max(most, ms), pauseMs);
    this.add({ startMs: atMs, lowBytes: usedBytes, highBytes: usedBytesBefore, longestPauseMs });
    return collection;
  }

  historyAt(uptimeMs: number, usedBytes: number): HeapHistory {
    this.add({ startMs: uptimeMs, lowBytes: usedBytes, highBytes: usedBytes, longestPauseMs: 0 });
    const { intervals, counts, totalPauseMs, recent } = this;
    return structuredClone({ type: "HeapHistory", uptimeMs, intervals, counts, totalPauseMs, recent });
  }

  private add(interval: HeapInterval): void {
    const { intervals, intervalMs } = this;
    const last = intervals.at(-1);
    const isSame = last && Math.floor(last.startMs / intervalMs) === Math.floor(interval.startMs / intervalMs);
    if (isSame) intervals[intervals.length - 1] = merged(last, interval);
    else intervals.push(interval);
    if (intervals.length <= MAX_INTERVALS) return;
    this.intervalMs *= 2;
    this.intervals = [];
    for (const each of intervals) this.add(each);
  }
}
