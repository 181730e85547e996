// Shows one job at a time, as its events arrive.

import { summariseTimeline } from "../../analysis/timeline/summary.ts";
import type { Timeline } from "../../analysis/timeline/timeline.ts";
import { byId } from "../../report/browser/dom.ts";
import { timelineChart } from "../../report/timeline/chart.ts";
import { timelineVerdict } from "../../report/timeline/page.ts";
import type { JobEvent, Verdict } from "../protocol.ts";
import { HeapView } from "./heap-view.ts";
import { Output } from "./output.ts";
import { Recording } from "./recording.ts";

const MIN_REDRAW_MS = 60;
/** The page shares the machine with the program, so it rests this many times as long as it draws. */
const REST_PER_DRAWING = 10;

export class Results {
  private readonly heap = new HeapView();
  private output = new Output();
  private recording: Recording | undefined;
  private report: { fileName: string; page: string } | undefined;
  private drawTimer: number | undefined;
  private restMs = MIN_REDRAW_MS;

  constructor() {
    byId("save-output").onclick = () => save("output.txt", this.output.text);
    byId("save-report").onclick = () => save(this.report!.fileName, this.report!.page);
  }

  get isBusy(): boolean {
    return byId("results").ariaBusy === "true";
  }

  begin(): void {
    this.output = new Output();
    this.recording = this.report = undefined;
    this.heap.show(undefined);
    byId("frames").hidden = byId("report").hidden = true;
    this.setStatus({ tone: "neutral", text: "Starting…" }, true);
    this.draw();
  }

  receive(event: JobEvent): void {
    switch (event.type) {
      case "started":
        this.recording = new Recording(event.limits, event.collector);
        this.heap.show(this.recording);
        this.setStatus({ tone: "neutral", text: "Running…" }, true);
        break;
      case "progress":
        this.setStatus({ tone: "neutral", text: `Working: ${event.activity}…` }, true);
        break;
      case "output":
        this.output.add(event.stream, event.text);
        break;
      case "collection":
        this.recording!.addCollection(event.atMs, event.collection);
        break;
      case "picture":
        this.recording!.addPicture(event.atMs, event.picture);
        break;
      case "frames":
        showFrames(event.timeline);
        break;
      case "report":
        this.report = event;
        this.showReport();
        break;
      case "ended":
        return this.end(event.verdict);
    }
    this.drawTimer ??= window.setTimeout(() => this.draw(), this.restMs);
  }

  end(verdict: Verdict): void {
    this.draw();
    this.setStatus(verdict, false);
  }

  applyTheme(): void {
    this.heap.draw();
    this.showReport();
  }

  private showReport(): void {
    if (this.report === undefined) return;
    byId("report").hidden = false;
    const scheme = `<style>:root { color-scheme: ${document.documentElement.style.colorScheme} }</style>`;
    // A new frame each time: Chromium leaves one blank that is loaded again as it stops being hidden.
    const frame = byId("report-page");
    frame.replaceWith(Object.assign(frame.cloneNode(), { srcdoc: this.report.page + scheme }));
  }

  private draw(): void {
    const startMs = performance.now();
    clearTimeout(this.drawTimer);
    this.drawTimer = undefined;
    byId("printed").hidden = this.output.isEmpty && this.recording === undefined;
    this.output.draw();
    this.heap.draw();
    this.restMs = Math.max(MIN_REDRAW_MS, REST_PER_DRAWING * (performance.now() - startMs));
  }

  private setStatus({ tone, text }: Verdict, isBusy: boolean): void {
    Object.assign(byId("status"), { className: `verdict ${tone}`, textContent: text });
    byId("results").ariaBusy = String(isBusy);
    // A button that is disabled outright would lose the keyboard's focus.
    byId("stop").ariaDisabled = String(!isBusy);
  }
}

function showFrames(timeline: Timeline): void {
  const title = timelineVerdict(summariseTimeline(timeline));
  Object.assign(byId("frames"), { hidden: false, innerHTML: timelineChart(timeline, { title }).markup });
}

function save(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
