// The heap of a run: its figures, its map at one moment, and its chart. It follows the run until the user picks a moment.

import type { GcEvent } from "../../heap/binding.ts";
import { byId, element } from "../../report/browser/dom.ts";
import { BYTES_AXIS, limitSeries, lineChart, type Series, TIME_AXIS } from "../../report/charts.ts";
import { formatBytes, formatCount, formatMs } from "../../report/units.ts";
import { drawHeapMap } from "./heap-map.ts";
import type { Moment, Recording } from "./recording.ts";

const REPLAY_STEP_MS = 160;
/** A limit further above the peak than this would flatten the curve. */
const CHARTED_LIMIT_RATIO = 8;

export class HeapView {
  private readonly slider = byId("moment") as HTMLInputElement;
  private recording: Recording | undefined;
  /** Undefined for the latest. */
  private chosen: number | undefined;
  private replayTimer: number | undefined;

  constructor() {
    this.slider.oninput = () => {
      this.pause();
      this.choose(this.slider.valueAsNumber);
    };
    byId("replay").onclick = () => (this.replayTimer === undefined ? this.replay() : this.pause());
    new ResizeObserver(() => this.draw()).observe(byId("map"));
  }

  show(recording: Recording | undefined): void {
    this.pause();
    [this.recording, this.chosen] = [recording, undefined];
    byId("heap").hidden = byId("heap-chart").hidden = recording === undefined;
  }

  draw(): void {
    const { recording, slider } = this;
    if (!recording?.moments.length) return;
    const { moments, collector } = recording;
    const last = moments.length - 1;
    const index = Math.min(this.chosen ?? last, last);
    const caption = `${formatMs(moments[index].atMs)}: ${describe(moments[index], index)}`;
    Object.assign(slider, { max: last, value: index, ariaValueText: caption });
    byId("caption").textContent = caption;
    // The latest picture may be much older than the latest collection.
    const usedBytes = index < last ? moments[index].usedBytes : recording.readings.at(-1)![1];
    byId("figures").replaceChildren(...figuresOf(recording, usedBytes));
    drawHeapMap(moments[index].pages, moments[last].pages.kinds.length, collector);
    byId("heap-chart").innerHTML = chartOf(recording, index < last ? moments[index] : undefined);
  }

  private choose(index: number): void {
    this.chosen = index < this.recording!.moments.length - 1 ? index : undefined;
    if (this.chosen === undefined) this.pause();
    this.draw();
  }

  private replay(): void {
    byId("replay").textContent = "Pause";
    this.replayTimer = window.setInterval(() => this.choose(this.chosen! + 1), REPLAY_STEP_MS);
    this.choose(this.chosen ?? 0);
  }

  private pause(): void {
    byId("replay").textContent = "Replay";
    clearInterval(this.replayTimer);
    this.replayTimer = undefined;
  }
}

function describe({ collection, usedBytes: nowBytes }: Moment, index: number): string {
  if (collection === undefined) return index === 0 ? "before the program starts" : "the program allocates";
  const { usedBytesBefore, usedBytes, copiedBytes, pauseMs } = collection;
  const freed = usedBytesBefore > usedBytes ? formatBytes(usedBytesBefore - usedBytes) : "nothing";
  const moved = copiedBytes > 0 ? ` and moved ${formatBytes(copiedBytes)}` : "";
  const prefix = nowBytes > usedBytes ? "the program allocates; earlier, " : "";
  return `${prefix}${nameOf(collection)} freed ${freed}${moved}, in ${formatMs(pauseMs)}`;
}

function nameOf({ kind, compacted, copiedBytes }: GcEvent): string {
  if (kind === "young") return copiedBytes > 0 ? "a scavenge" : "a young collection";
  return compacted ? "a compacting collection" : "a mark and sweep";
}

function figuresOf(recording: Recording, usedBytes: number): HTMLElement[] {
  const { limits, peakBytes, collections, longestPauseMs, collector } = recording;
  const limit = limits.largeHeap ? limits.largeBytes : limits.normalBytes;
  const figures = [
    ["In use", formatBytes(usedBytes)],
    ["Peak", formatBytes(peakBytes)],
    [limits.largeHeap ? "largeHeap limit" : "Limit", formatBytes(limit)],
    ["Collections", formatCount(collections)],
    ["Longest pause", collections > 0 ? formatMs(longestPauseMs) : "none"],
    ["Collector", collector],
  ];
  return figures.map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, value)));
}

function chartOf({ readings, limits, peakBytes }: Recording, moment: Moment | undefined): string {
  const { normalBytes, largeBytes } = limits;
  const endMs = readings.at(-1)![0];
  const limitLine = (name: string, bytes: number): Series => limitSeries(`${name} ${formatBytes(bytes)}`, bytes, endMs);
  const series: Series[] = [{ name: "in use", points: readings, style: "area" }];
  if (normalBytes <= CHARTED_LIMIT_RATIO * peakBytes) series.push(limitLine("limit", normalBytes));
  if (largeBytes > normalBytes && 2 * peakBytes >= normalBytes) series.push(limitLine("with largeHeap", largeBytes));
  if (moment) series.push({ name: "the map's moment", points: [0, peakBytes].map((bytes) => [moment.atMs, bytes]) });
  return lineChart({ title: "The heap against its limits", series, x: TIME_AXIS, y: BYTES_AXIS, height: 170 }).markup;
}
