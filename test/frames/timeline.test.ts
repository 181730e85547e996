import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { MAX_TIMELINE_ENTRIES, TimelineRecorder } from "../../src/analysis/timeline/recorder.ts";
import { pausedMsOfFrames, summariseTimeline } from "../../src/analysis/timeline/summary.ts";
import type { Timeline } from "../../src/analysis/timeline/timeline.ts";
import { timelineChart } from "../../src/report/timeline/chart.ts";
import { timelinePage } from "../../src/report/timeline/page.ts";

function timelineOf(frames: number[][], pauses: number[][], idleGaps: number[][]): Timeline {
  const span = ([startMs, endMs]: number[]) => ({ startMs, endMs });
  return {
    ...new TimelineRecorder().timeline,
    frameIntervalMs: 10,
    durationMs: Math.max(0, ...[frames, pauses, idleGaps].map((spans) => spans.at(-1)?.at(-1) ?? 0)),
    frames: frames.map(([dueMs, ...rest]) => ({ dueMs, ...span(rest) })),
    pauses: pauses.map((pause) => ({ ...span(pause), job: "scavenge", usedBytesBefore: 2, usedBytes: 1 })),
    idleGaps: idleGaps.map(span),
  };
}

test("a collection that overruns its gap counts against the frame that it held up", () => {
  const frames = [
    [10, 13, 15],
    [20, 20, 32],
  ];
  const pauses = [
    [1, 3],
    [8, 13],
    [22, 23],
    [25, 27],
  ];
  const summary = summariseTimeline(timelineOf(frames, pauses, [[0, 13]]));
  assert.equal(summary.idleShare, 0.4);
  assert.equal(summary.lateFrames, 1);
  assert.deepEqual(summary.framePauses, { count: 2, totalMs: 6, medianMs: 3, p99Ms: 3, worstMs: 3 });
});

test("the time that frames lose to pauses is that of the milliseconds in both", () => {
  const spans = fc
    .uniqueArray(fc.nat(60))
    .map((edges) =>
      edges.sort((a, b) => a - b).flatMap((edge, index) => (index % 2 ? [[edges[index - 1], edge]] : [])),
    );
  const covers = (list: number[][], ms: number) => list.some((span) => span[0] <= ms && ms < span.at(-1)!);
  const property = fc.property(spans, spans, fc.nat(9), (work, pauses, lateMs) => {
    const frames = work.map(([startMs, endMs]) => [
      work[0][0] + Math.max(0, startMs - lateMs - work[0][0]),
      startMs,
      endMs,
    ]);
    const expected = [...Array(60).keys()].filter((ms) => covers(frames, ms) && covers(pauses, ms)).length;
    assert.equal(
      pausedMsOfFrames(timelineOf(frames, pauses, [])).reduce((a, b) => a + b, 0),
      expected,
    );
  });
  fc.assert(property, { seed: 7 });
});

test("a chart of a long run is small, and still shows its one late frame", () => {
  const frames = Array.from({ length: 20_000 }, (_, i) => [10 * i, 10 * i, 10 * i + 1 + (i % 3)]);
  const lateBars = (): string => /<path d="([^"]*)" fill="var\(--series-1\)"/.exec(chart())![1];
  const chart = (): string => timelineChart(timelineOf(frames, [], []), { title: "" }).markup;
  assert.doesNotMatch(lateBars(), /V-/);
  frames[10_000][0] -= 30;
  assert.match(lateBars(), /V-\d\d/);
  assert.ok(chart().length < 20_000);
});

test("a run in which nothing happened still has a page", () => {
  const page = timelinePage("<b>", timelineOf([], [], []));
  assert.match(page, /The collector never ran/);
  assert.doesNotMatch(page, /NaN|Infinity|<b>/);
});

test("a guest cannot make the recording grow without end", () => {
  const recorder = new TimelineRecorder();
  for (let i = 0; i < MAX_TIMELINE_ENTRIES + 10; i++) recorder.setCounter("n", i);
  recorder.beginSection(1, "late");
  recorder.endSection(1);
  const { counters, sections, isTruncated } = recorder.timeline;
  assert.deepEqual([counters.length, sections.length, isTruncated], [MAX_TIMELINE_ENTRIES, 0, true]);
});
