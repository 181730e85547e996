import { group } from "d3-array";
import type { DiagnosedFailure, LogAnalysis } from "../../analysis/log/analyse-log.ts";
import type { ProcessSummary } from "../../analysis/log/processes.ts";
import { type Block, heading, listing, pageOnly, paragraph, subheading, warning } from "../blocks.ts";
import { type Axis, BYTES_AXIS, lineChart, type Point, TIME_AXIS } from "../charts.ts";
import { html } from "../page.ts";
import { counted, formatBytes, formatCount, formatMs, formatShare } from "../units.ts";
import { explainFailure, OOM_TITLES } from "./oom-text.ts";

type GcEvents = LogAnalysis["gcEvents"];

const MAX_QUOTED_LINES = 5;
const LONG_SPAN_MS = 300_000;

/** Lists at most `top` failures and `top` processes. */
export function logReport(analysis: LogAnalysis, top: number): Block[] {
  const { gcEvents, outOfMemory, processes, unparsed } = analysis;
  const eventsByPid = group(gcEvents, ({ pid }) => pid);
  const busiest = processes.toSorted((a, b) => b.collections - a.collections);
  const rest = (count: number, noun: string): Block[] =>
    count > top ? [subheading(`${count - top} more ${noun}; --top shows more, and --json all.`)] : [];
  const blocks = [
    paragraph(`${counted(gcEvents.length, "collection")} and ${counted(outOfMemory.length, "OutOfMemoryError")}.`),
  ];
  if (unparsed.length > 0) {
    blocks.push(
      warning(`${counted(unparsed.length, "line looks", "lines look")} like the heap's but could not be read:`),
      listing(unparsed.slice(0, MAX_QUOTED_LINES).map(({ line, text }) => `line ${line}: ${text}`)),
    );
  }
  blocks.push(...outOfMemory.slice(0, top).flatMap(failureBlocks), ...rest(outOfMemory.length, "errors"));
  for (const process of busiest.slice(0, top))
    blocks.push(...processBlocks(process, eventsByPid.get(process.pid) ?? [], processes.length === 1));
  blocks.push(...rest(processes.length, "processes"));
  if (gcEvents.some(({ runtime }) => runtime === "art")) {
    blocks.push(
      heading("Note"),
      paragraph("ART logs only slow and explicit collections, so counts and times are lower bounds."),
    );
  }
  return blocks;
}

function failureBlocks(failure: DiagnosedFailure): Block[] {
  const process = failure.pid === undefined ? "" : `, process ${failure.pid}`;
  return [
    heading(`${OOM_TITLES[failure.kind]} (line ${failure.line}${process})`),
    ...(failure.message === "" ? [] : [listing([failure.message])]),
    ...explainFailure(failure).map(paragraph),
  ];
}

function processBlocks(summary: ProcessSummary, events: GcEvents, isAlone: boolean): Block[] {
  const { pid, process } = summary;
  const unnamed = isAlone ? "Collections" : "Lines that name no process";
  const title = pid === undefined ? unnamed : `Process ${pid}${process ? ` (${process})` : ""}`;
  const sentences = [timeInGc(summary), pauses(summary), heapSize(summary, events), floor(summary)];
  return [
    heading(title),
    ...sentences.filter((text) => text !== "").map(paragraph),
    pageOnly(() => html`${timelines(summary, events)}`),
  ];
}

function timeInGc({ collections, gcMs, spanMs, blockingCollections, waitedMs }: ProcessSummary): string {
  const share = spanMs ? `, ${formatShare(Math.min(1, gcMs / spanMs))} of ${formatMs(spanMs)}` : "";
  return [
    collections > 0 && `${counted(collections, "collection")} took ${formatMs(gcMs)}${share}.`,
    blockingCollections > 0 && `${formatCount(blockingCollections)} held up an allocation.`,
    waitedMs > 0 && `Threads waited ${formatMs(waitedMs)} for collections to end.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function pauses({ pauseMs, medianPauseMs, maxPauseMs }: ProcessSummary): string {
  if (maxPauseMs === undefined) return "";
  return `Pauses: ${formatMs(pauseMs)} in all, median ${formatMs(medianPauseMs!)}, longest ${formatMs(maxPauseMs)}.`;
}

function heapSize({ peakUsedBytes, limitBytes, softReferenceClearings }: ProcessSummary, events: GcEvents): string {
  const sizes = events.flatMap(({ usedBytes }) => usedBytes ?? []).map(formatBytes);
  const course =
    sizes.length > 1
      ? `${sizes[0]} at first, ${formatBytes(peakUsedBytes!)} at most, ${sizes.at(-1)} at last`
      : sizes[0];
  return [
    course && `In use after a collection: ${course}.`,
    limitBytes !== undefined && `The heap reached its limit of ${formatBytes(limitBytes)}.`,
    softReferenceClearings > 0 &&
      `Soft references were cleared ${softReferenceClearings === 1 ? "once" : counted(softReferenceClearings, "time")}, the last step before an OutOfMemoryError.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function floor({ floor }: ProcessSummary): string {
  if (floor === undefined) return "";
  const course = `from ${formatBytes(floor.firstBytes)} to ${formatBytes(floor.lastBytes)}`;
  if (!floor.isRising) return `The floor that collections reach does not rise steadily: it went ${course}.`;
  const rate = floor.bytesPerMinute === undefined ? "" : `, ${formatBytes(floor.bytesPerMinute)} a minute`;
  return `The floor that collections reach is rising, ${course}${rate}. That suggests a leak: compare two heap dumps.`;
}

function timelines({ spanMs, limitBytes }: ProcessSummary, events: GcEvents) {
  if (events.length < 2) return [];
  const x: Axis =
    spanMs === undefined
      ? { label: "collection", format: String }
      : { label: spanMs > LONG_SPAN_MS ? "minutes" : "seconds", format: String };
  const unitMs = spanMs! > LONG_SPAN_MS ? 60_000 : 1000;
  const pointsOf = (measure: (event: GcEvents[number]) => number | undefined): Point[] =>
    events.flatMap((event, index) => {
      const value = measure(event);
      return value === undefined
        ? []
        : [[spanMs === undefined ? index + 1 : (event.timeMs! - events[0].timeMs!) / unitMs, value] as const];
    });
  const sizes = [
    { name: "in use after a collection", points: pointsOf(({ usedBytes }) => usedBytes) },
    { name: "heap size", points: pointsOf(({ heapBytes }) => heapBytes) },
    ...(limitBytes === undefined
      ? []
      : [{ name: "limit", points: pointsOf(() => limitBytes), style: "dashed" as const }]),
  ];
  const times = [
    { name: "longest pause", points: pointsOf(({ pausesMs }) => Math.max(0, ...pausesMs)), style: "dots" as const },
    { name: "whole collection", points: pointsOf(({ totalMs }) => totalMs), style: "dots" as const },
  ];
  return [
    lineChart({ title: "Heap", series: sizes, x, y: BYTES_AXIS }),
    lineChart({ title: "Collections", series: times, x, y: TIME_AXIS }),
  ];
}
