// One run of the program under one collector, and its figures.

import { sum } from "d3-array";
import { LimitError } from "../../formats/errors.ts";
import type { AllocationFailure, Pause } from "../../heap/binding.ts";
import type { CollectorDefinition } from "../../heap/collectors/collector.ts";
import type { Vm } from "../../runtime/vm.ts";
import { distributionOf } from "../timeline/summary.ts";

export interface RunSetup {
  readonly collector: CollectorDefinition;
  /** A heap of this size that is filled before it is collected. By default the device's, which grows by its rules. */
  readonly limitBytes?: number | undefined;
  /** When to give up on a run that does little but collect. */
  readonly budgetMs?: number | undefined;
}

/** As another thread gets it. */
export type NamedRunSetup = Omit<RunSetup, "collector"> & { readonly collector: string };

export interface RunObservers {
  onPause(pause: Pause): void;
  onOutOfMemory(failure: AllocationFailure): void;
}

export interface StartedRun {
  readonly vm: Vm;
  /** Resolves to the exit code. */
  run(): Promise<number>;
  /** Of all that the program wrote to stdout. */
  digest(): string;
  /** The end of what it wrote to either stream. */
  output(): string;
}

/** Boots a VM. Every one that it boots gets the same seed, files and standard input. */
export type RunFactory = (setup: RunSetup, observers: RunObservers) => StartedRun;

export type RunOutcome = "finished" | "out-of-memory" | "fragmentation" | "too-slow" | "failed";

export interface RunFigures {
  readonly outcome: RunOutcome;
  readonly limitBytes: number;
  readonly timeMs: number;
  readonly gcTimeMs: number;
  readonly collections: number;
  /** The slices of a concurrent mark count, since the program stands still for them too. */
  readonly pauses: number;
  readonly maxPauseMs: number;
  readonly p99PauseMs: number;
  readonly copiedBytes: number;
  /** The share of the occupied pages that holds no object, over all collections. Null if there was none. */
  readonly fragmentation: number | null;
  /** All the memory that the heap touched. */
  readonly footprintBytes: number;
}

export interface Measured {
  readonly figures: RunFigures;
  /** With times from the start of the run. */
  readonly timeline: readonly Pause[];
  readonly digest: string;
  readonly output: string;
}

export async function measure(start: RunFactory, setup: RunSetup): Promise<Measured> {
  const pauses: Pause[] = [];
  let shortage: RunOutcome | undefined;
  const { vm, run, digest, output } = start(setup, {
    onPause: (pause) => void pauses.push(pause),
    onOutOfMemory({ cause }) {
      shortage ??= cause === "fragmentation" ? cause : "out-of-memory";
    },
  });
  const startMs = performance.now();
  const outcome = await run().then(
    (exitCode): RunOutcome => (exitCode === 0 ? "finished" : (shortage ?? "failed")),
    (error): RunOutcome => {
      if (!(error instanceof LimitError)) throw error;
      if (performance.now() - startMs >= (setup.budgetMs ?? Number.POSITIVE_INFINITY)) return "too-slow";
      // Threads that wait for one that has run out of memory wait for ever.
      if (shortage && !vm.scheduler.limits.exceeded()) return shortage;
      throw error;
    },
  );
  const timeMs = performance.now() - startMs;
  const { limitBytes, peakFootprintBytes: footprintBytes } = vm.heap;
  return {
    figures: { outcome, limitBytes, timeMs, ...pauseFigures(pauses), footprintBytes },
    timeline: pauses.map((pause) => ({ ...pause, startMs: pause.startMs - startMs })),
    digest: digest(),
    output: output(),
  };
}

export function measureNamed(
  start: RunFactory,
  collectors: readonly CollectorDefinition[],
  setup: NamedRunSetup,
): Promise<Measured> {
  return measure(start, { ...setup, collector: collectors.find(({ name }) => name === setup.collector)! });
}

function pauseFigures(
  pauses: readonly Pause[],
): Omit<RunFigures, "outcome" | "limitBytes" | "timeMs" | "footprintBytes"> {
  const collections = pauses.filter(({ kind }) => kind !== "step");
  const { totalMs, worstMs, p99Ms } = distributionOf(pauses.map(({ pauseMs }) => pauseMs));
  const occupiedBytes = sum(collections, (pause) => pause.occupiedBytes);
  return {
    gcTimeMs: totalMs,
    collections: collections.length,
    pauses: pauses.length,
    maxPauseMs: worstMs,
    p99PauseMs: p99Ms,
    copiedBytes: sum(collections, (pause) => pause.copiedBytes),
    fragmentation: occupiedBytes === 0 ? null : sum(collections, (pause) => pause.unusedBytes) / occupiedBytes,
  };
}
