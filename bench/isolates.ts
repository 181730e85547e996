// What isolates cost one another, and what starting one costs, each against its target.
// Usage: node scripts/run.js bench/isolates.ts [frames] [work] [spawn] [messages]
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { compileJava } from "../scripts/build/jdk/compile.ts";
import { runProcess } from "../scripts/support/process.ts";
import { CLI, DIST, ISOLATE_JAR } from "../scripts/support/product.ts";
import { median } from "./statistics.ts";

const SOURCES = ["bench/Neighbours.java", "bench/frames/Scene.java"];
const SPAWNS = 15;
const FRAME_COLUMNS = ["frame", "waking", "drawing"].flatMap((part) => [`${part} p50`, `${part} p99`]);

const sources = new Map(SOURCES.map((path) => [basename(path), readFileSync(path, "utf8")]));
const jar = await compileJava(sources, ["-cp", join(DIST, ISOLATE_JAR)]);

async function outputOf(part: string, count: number): Promise<string> {
  const { exit, stdout, stderr } = await runProcess(process.execPath, [CLI, "run", jar, "--", part, String(count)]);
  if (exit !== 0) throw new Error(stderr);
  return stdout;
}

const figuresOf = async (part: string, count: number): Promise<number[]> =>
  (await outputOf(part, count)).split(" ").map(Number);

function judge(figures: string, ratio: number, target: string, isMet: boolean): void {
  console.log(
    `${isMet ? "Met" : "MISSED"}: ${figures}. That is ${ratio.toFixed(2)} times, and the target is ${target}.`,
  );
}

async function millisecondsFor(start: () => Promise<() => unknown>): Promise<number> {
  const startMs = performance.now();
  const stop = await start();
  const elapsedMs = performance.now() - startMs;
  await stop();
  // A worker's end takes a while, and must not be charged to the next one's start.
  await new Promise((resolve) => setTimeout(resolve, 100));
  return elapsedMs;
}

const PARTS: Record<string, () => Promise<void>> = {
  async frames() {
    const lines = (await outputOf("frames", 300)).trim().split("\n");
    const rows = Object.fromEntries(
      lines.map((line) => {
        const [neighbour, ...figures] = line.split(" ");
        const millis = figures.map((figure) => Number(Number(figure).toFixed(2)));
        return [neighbour, Object.fromEntries(FRAME_COLUMNS.map((column, index) => [column, millis[index]]))];
      }),
    );
    console.table(rows);
    const [alone, beside] = [rows.NONE, rows.COLLECTS].map((row) => row["frame p99"]);
    const figures = `p99 frame time ${alone} ms beside an isolate that sleeps, ${beside} ms beside one that collects`;
    judge(figures, beside / alone, "under 1.2", beside / alone < 1.2);
  },

  async work() {
    const [one, two] = await figuresOf("work", 3000);
    judge(
      `${one.toFixed(0)} frames a second in one isolate, ${two.toFixed(0)} in two`,
      two / one,
      "1.7",
      two / one >= 1.7,
    );
  },

  /** Each is timed until its first answer: for an isolate, that of a guest method. */
  async spawn() {
    const api: typeof import("../src/cli/node-api.ts") = await import(pathToFileURL(join(DIST, "node.js")).href);
    const inputs = [await api.openFile(jar)];
    const { library } = await api.platform();
    const spawn = (options: { library: typeof library }): Promise<number> =>
      millisecondsFor(async () => {
        const isolate = await api.spawnIsolate({ inputs, ...options });
        await isolate.call("java.lang.Integer.signum", 1);
        return () => isolate.kill();
      });
    const [bare, cold, warm]: number[][] = [[], [], []];
    for (let i = 0; i < SPAWNS; i++) {
      bare[i] = await millisecondsFor(async () => {
        const worker = new Worker('require("node:worker_threads").parentPort.postMessage(0)', {
          eval: true,
          execArgv: [],
        });
        await new Promise((resolve) => worker.once("message", resolve));
        return () => worker.terminate();
      });
      // A worker is reused only for the same library object.
      const options = { library: { ...library } };
      [cold[i], warm[i]] = [await spawn(options), await spawn(options)];
    }
    for (const [where, times] of [
      ["a new thread", cold],
      ["the thread of one that has just ended", warm],
    ] as const) {
      const ratio = median(times) / median(bare);
      const figures = `a bare worker answers after ${median(bare).toFixed(1)} ms, an isolate on ${where} after ${median(times).toFixed(1)}`;
      judge(figures, ratio, "at most 2", ratio <= 2);
    }
  },

  async messages() {
    const [small, large] = await figuresOf("messages", 5000);
    console.log(
      `There and back: a small message in ${small.toFixed(0)} µs, a million objects in ${large.toFixed(0)} ms.`,
    );
  },
};

const chosen = process.argv.slice(2);
for (const [name, part] of Object.entries(PARTS)) if (chosen.length === 0 || chosen.includes(name)) await part();
