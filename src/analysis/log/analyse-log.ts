import { bisector, group } from "d3-array";
import type { Device } from "../../android/device.ts";
import type { HeapLog } from "../../formats/gc-log/read-log.ts";
import type { Mapping } from "../../formats/r8-mapping.ts";
import { type Diagnosis, diagnose } from "./diagnose.ts";
import { type ProcessSummary, summariseProcesses } from "./processes.ts";

export type DiagnosedFailure = HeapLog["failures"][number] & Diagnosis;

export interface LogAnalysis {
  readonly gcEvents: HeapLog["collections"];
  readonly notices: HeapLog["notices"];
  readonly processes: ProcessSummary[];
  readonly outOfMemory: DiagnosedFailure[];
  readonly unparsed: HeapLog["unparsed"];
}

/** A collection further back than this says nothing about the heap at a failure. */
const MAX_CONTEXT_LINES = 50;

export function analyseLog(log: HeapLog, devices: readonly Device[], mapping?: Mapping): LogAnalysis {
  const collections = group(log.collections, ({ pid }) => pid);
  const limits = group(
    log.notices.filter(({ kind }) => kind === "reached-limit"),
    ({ pid }) => pid,
  );
  const byLine = bisector<{ line: number }, number>(({ line }) => line);
  const latest = <Item extends { line: number }>(items: Item[] | undefined, line: number): Item | undefined =>
    items?.[byLine.left(items, line) - 1];
  const outOfMemory = log.failures.map((raw) => {
    const failure = { ...raw, frames: raw.frames.flatMap((frame) => mapping?.retrace(frame) ?? frame) };
    const collection = latest(collections.get(raw.pid), raw.line);
    const isRecent = collection !== undefined && raw.line - collection.line <= MAX_CONTEXT_LINES;
    const context = {
      limitBytes: latest(limits.get(raw.pid), raw.line)?.bytes,
      usedBytes: isRecent ? collection.usedBytes : undefined,
    };
    return { ...failure, ...diagnose(failure, context, devices) };
  });
  const { notices, unparsed } = log;
  return { gcEvents: log.collections, notices, processes: summariseProcesses(log), outOfMemory, unparsed };
}
