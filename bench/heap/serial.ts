// `node scripts/run.js bench/heap/serial.ts [NAME[=SIZE]...]` sets the default collector against HotSpot's Serial one:
// the smallest footprint that each runs in, and the processor time that each collects for at an equal footprint.
import { join } from "node:path";
import { DIST } from "../../scripts/support/product.ts";
import { KB, MB } from "../../src/android/sizes.ts";
import { prepareLaunch } from "../../src/api/launch.ts";
import { bootLaunch } from "../../src/api/run.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import type { CollectorDefinition } from "../../src/heap/collectors/collector.ts";
import { GENERATIONAL } from "../../src/heap/collectors/generational.ts";
import { alignUp } from "../../src/heap/layout.ts";
import { nodeHost } from "../../src/host/node.ts";
import { DEFAULT_CORPUS, readWords } from "../../test/corpus/cases.ts";
import { runHotSpot } from "../../test/support/vms.ts";
import { ARGUMENTS_FILE, classesOf } from "../programs.ts";
import { cpuMs } from "../statistics.ts";

const PROGRAMS = ["binary-trees", "gcbench", "splay"];
const [LOWEST_BYTES, HIGHEST_BYTES] = [8 * MB, 256 * MB];
const PRECISION = 1.06;
/** Serial's card table and block offset table, for each byte of heap. */
const SERIAL_FOOTPRINT_FACTOR = 1 + 2 / 512;

interface Run {
  readonly limitBytes: number;
  readonly footprintBytes: number;
  readonly gcMs: number;
}

/** Undefined if it ran out of memory. */
type Runner = (limitBytes: number, args: readonly string[]) => Promise<Run | undefined>;

function dexheap(directory: string): Runner {
  return async (limitBytes, args) => {
    let gcMs = 0;
    const timing =
      <Argument, Result>(work: (argument: Argument) => Result) =>
      (argument: Argument): Result => {
        const startMs = cpuMs();
        const result = work(argument);
        gcMs += cpuMs() - startMs;
        return result;
      };
    const collector: CollectorDefinition = {
      ...GENERATIONAL,
      create(context) {
        const timed = GENERATIONAL.create(context);
        timed.collect = timing(timed.collect.bind(timed));
        const step = timing(timed.step!.bind(timed));
        timed.step = (order) => step(order);
        return timed;
      },
    };
    const heap = { heapSizeBytes: limitBytes, growthLimitBytes: limitBytes };
    const launch = prepareLaunch({ inputs: [readInput(join(directory, "classes.dex"))], heap });
    const host = { ...nodeHost(), writeStdout() {}, writeStderr() {} };
    const vm = bootLaunch(launch, { host, library: new Directory(join(DIST, "library")), collector });
    const exitCode = await vm.runMain(launch.mainClass, args);
    return exitCode === 0 ? { limitBytes, footprintBytes: vm.heap.peakFootprintBytes, gcMs } : undefined;
  };
}

function serial(directory: string): Runner {
  return async (limitBytes, args) => {
    const flags = ["-XX:+UseSerialGC", `-Xms${limitBytes}`, `-Xmx${limitBytes}`, "-Xlog:gc+cpu"];
    const { exit, stdout } = await runHotSpot({
      classPath: [await classesOf(directory, true)],
      mainClass: "Main",
      flags,
      args,
    });
    const times = [...stdout.matchAll(/User=([\d.]+)s Sys=([\d.]+)s/g)].map(
      ([, user, system]) => Number(user) + Number(system),
    );
    const gcMs = 1000 * times.reduce((sum, seconds) => sum + seconds, 0);
    return exit === 0 ? { limitBytes, footprintBytes: SERIAL_FOOTPRINT_FACTOR * limitBytes, gcMs } : undefined;
  };
}

async function smallest(run: Runner, args: readonly string[]): Promise<Run> {
  let [low, high] = [LOWEST_BYTES, HIGHEST_BYTES];
  let best: Run | undefined;
  while (high > PRECISION * low) {
    const middle = alignUp(Math.sqrt(low * high), 64 * KB);
    const result = await run(middle, args);
    if (result) [best, high] = [result, middle];
    else low = middle;
  }
  return best ?? (await run(high, args))!;
}

const megabytes = (bytes: number): string => `${(bytes / MB).toFixed(1)} MB`;

for (const program of process.argv.length > 2 ? process.argv.slice(2) : PROGRAMS) {
  const [name, givenSize] = program.split("=");
  const directory = join(DEFAULT_CORPUS, "bench", name);
  const size = givenSize ?? readWords(directory, ARGUMENTS_FILE)![0];
  const [ours, theirs] = [dexheap(directory), serial(directory)];
  const [ourLeast, theirLeast] = [await smallest(ours, [size, "1"]), await smallest(theirs, [size, "1"])];
  console.log(
    `${name}: smallest footprint ${megabytes(ourLeast.footprintBytes)} (limit ${megabytes(ourLeast.limitBytes)}), ` +
      `Serial ${megabytes(theirLeast.footprintBytes)}`,
  );
  for (const limitBytes of [alignUp(2 * ourLeast.limitBytes, MB), HIGHEST_BYTES]) {
    const { footprintBytes, gcMs } = (await ours(limitBytes, [size, "3"]))!;
    const other = await theirs(alignUp(footprintBytes / SERIAL_FOOTPRINT_FACTOR, 64 * KB), [size, "3"]);
    console.log(
      `  limit ${megabytes(limitBytes)}, footprint ${megabytes(footprintBytes)}: ${Math.round(gcMs)} ms of GC, ` +
        `Serial ${other ? `${Math.round(other.gcMs)} ms` : "out of memory"}`,
    );
  }
}
