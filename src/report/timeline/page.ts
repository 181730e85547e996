import { MAX_TIMELINE_ENTRIES } from "../../analysis/timeline/recorder.ts";
import {
  type Distribution,
  pausedMsOfFrames,
  summariseTimeline,
  type TimelineSummary,
  waitFor,
} from "../../analysis/timeline/summary.ts";
import { lengthOf, type Span, type Timeline } from "../../analysis/timeline/timeline.ts";
import { BYTES_AXIS, lineChart, type Point, TIME_AXIS } from "../charts.ts";
import type { Column } from "../columns.ts";
import { type Html, html, page, table } from "../page.ts";
import { counted, formatCount, formatMs, formatShare } from "../units.ts";
import { timelineChart } from "./chart.ts";

const LISTED_FRAMES = 10;
/** On each side of the span that a close-up shows. */
const CLOSE_UP_MARGIN_MS = 150;

export const truncationWarning = (): string =>
  `The recording stopped after ${formatCount(MAX_TIMELINE_ENTRIES)} entries, before the run ended.`;

export function timelineVerdict({ frames, lateFrames, pauses, idleShare }: TimelineSummary): string {
  const ofFrames = frames.count > 0 ? `${counted(frames.count, "frame")}, ${formatCount(lateFrames)} late. ` : "";
  if (idleShare === undefined) return `${ofFrames}The collector never ran.`;
  return `${ofFrames}The collector took ${formatMs(pauses.totalMs)}, ${formatShare(idleShare)} of it in idle time.`;
}

function figuresTable({ frames, pauses, framePauses }: TimelineSummary): Html {
  type Row = readonly [name: string, figures: Distribution];
  const timeColumn = (title: string, key: keyof Distribution): Column<Row> => ({
    title,
    cell: ([, figures]) => (figures.count > 0 ? formatMs(figures[key]) : "–"),
    isNumeric: true,
  });
  const columns: Column<Row>[] = [
    { title: "", cell: ([name]) => name },
    { title: "Count", cell: ([, { count }]) => formatCount(count), isNumeric: true },
    timeColumn("Median", "medianMs"),
    timeColumn("p99", "p99Ms"),
    timeColumn("Worst", "worstMs"),
    timeColumn("Total", "totalMs"),
  ];
  const ofFrames: Row[] = [
    ["Frames, from the refresh to their end", frames],
    ["Collection inside a frame, of the frames that had any", framePauses],
  ];
  return table(columns, [...(frames.count > 0 ? ofFrames : []), ["Pauses of the collector", pauses]]);
}

function slowestFrames(timeline: Timeline): Html {
  const pausedMs = pausedMsOfFrames(timeline);
  const rows = timeline.frames
    .map((frame, index) => ({ ...frame, index, totalMs: lengthOf(waitFor(frame)) }))
    .sort((a, b) => b.totalMs - a.totalMs)
    .slice(0, LISTED_FRAMES);
  const columns: Column<(typeof rows)[number]>[] = [
    { title: "Frame", cell: ({ index }) => formatCount(index + 1) },
    { title: "Due at", cell: ({ dueMs }) => formatMs(dueMs), isNumeric: true },
    { title: "Took", cell: ({ totalMs }) => formatMs(totalMs), isNumeric: true },
    { title: "Started late by", cell: ({ startMs, dueMs }) => formatMs(startMs - dueMs), isNumeric: true },
    { title: "In collection", cell: ({ index }) => formatMs(pausedMs[index]), isNumeric: true },
  ];
  return html`<h2>The slowest frames</h2>${closeUp(timeline, "Around the slowest frame", waitFor(rows[0]))}${table(columns, rows)}`;
}

function closeUp(timeline: Timeline, title: string, { startMs, endMs }: Span): Html {
  const fromMs = Math.max(0, startMs - CLOSE_UP_MARGIN_MS);
  return timelineChart(timeline, { title, fromMs, toMs: Math.min(timeline.durationMs, endMs + CLOSE_UP_MARGIN_MS) });
}

function collections(timeline: Timeline): Html {
  const longest = timeline.pauses.reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
  const points = timeline.pauses.flatMap(({ startMs, endMs, usedBytesBefore, usedBytes }): Point[] => [
    [startMs, usedBytesBefore],
    [endMs, usedBytes],
  ]);
  const heapChart = lineChart({
    title: "The heap before and after each pause",
    series: [{ name: "in use", points, style: "area" }],
    x: TIME_AXIS,
    y: BYTES_AXIS,
  });
  return html`<h2>Collections</h2>${closeUp(timeline, "Around the longest pause", longest)}${heapChart}`;
}

export function timelinePage(subject: string, timeline: Timeline): string {
  const summary = summariseTimeline(timeline);
  const body = html`<p class="verdict ${summary.lateFrames > 0 && "bad"}">${timelineVerdict(summary)}</p>
${timeline.isTruncated && html`<p class="warning">${truncationWarning()}</p>`}
${timelineChart(timeline, { title: "The whole run" })}
${figuresTable(summary)}
${timeline.frames.length > 0 && slowestFrames(timeline)}
${timeline.pauses.length > 0 && collections(timeline)}
<p class="faint">These are this machine's times, not a phone's.</p>`;
  return page({ title: `Timeline of ${subject}`, body });
}
