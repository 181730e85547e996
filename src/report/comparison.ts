import type { CollectorResult, Comparison } from "../analysis/compare/compare.ts";
import type { RunFigures, RunOutcome } from "../analysis/compare/measure.ts";
import { type Block, heading, htmlOf, pageOnly, paragraph, tableBlock, textOf, warning } from "./blocks.ts";
import { BYTES_AXIS, lineChart, type Point, TIME_AXIS } from "./charts.ts";
import type { Column } from "./columns.ts";
import { html, page } from "./page.ts";
import { formatBytes, formatCount, formatMs, formatShare } from "./units.ts";

const PROBLEMS: Record<Exclude<RunOutcome, "finished">, string> = {
  "out-of-memory": "ran out of memory",
  fragmentation: "ran out of memory by fragmentation",
  "too-slow": "did little but collect, and was stopped",
  failed: "did not exit with 0",
};

function figure(title: string, key: keyof CollectorResult, format: (value: number) => string): Column<CollectorResult> {
  return { title, isNumeric: true, cell: (row) => (row[key] === null ? "-" : format(row[key] as number)) };
}

const COLUMNS: readonly Column<CollectorResult>[] = [
  { title: "Collector", cell: ({ name }) => name },
  figure("Time", "timeMs", formatMs),
  figure("In GC", "gcTimeMs", formatMs),
  figure("GCs", "collections", formatCount),
  figure("Max pause", "maxPauseMs", formatMs),
  figure("p99", "p99PauseMs", formatMs),
  figure("Copied", "copiedBytes", formatBytes),
  figure("Fragm.", "fragmentation", formatShare),
  figure("Min heap", "minHeapBytes", formatBytes),
  figure("Min footprint", "minFootprintBytes", formatBytes),
];

export function problemOf({ name, outcome, limitBytes }: CollectorResult): string | undefined {
  return outcome === "finished"
    ? undefined
    : `Under ${name} the program ${PROBLEMS[outcome]}, with a limit of ${formatBytes(limitBytes)}.`;
}

function summary({ outcome, collectors }: Comparison): Block[] {
  const [first] = collectors;
  const warnings = collectors.flatMap((result) => {
    const differs = result.sameOutput ? [] : [`Under ${result.name} the output differs from that under ${first.name}.`];
    const stopped = result.sizes.filter((run) => run.outcome === "too-slow").at(-1);
    const slow = stopped ? [`In ${formatBytes(stopped.limitBytes)}, ${result.name} ${PROBLEMS["too-slow"]}.`] : [];
    return [problemOf(result) ?? differs, slow].flat();
  });
  return [
    heading(`Collectors, with a limit of ${formatBytes(first.limitBytes)}`),
    tableBlock(COLUMNS, collectors),
    heading(
      outcome === "agree" ? `All ${collectors.length} gave the same output.` : "They did not all give the same output.",
    ),
    ...warnings.map(warning),
    paragraph(
      "Min heap is the smallest limit that the program finished in. Min footprint is the memory that this took, " +
        "with the nursery, copy reserve, side tables and boot image. Fragmentation is the share of occupied pages " +
        "that held no object after a collection.",
    ),
  ];
}

function sizeChart(
  title: string,
  collectors: readonly CollectorResult[],
  x: keyof RunFigures,
  y: keyof RunFigures,
  label: string,
): Block {
  const pointsOf = (sizes: readonly RunFigures[]): Point[] =>
    sizes
      .filter((run) => run.outcome === "finished")
      .map((run): Point => [run[x] as number, run[y] as number])
      .sort(([a], [b]) => a - b);
  // The search for the smallest heap leaves the first collector with runs in heaps far larger than the others'.
  const largestBytes = Math.max(...collectors.slice(1).flatMap(({ sizes }) => sizes.map((run) => run.limitBytes)));
  const series = collectors.map(({ name, sizes }) => ({
    name,
    points: pointsOf(sizes.filter((run) => run.limitBytes <= largestBytes)),
  }));
  return pageOnly(() => lineChart({ title, series, x: { ...BYTES_AXIS, label }, y: TIME_AXIS }));
}

function timelines({ name, timeline, timeMs }: CollectorResult): Block[] {
  if (timeline.length === 0) return [heading(name), paragraph("It never had to collect.")];
  const used = timeline.flatMap(({ startMs, pauseMs, usedBytesBefore, usedBytes }): Point[] => [
    [startMs, usedBytesBefore],
    [startMs + pauseMs, usedBytes],
  ]);
  const occupied = timeline.map(({ startMs, pauseMs, occupiedBytes }): Point => [startMs + pauseMs, occupiedBytes]);
  const memory = [
    { name: "in objects", points: [[0, 0] as const, ...used] },
    { name: "in occupied pages, after each pause", points: occupied, style: "dashed" as const },
  ];
  const pauses = (["young", "full", "step"] as const).map((kind) => ({
    name: kind === "step" ? "first pause and slices of a mark" : kind,
    points: timeline.filter((pause) => pause.kind === kind).map(({ startMs, pauseMs }): Point => [startMs, pauseMs]),
    style: "dots" as const,
  }));
  const x = { ...TIME_AXIS, label: `time, of ${formatMs(timeMs)}`, covers: [0, timeMs] };
  return [
    heading(name),
    pageOnly(() => lineChart({ title: "Memory", series: memory, x, y: BYTES_AXIS })),
    pageOnly(() => lineChart({ title: "Pauses", series: pauses, x, y: TIME_AXIS })),
  ];
}

export const comparisonText = (comparison: Comparison): string => textOf(summary(comparison)).trimStart();

export function comparisonPage(program: string, comparison: Comparison): string {
  const { collectors } = comparison;
  const blocks = [
    ...summary(comparison),
    heading("Time against heap size"),
    sizeChart("Total time by limit", collectors, "limitBytes", "timeMs", "limit"),
    sizeChart("Time in the collector by footprint", collectors, "footprintBytes", "gcTimeMs", "footprint"),
    ...collectors.flatMap(timelines),
  ];
  return page({ title: `${program} under each collector`, body: html`${htmlOf(blocks)}` });
}
