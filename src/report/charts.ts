// Charts as plain SVG, so that a page shows them without a script and prints them. Only the marks stretch with the
// page: text and strokes keep their size at any width.

import { nice, ticks } from "d3-array";
import { type Html, html } from "./page.ts";
import { formatBytes, formatMs } from "./units.ts";

/** Of the plot, in the units of its marks. */
const WIDTH = 1000;
const DEFAULT_HEIGHT = 220;
const COLOURS = 6;

export type Point = readonly [x: number, y: number];

export interface Series {
  readonly name: string;
  /** In the order of x. */
  readonly points: readonly Point[];
  /** "area" is a line with a tint below it. "dashed" suits a limit. */
  readonly style?: "line" | "area" | "dashed" | "dots";
}

/** A limit, from 0 to `endX`. */
export const limitSeries = (name: string, value: number, endX: number): Series => ({
  name,
  points: [0, endX].map((x) => [x, value]),
  style: "dashed",
});

export interface Axis {
  readonly label?: string;
  readonly format: (value: number) => string;
  /** Puts the ticks at round numbers of KB or MB. */
  readonly isBytes?: boolean;
  /** Values that it reaches besides the data's, so that several charts can share a scale. */
  readonly covers?: readonly number[];
}

export const BYTES_AXIS: Axis = { format: formatBytes, isBytes: true };
export const TIME_AXIS: Axis = { format: formatMs };

export interface LineChart {
  readonly title: string;
  readonly series: readonly Series[];
  readonly x: Axis;
  readonly y: Axis;
  /** Of the plot, in pixels. */
  readonly height?: number;
}

export const colourOf = (index: number): string => `var(--series-${index % COLOURS})`;

interface Scale {
  readonly ticks: number[];
  readonly place: (value: number) => number;
}

function scaleOf(values: readonly number[], axis: Axis, from: number, to: number, count: number): Scale {
  const low = values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  const unit = axis.isBytes && high >= 1024 ? 1024 ** Math.floor(Math.log2(high) / 10) : 1;
  const [start, end] = nice(low / unit, high > low ? high / unit : low / unit + 1, count);
  return {
    ticks: ticks(start, end, count).map((tick) => tick * unit),
    place: (value) => Math.round(10 * (from + ((value / unit - start) / (end - start)) * (to - from))) / 10,
  };
}

/** Keeps the lowest and the highest point of each pixel column, so that no spike is lost. */
function thinned(points: readonly Point[], x: Scale): readonly Point[] {
  if (points.length <= 2 * WIDTH) return points;
  const columns = new Map<number, [Point, Point]>();
  for (const point of points) {
    const column = Math.round(x.place(point[0]));
    const [lowest, highest] = columns.get(column) ?? [point, point];
    columns.set(column, [point[1] < lowest[1] ? point : lowest, point[1] > highest[1] ? point : highest]);
  }
  return [...columns.values()].flatMap((pair) => pair.sort((a, b) => a[0] - b[0]));
}

function marksOf({ points, style }: Series, index: number, x: Scale, y: Scale): Html {
  const colour = colourOf(index);
  // Where dots coincide, the first series still shows around the others.
  const dotWidth = index === 0 ? 8 : 5;
  const places = thinned(points, x).map((point) => `${x.place(point[0])},${y.place(point[1])}`);
  const stroke = (path: string, width: number, dashes = "none"): Html =>
    html`<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${dashes}" stroke-linecap="round" stroke-linejoin="round" vector-effect="non-scaling-stroke"/>`;
  if (places.length === 0) return html``;
  if (style === "dots" || places.length === 1) return stroke(places.map((place) => `M${place}h.01`).join(""), dotWidth);
  const line = `M${places.join("L")}`;
  if (style !== "area") return stroke(line, 1.8, style === "dashed" ? "6 5" : "none");
  return html`<path d="${line}V${y.place(0)}H${x.place(points[0][0])}Z" fill="${colour}" opacity=".14"/>${stroke(line, 1.8)}`;
}

/** The plot fills the width that it is given, and its labels hang outside: 64 pixels to the left, 40 below. */
export function linePlot(chart: LineChart): Html {
  const { height = DEFAULT_HEIGHT } = chart;
  const all = chart.series.flatMap(({ points }) => points);
  const [xs, ys] = [all.map((point) => point[0]), all.map((point) => point[1])];
  const x = scaleOf(xs.concat(chart.x.covers ?? []), chart.x, 0, WIDTH, 6);
  const y = scaleOf([0, ...ys], chart.y, height, 0, Math.round(height / 45));
  const rows = y.ticks.map(
    (tick) =>
      html`<line x2="100%" y1="${y.place(tick)}" y2="${y.place(tick)}" stroke="var(--rule)"/><text x="-8" y="${y.place(tick) + 4}" text-anchor="end">${chart.y.format(tick)}</text>`,
  );
  const columns = x.ticks.map(
    (tick) =>
      html`<text x="${((100 * x.place(tick)) / WIDTH).toFixed(1)}%" y="${height + 18}">${chart.x.format(tick)}</text>`,
  );
  const marks = chart.series.map((series, index) => marksOf(series, index, x, y));
  const label = chart.x.label && html`<text x="50%" y="${height + 36}" text-anchor="middle">${chart.x.label}</text>`;
  return html`<svg class="plot" height="${height}" overflow="visible" role="img" aria-label="${chart.title}">${rows}<g class="ticks" text-anchor="middle">${columns}</g>${label}<svg viewBox="0 0 ${WIDTH} ${height}" preserveAspectRatio="none" overflow="visible">${marks}</svg></svg>`;
}

/** The y axis starts at zero. Nothing is drawn if there are no points. */
export function lineChart(chart: LineChart): Html {
  if (chart.series.every(({ points }) => points.length === 0)) return html``;
  const legend = chart.series.map(
    ({ name, points, style }, i) =>
      points.length > 0 && html`<span><i class="${style}" style="background:${colourOf(i)}"></i>${name}</span>`,
  );
  return html`<figure><figcaption>${chart.title}</figcaption><div class="legend">${legend}</div>${linePlot(chart)}</figure>`;
}

export interface Bar {
  readonly name: string;
  readonly value: number;
}

/** Horizontal bars, in the order given. */
export function barChart(chart: { title: string; bars: readonly Bar[]; format: (value: number) => string }): Html {
  const highest = chart.bars.reduce((most, { value }) => Math.max(most, value), Number.MIN_VALUE);
  const rows = chart.bars.map(
    ({ name, value }) =>
      html`<span>${name}</span><span><i style="width:${((100 * value) / highest).toFixed(2)}%"></i></span><span>${chart.format(value)}</span>`,
  );
  return html`<figure><figcaption>${chart.title}</figcaption><div class="bars">${rows}</div></figure>`;
}
