// Frames, collections and idle gaps on one time axis. It is drawn by pixel columns, so its size does not grow with the
// run, and no spike is lost.
import { nice, ticks } from "d3-array";
import { idleMsOfPauses, waitFor } from "../../analysis/timeline/summary.ts";
import { lengthOf, type Span, type Timeline } from "../../analysis/timeline/timeline.ts";
import { colourOf } from "../charts.ts";
import { type Html, html } from "../page.ts";
import { formatMs } from "../units.ts";

const COLUMNS = 1000;
const LANE_HEIGHT = 96;
const IDLE_LANE_HEIGHT = 14;
const LANE_GAP = 40;

const Colour = { Frame: 0, Trouble: 1, IdleCollection: 2, Collection: 4, Idle: 5 } as const;

export interface TimelineView {
  readonly title: string;
  /** By default the whole run. */
  readonly fromMs?: number;
  readonly toMs?: number;
}

interface Layer {
  readonly name: string;
  readonly colour: number;
  readonly spans: readonly Span[];
}

/** Calls `paint` for each column that a span touches, with the share of the column that it covers. */
function rasterise(
  spans: readonly Span[],
  view: Span,
  paint: (old: number, span: Span, cover: number) => number,
): Float64Array {
  const columns = new Float64Array(COLUMNS);
  const place = (ms: number): number => ((ms - view.startMs) / lengthOf(view)) * COLUMNS;
  for (const span of spans) {
    const [from, to] = [Math.max(0, place(span.startMs)), Math.min(COLUMNS, place(span.endMs))];
    for (let column = Math.floor(from); column < to; column++) {
      columns[column] = paint(columns[column], span, Math.min(to, column + 1) - Math.max(from, column));
    }
  }
  return columns;
}

/** The outline of columns that stand on `bottom`, stretched to the plot's width. Whatever is not zero stays visible. */
function skyline(heights: Float64Array, bottom: number, colour: number): Html {
  const rounded = Array.from(heights, (height) => (height > 0 ? Math.max(2, Math.round(height)) : 0));
  const steps = rounded.map((height, column) => (height === (rounded[column - 1] ?? 0) ? "" : `H${column}V${-height}`));
  return html`<svg y="${bottom}" height="1" viewBox="0 0 ${COLUMNS} 1" preserveAspectRatio="none" overflow="visible"><path d="M0,0${steps.join("")}H${COLUMNS}V0Z" fill="${colourOf(colour)}"/></svg>`;
}

const rule = (y: number, label: string, stroke = "var(--rule)", dashes = "none"): Html =>
  html`<line x2="100%" y1="${y.toFixed(1)}" y2="${y.toFixed(1)}" stroke="${stroke}" stroke-dasharray="${dashes}"/><text x="-8" y="${Math.round(y) + 4}" text-anchor="end">${label}</text>`;

const laneTitle = (title: string, top: number): Html => html`<text y="${top - 10}">${title}</text>`;

/** Each span is a bar as wide and as high as it is long. */
function barLane(title: string, layers: readonly Layer[], view: Span, top: number, budgetMs = 0): Html {
  const bottom = top + LANE_HEIGHT;
  const longest = layers.map(({ spans }) => rasterise(spans, view, (old, span) => Math.max(old, lengthOf(span))));
  const [, scaleMs] = nice(0, Math.max(1.1 * budgetMs, ...longest.flatMap((each) => Math.max(...each))) || 1, 4);
  const heightOf = (ms: number): number => (ms / scaleMs) * LANE_HEIGHT;
  return html`${laneTitle(title, top)}${ticks(0, scaleMs, 3).map((ms) => rule(bottom - heightOf(ms), formatMs(ms)))}${longest.map(
    (each, index) => skyline(each.map(heightOf), bottom, layers[index].colour),
  )}${budgetMs > 0 && rule(bottom - heightOf(budgetMs), "", "var(--faint)", "6 5")}`;
}

function idleLane(gaps: readonly Span[], view: Span, top: number): Html {
  const heights = rasterise(gaps, view, (old, _, cover) => old + cover * IDLE_LANE_HEIGHT);
  return html`${laneTitle("Idle", top)}${rule(top + IDLE_LANE_HEIGHT, "")}${skyline(heights, top + IDLE_LANE_HEIGHT, Colour.Idle)}`;
}

function timeAxis(view: Span, y: number): Html {
  const labels = ticks(view.startMs, view.endMs, 7).map((ms) => {
    const label = lengthOf(view) >= 2000 ? `${ms / 1000} s` : `${ms} ms`;
    return html`<text x="${((100 * (ms - view.startMs)) / lengthOf(view)).toFixed(1)}%" y="${y}">${label}</text>`;
  });
  return html`<g class="ticks" text-anchor="middle">${labels}</g>`;
}

/** A run without frames gets no lane for them. */
export function timelineChart(
  timeline: Timeline,
  { title, fromMs = 0, toMs = timeline.durationMs }: TimelineView,
): Html {
  const { frameIntervalMs, pauses, idleGaps } = timeline;
  const view = { startMs: fromMs, endMs: Math.max(toMs, fromMs + 1) };
  const waits = timeline.frames.map(waitFor);
  const isLate = (wait: Span): boolean => lengthOf(wait) > frameIntervalMs;
  const frameLayers: Layer[] = [
    { name: "frame", colour: Colour.Frame, spans: waits.filter((wait) => !isLate(wait)) },
    { name: "late frame", colour: Colour.Trouble, spans: waits.filter(isLate) },
  ];
  const idleMs = idleMsOfPauses(timeline);
  const isIdle = (pause: Span, index: number): boolean => idleMs[index] >= lengthOf(pause) / 2;
  const pauseLayers: Layer[] = [
    { name: "collection in idle time", colour: Colour.IdleCollection, spans: pauses.filter(isIdle) },
    {
      name: "collection in the way",
      colour: Colour.Collection,
      spans: pauses.filter((pause, index) => !isIdle(pause, index)),
    },
  ];

  const hasFrames = waits.length > 0;
  const framesTop = 16;
  const pausesTop = framesTop + (hasFrames ? LANE_HEIGHT + LANE_GAP : 0);
  const idleTop = pausesTop + LANE_HEIGHT + LANE_GAP;
  const height = idleTop + IDLE_LANE_HEIGHT;
  const framesTitle = `Frames, against ${formatMs(frameIntervalMs)}`;
  const marks = [
    hasFrames && barLane(framesTitle, frameLayers, view, framesTop, frameIntervalMs),
    barLane("Collections", pauseLayers, view, pausesTop),
    idleLane(idleGaps, view, idleTop),
    timeAxis(view, height + 18),
  ];
  const legend = [...(hasFrames ? frameLayers : []), ...pauseLayers, { name: "idle", colour: Colour.Idle }];
  const keys = legend.map(
    ({ name, colour }) => html`<span><i style="background:${colourOf(colour)}"></i>${name}</span>`,
  );
  return html`<figure><figcaption>${title}</figcaption><div class="legend">${keys}</div><svg class="plot" height="${height}" role="img" aria-label="${title}">${marks}</svg></figure>`;
}
