import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type Comparison, type ComparisonRequest, compareCollectors } from "../../analysis/compare/compare.ts";
import type { RunFactory } from "../../analysis/compare/measure.ts";
import { DALVIK_MIN_HEAP_BYTES } from "../../android/dalvik.ts";
import { KB } from "../../android/sizes.ts";
import type { CollectorDefinition } from "../../heap/collectors/collector.ts";
import { COLLECTORS, chooseCollector } from "../../heap/collectors/index.ts";
import { REFCOUNT } from "../../heap/collectors/refcount.ts";
import { type PoolingOptions, withJobPool } from "../isolates/job-pools.ts";
import { type Launch, prepareLaunch } from "../launch.ts";
import { ReplayedStreams } from "../replayed-streams.ts";
import { bootLaunch, type RunOptions } from "../run.ts";

export interface CompareOptions extends RunOptions, PoolingOptions {
  /** Also runs each collector in heaps of 1.5 to 5 times the smallest. */
  readonly sweepsSizes?: boolean;
  /** Called before each run. */
  readonly onProgress?: (activity: string) => void;
}

const MIN_ROOM_BYTES = 64 * KB;

/**
 * Runs a program under every built-in collector, and under `collector` if that is the caller's own. Every run has the
 * same seed, 0 by default, and a virtual clock. The host's streams get no output.
 */
export async function compare(options: CompareOptions): Promise<Comparison> {
  const { baselineBytes = 0, sweepsSizes = false, onProgress } = options;
  const collectors = collectorsOf(options);
  const launch = prepareLaunch(options);
  const lowestLimitBytes = Math.max(
    baselineBytes + MIN_ROOM_BYTES,
    launch.device.runtime === "dalvik" ? DALVIK_MIN_HEAP_BYTES : 0,
  );
  const request = { start: runFactory(launch, options), collectors, lowestLimitBytes, sweepsSizes, onProgress };
  // A sweep's chart shows the times of the runs in the smallest heap too.
  const jobs = sweepsSizes ? 1 : options.jobs;
  return withJobPool("compare", launch, { ...options, jobs }, (pool: ComparisonRequest["pool"]) =>
    compareCollectors({ ...request, pool }),
  );
}

export function collectorsOf({ collector, cycleCollection }: CompareOptions): CollectorDefinition[] {
  const all = new Set([...COLLECTORS, chooseCollector({ collector })]);
  return [...all].map((each) => (each === REFCOUNT ? chooseCollector({ collector: each, cycleCollection }) : each));
}

export function runFactory(launch: Launch, options: CompareOptions): RunFactory {
  const streams = new ReplayedStreams(options.host);
  return ({ collector, limitBytes, budgetMs }, observers) => {
    const { host, output } = streams.open();
    const hash = sha1.create();
    const writeStdout = (bytes: Uint8Array): void => {
      hash.update(bytes);
      host.writeStdout(bytes);
    };
    // With all of the limit as its least free space, the runtime lets the heap fill.
    const fixed = limitBytes && {
      growthLimitBytes: limitBytes,
      heapSizeBytes: limitBytes,
      minFreeBytes: limitBytes,
      maxFreeBytes: limitBytes,
    };
    const timeoutMs = budgetMs === undefined ? options.timeoutMs : Math.min(budgetMs, options.timeoutMs ?? budgetMs);
    const vm = bootLaunch(
      { ...launch, heap: { ...launch.heap, ...fixed } },
      {
        ...options,
        ...observers,
        host: { ...host, writeStdout },
        seed: options.seed ?? 0,
        ordinaryPauses: true,
        collector,
        cycleCollection: true,
        timeoutMs,
      },
    );
    const run = (): Promise<number> => vm.runMain(launch.mainClass, launch.args);
    return { vm, run, output, digest: () => bytesToHex(hash.digest()) };
  };
}
