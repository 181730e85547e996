// Runs the scene on each VM, and makes one kind of timeline of what the program printed and what the VM logged.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BuildError } from "../../scripts/support/bundle.js";
import { listFiles, withScratchDirectory } from "../../scripts/support/files.ts";
import { type Outcome, runProcess } from "../../scripts/support/process.ts";
import type { FrameSpan, PauseSpan, Span, Timeline } from "../../src/analysis/timeline/timeline.ts";
import { type TraceEvent, Track } from "../../src/report/timeline/trace.ts";
import { readText } from "../../test/corpus/cases.ts";
import { androidJar } from "../../test/support/android-jar.ts";
import { compileJava, type Launch, runDexheap, runHotSpot } from "../../test/support/vms.ts";

const SOURCES = "bench/frames";
export const REFRESH_RATE_HZ = 60;
const MB = 1024 * 1024;

export interface Workload {
  readonly liveMb: number;
  readonly limitMb: number;
  readonly isPaced: boolean;
  /** They come first, and do not count. */
  readonly warmUpFrames: number;
  readonly frames: number;
}

export interface SceneRun {
  readonly timeline: Timeline;
  readonly checksum: string;
}

/** The pauses are in milliseconds on the clock of the program's frames. */
export type Runner = (
  workload: Workload,
  logPath: string,
) => Promise<{ outcome: Outcome; readPauses: () => PauseSpan[] }>;

const argumentsOf = ({ liveMb, warmUpFrames, frames, isPaced }: Workload): string[] =>
  [liveMb, warmUpFrames + frames, isPaced ? REFRESH_RATE_HZ : 0].map(String);

async function launchOf(workload: Workload, mainClass: string, flags: string[]): Promise<Launch> {
  const sources = new Map(listFiles(SOURCES, ".java").map((name) => [name, readText(SOURCES, name)!]));
  const jar = await compileJava(sources, ["-cp", await androidJar()]);
  return { classPath: [jar], mainClass, flags: [`-Xmx${workload.limitMb}m`, ...flags], args: argumentsOf(workload) };
}

const readJson = <Content>(path: string): Content => JSON.parse(readFileSync(path, "utf8"));

export const dexheapWith =
  (flags: readonly string[]): Runner =>
  async (workload, logPath) => ({
    outcome: await runDexheap(
      await launchOf(workload, workload.isPaced ? "Choreographed" : "Looped", [...flags, `--trace=${logPath}`]),
    ),
    readPauses: () =>
      readJson<{ traceEvents: TraceEvent[] }>(logPath)
        .traceEvents.filter(({ ph, tid }) => ph === "X" && tid === Track.Collector)
        .map(({ name, ts = 0, dur = 0, args }) => ({
          ...(args as Pick<PauseSpan, "usedBytesBefore" | "usedBytes">),
          job: name as PauseSpan["job"],
          startMs: ts / 1000,
          endMs: (ts + dur) / 1000,
        })),
  });

/** A line is stamped as its pause ends. It leaves out the time to reach the safepoint, and all concurrent work. */
const G1_PAUSE = /^\[(\d+)ns\] GC\(\d+\) Pause (\w+).* (\d+)M->(\d+)M\(\d+M\) ([\d.]+)ms$/gm;

export const g1: Runner = async (workload, logPath) => ({
  outcome: await runHotSpot(await launchOf(workload, "Looped", ["-XX:+UseG1GC", `-Xlog:gc:file=${logPath}:timenanos`])),
  readPauses: () =>
    [...readFileSync(logPath, "utf8").matchAll(G1_PAUSE)].map(([, nanos, name, before, after, ms]) => ({
      job: name === "Young" ? "scavenge" : name === "Full" ? "full" : "mark",
      startMs: Number(nanos) / 1e6 - Number(ms),
      endMs: Number(nanos) / 1e6,
      usedBytesBefore: Number(before) * MB,
      usedBytes: Number(after) * MB,
    })),
});

/** The outermost collector's events on the thread that draws. What the helper threads do meanwhile is left out. */
function dartPauses(events: readonly (Omit<TraceEvent, "ph"> & { ph: string })[]): PauseSpan[] {
  const thread = events.find(({ name }) => name === "drawing")!.tid;
  const ofCollector = events.filter(({ tid, cat, name }) => tid === thread && cat === "GC" && name !== "NotifyIdle");
  const [pauses, startsMs] = [[] as PauseSpan[], [] as number[]];
  for (const { ph, name, ts = 0, args = {} } of ofCollector.sort((a, b) => a.ts! - b.ts!)) {
    if (ph === "B") startsMs.push(ts / 1000);
    const startMs = ph === "E" ? startsMs.pop() : undefined;
    if (startMs === undefined || startsMs.length > 0) continue;
    const usedAt = (when: string): number =>
      1024 * (Number(args[`${when}.New.Used (kB)`]) + Number(args[`${when}.Old.Used (kB)`])) ||
      (pauses.at(-1)?.usedBytes ?? 0);
    const job = name === "CollectNewGeneration" ? "scavenge" : name === "CollectOldGeneration" ? "full" : "mark";
    pauses.push({ job, startMs, endMs: ts / 1000, usedBytesBefore: usedAt("Before"), usedBytes: usedAt("After") });
  }
  return pauses;
}

export const dartAt =
  (program: string): Runner =>
  async (workload, logPath) => ({
    outcome: await runProcess(program, [
      `--old_gen_heap_size=${workload.limitMb}`,
      "--timeline_streams=GC,Dart",
      `--timeline_recorder=file:${logPath}`,
      join(SOURCES, "scene.dart"),
      ...argumentsOf(workload),
    ]),
    readPauses: () => dartPauses(readJson(logPath)),
  });

/** Every VM is judged alike: it is idle from the end of a frame to the refresh that the next is meant for. */
function timelineOf(allFrames: FrameSpan[], allPauses: PauseSpan[], workload: Workload): Timeline {
  const [originMs, lastMs] = [allFrames[workload.warmUpFrames - 1].endMs, allFrames.at(-1)!.endMs];
  const shifted = <Entry extends Span>(entry: Entry): Entry => ({
    ...entry,
    startMs: entry.startMs - originMs,
    endMs: entry.endMs - originMs,
  });
  const frames = allFrames
    .slice(workload.warmUpFrames)
    .map((frame) => shifted({ ...frame, dueMs: frame.dueMs - originMs }));
  const gaps = frames.map(({ dueMs }, index) => ({ startMs: frames[index - 1]?.endMs ?? 0, endMs: dueMs }));
  return {
    originMs,
    durationMs: lastMs - originMs,
    frameIntervalMs: 1000 / REFRESH_RATE_HZ,
    frames,
    pauses: allPauses.filter(({ startMs }) => startMs >= originMs && startMs < lastMs).map(shifted),
    idleGaps: workload.isPaced ? gaps : [],
    sections: [],
    counters: [],
    isTruncated: false,
  };
}

export function runScene(name: string, runner: Runner, workload: Workload): Promise<SceneRun> {
  return withScratchDirectory(async (directory) => {
    const { outcome, readPauses } = await runner(workload, join(directory, "collections.log"));
    if (outcome.exit !== 0) throw new BuildError(`The scene ended with ${outcome.exit} on ${name}.\n${outcome.stderr}`);
    const frames = [...outcome.stdout.matchAll(/^frame (\d+) (\d+) (\d+)$/gm)].map((match) => {
      const [dueMs, startMs, endMs] = match.slice(1).map((micros) => Number(micros) / 1000);
      return { dueMs, startMs, endMs };
    });
    const timeline = timelineOf(frames, readPauses(), workload);
    if (timeline.pauses.length === 0) throw new BuildError(`${name} logged no pause in these frames. Draw more.`);
    return { timeline, checksum: /^checksum (\d+)$/m.exec(outcome.stdout)![1] };
  });
}
