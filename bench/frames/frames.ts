// The frame benchmark. docs/frames.md gives its method.
import { existsSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { BuildError } from "../../scripts/support/bundle.js";
import { CACHE, writeAtomically } from "../../scripts/support/files.ts";
import { summariseTimeline, type TimelineSummary } from "../../src/analysis/timeline/summary.ts";
import type { Timeline } from "../../src/analysis/timeline/timeline.ts";
import { type Block, heading, htmlOf, pageOnly, paragraph, tableBlock, textOf } from "../../src/report/blocks.ts";
import type { Column } from "../../src/report/columns.ts";
import { page } from "../../src/report/page.ts";
import { timelineChart } from "../../src/report/timeline/chart.ts";
import { traceOf } from "../../src/report/timeline/trace.ts";
import { formatMs, formatShare } from "../../src/report/units.ts";
import { readText, readWords } from "../../test/corpus/cases.ts";
import { differenceFrom } from "../../test/support/compare.ts";
import { runDexheap, runHotSpot } from "../../test/support/vms.ts";
import { ARGUMENTS_FILE, classesOf } from "../programs.ts";
import { dartAt, dexheapWith, g1, REFRESH_RATE_HZ, type Runner, runScene, type Workload } from "./rivals.ts";

const OUTPUT = join(CACHE, "frames");
const PACED: Workload = { liveMb: 50, limitMb: 256, isPaced: true, warmUpFrames: 120, frames: 1000 };
const LARGE: Workload = { liveMb: 500, limitMb: 1024, isPaced: false, warmUpFrames: 300, frames: 4000 };
const MIN_IDLE_SHARE = 0.9;
const MAX_PAUSE_RATIO = 0.5;

export interface FrameOptions {
  /** The corpus's programs, which hold `frames`. */
  readonly directory: string;
  /** Runs the cases whose name contains one of these: paced, large or corpus. */
  readonly filters: readonly string[];
  readonly frames?: number | undefined;
  /** For dexheap. */
  readonly flags: readonly string[];
}

interface Result extends TimelineSummary {
  readonly vm: string;
  readonly timeline: Timeline;
}

const timeColumn = <Row>(title: string, ms: (row: Row) => number): Column<Row> => ({
  title,
  cell: (row) => formatMs(ms(row)),
  isNumeric: true,
});

const COLUMNS: Column<Result>[] = [
  { title: "VM", cell: ({ vm }) => vm },
  timeColumn("median", ({ frames }) => frames.medianMs),
  timeColumn("worst", ({ frames }) => frames.worstMs),
  { title: "late", cell: ({ lateFrames }) => String(lateFrames), isNumeric: true },
  timeColumn("all pauses", ({ pauses }) => pauses.totalMs),
  timeColumn("longest", ({ pauses }) => pauses.worstMs),
  { title: "in idle gaps", cell: ({ idleShare }) => formatShare(idleShare ?? 0), isNumeric: true },
  { title: "frames paused", cell: ({ framePauses }) => String(framePauses.count), isNumeric: true },
  timeColumn("p99 in one", ({ framePauses }) => framePauses.p99Ms),
  timeColumn("worst in one", ({ framePauses }) => framePauses.worstMs),
];

const verdict = (isMet: boolean, text: string): Block => paragraph(`${isMet ? "Met" : "MISSED"}: ${text}`);

function ratioVerdict(what: string, ownMs: number, rival: string, rivalMs: number, most: number): Block {
  const ratio = rivalMs > 0 ? `, ${(ownMs / rivalMs).toFixed(2)} times` : "";
  const figures = `${formatMs(ownMs)} against ${rival}'s ${formatMs(rivalMs)}${ratio}`;
  return verdict(ownMs <= most * rivalMs, `${what} is ${figures} (target: ${most} or less).`);
}

/** One VM at a time. All must draw the same picture. */
async function compareOn(name: string, workload: Workload, runners: Record<string, Runner>): Promise<Result[]> {
  const [results, checksums] = [[] as Result[], new Set<string>()];
  for (const [vm, runner] of Object.entries(runners)) {
    const { timeline, checksum } = await runScene(vm, runner, workload);
    if (checksums.add(checksum).size > 1) throw new BuildError(`${vm} drew another picture than dexheap.`);
    results.push({ vm, timeline, ...summariseTimeline(timeline) });
    writeAtomically(join(OUTPUT, `${name}-${vm.toLowerCase()}.json`), traceOf(timeline, vm));
  }
  return results;
}

const chartsOf = (results: readonly Result[]): Block[] =>
  results.map(({ vm, timeline }) => pageOnly(() => timelineChart(timeline, { title: vm })));

async function paced({ frames = PACED.frames, flags }: FrameOptions): Promise<Block[]> {
  const places = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "dart"));
  const dart = process.env.DEXHEAP_DART ?? places.find(existsSync);
  const runners = { dexheap: dexheapWith(flags), G1: g1, ...(dart && { Dart: dartAt(dart) }) };
  const [own, ...rivals] = await compareOn("paced", { ...PACED, frames }, runners);
  const idleShare = own.idleShare ?? 0;
  return [
    heading(`${frames} frames at ${REFRESH_RATE_HZ} Hz, with ${PACED.liveMb} MB live`),
    tableBlock(COLUMNS, [own, ...rivals]),
    verdict(
      idleShare >= MIN_IDLE_SHARE,
      `${formatShare(idleShare)} of collection time is in idle gaps (target: ${formatShare(MIN_IDLE_SHARE)} or more).`,
    ),
    ...rivals.flatMap(({ vm, framePauses }) => [
      ratioVerdict("the worst pause in a frame", own.framePauses.worstMs, vm, framePauses.worstMs, MAX_PAUSE_RATIO),
      ratioVerdict("the p99 pause in a frame", own.framePauses.p99Ms, vm, framePauses.p99Ms, MAX_PAUSE_RATIO),
    ]),
    ...(dart ? [] : [paragraph("Not measured: Dart. Put `dart` on the PATH, or name it in DEXHEAP_DART.")]),
    ...chartsOf([own, ...rivals]),
  ];
}

/** Under the same limit G1 may fall back on full collections, which would flatter us, so it also runs with twice that. */
async function large({ frames = LARGE.frames, flags }: FrameOptions): Promise<Block[]> {
  const roomyG1: Runner = (workload, logPath) => g1({ ...workload, limitMb: 2 * workload.limitMb }, logPath);
  const runners = { dexheap: dexheapWith(flags), G1: g1, "G1-2g": roomyG1 };
  const [own, ...rivals] = await compareOn("large", { ...LARGE, frames }, runners);
  return [
    heading(`${frames} frames with no idle time, with ${LARGE.liveMb} MB live`),
    tableBlock(COLUMNS, [own, ...rivals]),
    ...rivals.map(({ vm, pauses }) =>
      ratioVerdict("the longest pause", own.pauses.worstMs, vm, pauses.worstMs, MAX_PAUSE_RATIO),
    ),
    ...chartsOf([own, ...rivals]),
  ];
}

/** The program times its own frames, and prints the worst of each iteration. */
async function worstFramesMs(directory: string, isHotSpot: boolean, flags: readonly string[]): Promise<number[]> {
  const outcome = await (isHotSpot ? runHotSpot : runDexheap)({
    classPath: [await classesOf(directory, isHotSpot)],
    mainClass: "Main",
    flags: [...(readWords(directory, "flags.txt") ?? []), ...flags],
    args: readWords(directory, ARGUMENTS_FILE),
  });
  const difference = differenceFrom({ stdout: readText(directory, "bench-expected.txt")!, exit: 0 }, outcome);
  if (difference !== undefined) throw new BuildError(difference);
  return [...outcome.stderr.matchAll(/^frames \d+: max ([\d.]+) ms/gm)].map((match) => Number(match[1]));
}

async function corpus({ directory, flags }: FrameOptions): Promise<Block[]> {
  const program = join(directory, "frames");
  if (!existsSync(program)) return [heading("The corpus's frames"), paragraph(`Not measured: there is no ${program}.`)];
  const own = await worstFramesMs(program, false, flags);
  const rival = await worstFramesMs(program, true, ["-XX:+UseG1GC"]);
  const columns: Column<[vm: string, worstMs: number[]]>[] = [
    { title: "VM", cell: ([vm]) => vm },
    ...own.map((_, index) => timeColumn(`iteration ${index + 1}`, ([, ms]: [string, number[]]) => ms[index])),
  ];
  return [
    heading("The worst frame of the corpus's frames, unpaced"),
    tableBlock(columns, Object.entries({ dexheap: own, G1: rival })),
    ratioVerdict("the worst frame", Math.max(...own), "G1", Math.max(...rival), 1),
    ratioVerdict("after the first iteration, it", Math.max(...own.slice(1)), "G1", Math.max(...rival.slice(1)), 1),
  ];
}

export async function benchFrames(options: FrameOptions): Promise<void> {
  const blocks: Block[] = [];
  for (const [name, measure] of Object.entries({ paced, large, corpus })) {
    if (options.filters.length > 0 && !options.filters.some((filter) => name.includes(filter))) continue;
    const section = await measure(options);
    process.stdout.write(textOf(section));
    blocks.push(...section);
  }
  if (blocks.length === 0) throw new BuildError("The frame benchmark's cases are paced, large and corpus.");
  const report = join(OUTPUT, "report.html");
  writeAtomically(report, page({ title: "Frames", body: htmlOf(blocks) }));
  console.log(`\nTimelines: ${relative(".", report)}, with a trace of each run beside it.\n`);
}
