// What each process's heap did over a log.

import { group, max, min, quantile, sum } from "d3-array";
import { MB } from "../../android/sizes.ts";
import type { HeapLog } from "../../formats/gc-log/read-log.ts";

type Collections = HeapLog["collections"];

export interface Floor {
  readonly firstBytes: number;
  readonly lastBytes: number;
  readonly isRising: boolean;
  readonly bytesPerMinute: number | undefined;
}

export interface ProcessSummary {
  /** Absent for the lines that name no process. */
  readonly pid: number | undefined;
  readonly process: string | undefined;
  readonly collections: number;
  /** From the first logged collection to the last, if all have times. */
  readonly spanMs: number | undefined;
  readonly gcMs: number;
  readonly pauseMs: number;
  readonly medianPauseMs: number | undefined;
  readonly maxPauseMs: number | undefined;
  /** Threads waiting for a collection to end. */
  readonly waitedMs: number;
  /** Collections that an allocation had to wait for. */
  readonly blockingCollections: number;
  readonly peakUsedBytes: number | undefined;
  /** Known once the heap has reached it. */
  readonly limitBytes: number | undefined;
  readonly softReferenceClearings: number;
  /** What collections leave behind, early and late. Absent if there are too few to tell. */
  readonly floor: Floor | undefined;
}

const MIN_FLOOR_COLLECTIONS = 6;
const MAX_FLOOR_STRETCHES = 5;
const MIN_RISE_SHARE = 0.1;

export function summariseProcesses(log: HeapLog): ProcessSummary[] {
  const collectionsByPid = group(log.collections, ({ pid }) => pid);
  const noticesByPid = group(log.notices, ({ pid }) => pid);
  return [...new Set([...collectionsByPid.keys(), ...noticesByPid.keys()])].map((pid) => {
    const collections = collectionsByPid.get(pid) ?? [];
    const notices = noticesByPid.get(pid) ?? [];
    const pausesMs = collections.flatMap((collection) => collection.pausesMs);
    return {
      pid,
      process: [...collections, ...notices].find(({ process }) => process !== undefined)?.process,
      collections: collections.length,
      spanMs: spanOf(collections),
      gcMs: sum(collections, ({ totalMs }) => totalMs),
      pauseMs: sum(pausesMs),
      medianPauseMs: quantile(pausesMs, 0.5),
      maxPauseMs: max(pausesMs),
      waitedMs: sum(notices, ({ ms }) => ms),
      blockingCollections: collections.filter(({ cause }) => /^(Alloc|GC_FOR_M?ALLOC|GC_BEFORE_OOM)$/.test(cause))
        .length,
      peakUsedBytes: max(collections, ({ usedBytes }) => usedBytes),
      limitBytes: notices.findLast(({ kind }) => kind === "reached-limit")?.bytes,
      softReferenceClearings: notices.filter(({ kind }) => kind === "cleared-soft-references").length,
      floor: floorOf(collections),
    };
  });
}

/** A line is logged when its collection ends, so the span starts that much earlier. */
function spanOf(collections: Collections): number | undefined {
  const isTimed = collections.every(
    ({ timeMs }, index) => timeMs !== undefined && timeMs >= (collections[index - 1]?.timeMs ?? 0),
  );
  if (!isTimed || collections.length < 2) return undefined;
  return collections.at(-1)!.timeMs! - collections[0].timeMs! + collections[0].totalMs;
}

/**
 * The floor rises if the lowest point of every stretch is above that of the one before, which a heap that only warms
 * up or saws does not do. Young collections leave old garbage behind, so they count only when there are too few others.
 */
function floorOf(collections: Collections): Floor | undefined {
  const sized = collections.filter(({ usedBytes }) => usedBytes !== undefined);
  const thorough = sized.filter(({ collector }) => !/young|sticky/.test(collector ?? ""));
  const events = thorough.length >= MIN_FLOOR_COLLECTIONS ? thorough : sized;
  if (events.length < MIN_FLOOR_COLLECTIONS) return undefined;
  const count = Math.min(MAX_FLOOR_STRETCHES, Math.floor(events.length / 2));
  const lows = Array.from({ length: count }, (_, index) => {
    const stretch = events.slice(
      Math.floor((index * events.length) / count),
      Math.floor(((index + 1) * events.length) / count),
    );
    const lowestBytes = min(stretch, ({ usedBytes }) => usedBytes)!;
    return { bytes: lowestBytes, timeMs: stretch.find(({ usedBytes }) => usedBytes === lowestBytes)!.timeMs };
  });
  const [first, last] = [lows[0], lows[count - 1]];
  const riseBytes = last.bytes - first.bytes;
  const isSteady = lows.every((low, index) => index === 0 || low.bytes > lows[index - 1].bytes);
  const minutes = spanOf(events) === undefined ? 0 : (last.timeMs! - first.timeMs!) / 60_000;
  return {
    firstBytes: first.bytes,
    lastBytes: last.bytes,
    isRising: isSteady && riseBytes >= Math.max(MB, MIN_RISE_SHARE * first.bytes),
    bytesPerMinute: minutes > 0 ? Math.round(riseBytes / minutes) : undefined,
  };
}
