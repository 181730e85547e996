// Runs one program under each collector: on the device, in the smallest heap that it finishes in, and in larger ones.

import { formatSize, KB } from "../../android/sizes.ts";
import type { Pause } from "../../heap/binding.ts";
import type { CollectorDefinition } from "../../heap/collectors/collector.ts";
import { alignUp, MAX_HEAP_BYTES } from "../../heap/layout.ts";
import type { JobPool } from "../../isolates/job-pool.ts";
import {
  type Measured,
  measure,
  type NamedRunSetup,
  type RunFactory,
  type RunFigures,
  type RunSetup,
} from "./measure.ts";

export interface ComparisonRequest {
  readonly start: RunFactory;
  /** For the runs in the smallest heap, which are the slowest. It is closed before those whose times are compared. */
  readonly pool: JobPool<NamedRunSetup, Measured>;
  /** The first is the one that the others must agree with. */
  readonly collectors: readonly CollectorDefinition[];
  /** No run can start in less. */
  readonly lowestLimitBytes: number;
  /** Whether to run in several larger heaps too. */
  readonly sweepsSizes: boolean;
  readonly onProgress?: ((activity: string) => void) | undefined;
}

/** The figures at the top level are those of the run on the device. */
export interface CollectorResult extends RunFigures {
  readonly name: string;
  /** The least memory touched by a run that finished, nursery, copy reserve and side tables included; or null. */
  readonly minFootprintBytes: number | null;
  /** The smallest limit that it finished in, or null. */
  readonly minHeapBytes: number | null;
  /** Whether it printed what the first collector did, in every heap in which both finished. */
  readonly sameOutput: boolean;
  /** Runs in a heap of fixed size, smallest first. */
  readonly sizes: readonly RunFigures[];
  readonly timeline: readonly Pause[];
}

export interface Comparison {
  /** "failed": the first collector could not finish the program on the device, so no other was tried. */
  readonly outcome: "agree" | "differ" | "failed";
  readonly collectors: readonly CollectorResult[];
  /** The end of what the program printed under the first collector. */
  readonly output: string;
}

/** The smallest heap is found to within this ratio. */
const PRECISION = 1.05;
/** A collector that fails there tries again, in steps that widen from this. */
const FIRST_STEP = 1.1;
const SIZE_FACTORS = [1.5, 2, 3, 5];
/** Near its smallest heap a program can do little but collect. Such a run is given up. */
const MAX_SLOWDOWN = 20;
const MIN_BUDGET_MS = 10_000;

const rounded = (bytes: number): number => Math.min(alignUp(bytes, 4 * KB), MAX_HEAP_BYTES);
const hasFinished = (run: Measured): boolean => run.figures.outcome === "finished";

class Comparer {
  /** By collector, then by limit. */
  private readonly sized = new Map<CollectorDefinition, Map<number, Measured>>();
  private readonly haveRunHere = new Set<CollectorDefinition>();
  private budgetMs: number | undefined;

  constructor(private readonly request: ComparisonRequest) {
    for (const collector of request.collectors) this.sized.set(collector, new Map());
  }

  async compare(): Promise<Comparison> {
    const { collectors, sweepsSizes, pool } = this.request;
    const [first] = collectors;
    const trial = await this.run({ collector: first });
    const { output } = trial;
    if (!hasFinished(trial)) return { outcome: "failed", collectors: [this.resultOf(first, trial, trial)], output };
    this.budgetMs = Math.max(MIN_BUDGET_MS, MAX_SLOWDOWN * trial.figures.timeMs);

    const smallestBytes = await this.bisect(first, trial.figures.limitBytes);
    const smallest = { limitBytes: rounded(smallestBytes), budgetMs: this.budgetMs };
    pool.offer(
      collectors
        .slice(1)
        .map(({ name }) => ({ collector: name, ...smallest }))
        .reverse(),
    );
    for (const collector of collectors) {
      await this.climb(collector, smallestBytes, trial.figures.limitBytes);
      for (const factor of sweepsSizes ? SIZE_FACTORS : []) await this.inHeapOf(collector, factor * smallestBytes);
    }
    await pool.close();
    // These come last, so that the host has compiled dexheap's own code for every collector alike.
    for (const collector of collectors) if (!this.haveRunHere.has(collector)) await this.run({ collector });
    const onDevice: Measured[] = [];
    for (const collector of collectors) onDevice.push(await this.run({ collector }));
    const results = collectors.map((collector, index) => this.resultOf(collector, onDevice[index], onDevice[0]));
    const agrees = results.every(({ outcome, sameOutput }) => outcome === "finished" && sameOutput);
    return { outcome: agrees ? "agree" : "differ", collectors: results, output };
  }

  private async bisect(collector: CollectorDefinition, enoughBytes: number): Promise<number> {
    let [low, high] = [this.request.lowestLimitBytes, enoughBytes];
    for (let middle = rounded(Math.sqrt(low * high)); high > PRECISION * low && middle < high; ) {
      if (hasFinished(await this.inHeapOf(collector, middle))) high = middle;
      else low = middle;
      middle = rounded(Math.sqrt(low * high));
    }
    return high;
  }

  /** The limit charges objects alone, so another collector needs more only for holes, leaks or time. */
  private async climb(collector: CollectorDefinition, fromBytes: number, toBytes: number): Promise<void> {
    for (let bytes = fromBytes, step = FIRST_STEP; ; bytes = Math.min(bytes * step, toBytes), step *= FIRST_STEP) {
      if (hasFinished(await this.inHeapOf(collector, bytes)) || bytes >= toBytes) return;
    }
  }

  private async inHeapOf(collector: CollectorDefinition, bytes: number): Promise<Measured> {
    const runs = this.sized.get(collector)!;
    const limitBytes = rounded(bytes);
    const run = runs.get(limitBytes) ?? (await this.run({ collector, limitBytes, budgetMs: this.budgetMs }));
    runs.set(limitBytes, run);
    return run;
  }

  private run(setup: RunSetup): Promise<Measured> {
    const place = setup.limitBytes === undefined ? "on the device" : `in ${formatSize(setup.limitBytes)}`;
    this.request.onProgress?.(`${setup.collector.name} ${place}`);
    return this.request.pool.obtain({ ...setup, collector: setup.collector.name }, () => {
      this.haveRunHere.add(setup.collector);
      return measure(this.request.start, setup);
    });
  }

  private resultOf(collector: CollectorDefinition, onDevice: Measured, expected: Measured): CollectorResult {
    const runs = [...this.sized.get(collector)!].sort(([a], [b]) => a - b);
    const expectedRuns = this.sized.get(this.request.collectors[0])!;
    const matches = (run: Measured, other: Measured | undefined): boolean =>
      other === undefined || !hasFinished(run) || !hasFinished(other) || run.digest === other.digest;
    const finished = [...runs.map(([, run]) => run), onDevice].filter(hasFinished).map((run) => run.figures);
    const least = (values: number[]): number | null => (values.length === 0 ? null : Math.min(...values));
    return {
      name: collector.name,
      ...onDevice.figures,
      minFootprintBytes: least(finished.map((run) => run.footprintBytes)),
      minHeapBytes: least(finished.map((run) => run.limitBytes)),
      sameOutput:
        onDevice.digest === expected.digest && runs.every(([bytes, run]) => matches(run, expectedRuns.get(bytes))),
      sizes: runs.map(([, run]) => run.figures),
      timeline: onDevice.timeline,
    };
  }
}

export const compareCollectors = (request: ComparisonRequest): Promise<Comparison> => new Comparer(request).compare();
