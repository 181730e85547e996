// Charts as plain SVG, so that a page shows them without a script and prints them.

import { nice, ticks } from "d3-array";
import { type Html, html } from "./page.ts";

const WIDTH = 960;
const HEIGHT = 280;
const MARGIN = { left: 72, right: 32, top: 12, bottom: 40 };
const COLOURS = 6;

export type Point = readonly [x: number, y: number];

export interface Series {
  readonly name: string;
  /** In the order of x. */
  readonly points: readonly Point[];
  readonly style?: "line" | "dashed" | "dots";
}

export interface Axis {
  readonly label?: string;
  readonly format: (value: number) => string;
  /** Puts the ticks at round numbers of KB or MB. */
  readonly isBytes?: boolean;
}

const colourOf = (index: number): string => `var(--series-${index % COLOURS})`;

interface Scale {
  readonly ticks: number[];
  readonly place: (value: number) => number;
}

function scaleOf(values: readonly number[], axis: Axis, from: number, to: number): Scale {
  const low = values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  const unit = axis.isBytes && high >= 1024 ? 1024 ** Math.floor(Math.log2(high) / 10) : 1;
  const [start, end] = nice(low / unit, high > low ? high / unit : low / unit + 1, 6);
  return {
    ticks: ticks(start, end, 6).map((tick) => tick * unit),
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

/** The y axis starts at zero. Nothing is drawn if there are no points. */
export function lineChart(chart: { title: string; series: readonly Series[]; x: Axis; y: Axis }): Html {
  const all = chart.series.flatMap(({ points }) => points);
  if (all.length === 0) return html``;
  const [right, bottom] = [WIDTH - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = scaleOf(
    all.map((point) => point[0]),
    chart.x,
    MARGIN.left,
    right,
  );
  const y = scaleOf([0, ...all.map((point) => point[1])], chart.y, bottom, MARGIN.top);
  const marks = chart.series.map(({ points, style }, index) => {
    const places = thinned(points, x).map((point) => `${x.place(point[0])},${y.place(point[1])}`);
    const isDots = style === "dots" || points.length === 1;
    const path = isDots
      ? places.map((place) => `M${place}h0`).join("")
      : places.map((place, i) => (i ? "L" : "M") + place).join("");
    return html`<path d="${path}" fill="none" stroke="${colourOf(index)}" stroke-width="${isDots ? 5 : 1.8}" stroke-linecap="round" stroke-dasharray="${style === "dashed" && !isDots ? "6 5" : "none"}"/>`;
  });
  const rows = y.ticks.map(
    (tick) =>
      html`<path d="M${MARGIN.left},${y.place(tick)}H${right}" stroke="var(--rule)"/><text x="${MARGIN.left - 8}" y="${y.place(tick) + 4}" text-anchor="end">${chart.y.format(tick)}</text>`,
  );
  const columns = x.ticks.map(
    (tick) => html`<text x="${x.place(tick)}" y="${bottom + 18}" text-anchor="middle">${chart.x.format(tick)}</text>`,
  );
  const legend = chart.series.map(({ name }, i) => html`<span><i style="background:${colourOf(i)}"></i>${name}</span>`);
  return html`<figure><figcaption>${chart.title}</figcaption><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${chart.title}">${rows}${columns}<text x="${WIDTH / 2}" y="${HEIGHT - 4}" text-anchor="middle">${chart.x.label}</text>${marks}</svg><div class="legend">${legend}</div></figure>`;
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
      html`<tr><td style="width:35%">${name}</td><td><svg viewBox="0 0 100 2.4"><rect width="${((100 * value) / highest).toFixed(2)}" height="2.4" fill="${colourOf(0)}"/></svg></td><td class="number">${chart.format(value)}</td></tr>`,
  );
  return html`<figure><figcaption>${chart.title}</figcaption><table>${rows}</table></figure>`;
}
