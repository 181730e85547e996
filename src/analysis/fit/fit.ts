// How much heap a program needs, and on which phones it fits.

import type { Device, RuntimeName } from "../../android/device.ts";
import { MAX_HEAP_BYTES } from "../../heap/layout.ts";
import type { JobPool } from "../../isolates/job-pool.ts";
import { type Need, NeedFinder, ProgramFailure } from "./need.ts";
import type { Peak, Reading } from "./peak-meter.ts";
import { type Range, ScaleSearch } from "./scale.ts";
import type { Census } from "./site-sampler.ts";
import { type FailedRequest, limitOf, type Trial, type TrialFactory, type TrialSetup } from "./trial.ts";
import { type Progress, rulesOf, Trials } from "./trials.ts";

export interface FitPlan {
  readonly start: TrialFactory;
  readonly pool: JobPool<TrialSetup, Trial>;
  /** Whose rules the smallest heap is found under, and on which the verdict is given. */
  readonly device: Device;
  /** Whether the app has largeHeap on that device. */
  readonly largeHeap: boolean;
  readonly devices: readonly Device[];
  readonly baselineBytes: number;
  readonly scale: Range | undefined;
  readonly onProgress: ((progress: Progress) => void) | undefined;
}

export interface DeviceFit {
  readonly name: string;
  readonly runtime: RuntimeName;
  readonly apiLevel: number;
  readonly growthLimitBytes: number;
  readonly heapSizeBytes: number;
  readonly fits: boolean;
  readonly fitsWithLargeHeap: boolean;
  /** The limit less the smallest heap. Null on a device whose rules are not those that it was found under. */
  readonly headroomBytes: number | null;
  /** If the program fails here, and not for want of memory. */
  readonly failure?: string;
  /** With `scale`. Null if not even the smallest input fits. */
  readonly largestInput?: number | null;
  readonly largestInputWithLargeHeap?: number | null;
}

export interface FitMeasured extends Census {
  /** On `device`, with largeHeap as the app has it. */
  readonly outcome: "fits" | "does-not-fit";
  readonly device: string;
  readonly runtime: RuntimeName;
  readonly apiLevel: number;
  readonly largeHeap: boolean;
  readonly limitBytes: number;
  /** The baseline included. Null if 1024m, the most that dexheap can try, is not enough. */
  readonly minHeapBytes: number | null;
  /** Without the baseline. */
  readonly peakLiveBytes: number;
  readonly baselineBytes: number;
  /** Outside the heap, so no limit of the VM's governs them. */
  readonly peakNativeBytes: number;
  readonly allocatedBytes: number;
  /** Whether the program acts on its limit or survives running out, and so was really run on each device. */
  readonly isAdaptive: boolean;
  readonly peakRequest: Peak["request"];
  /** The first request that fails on `device`, even if the program survives that. */
  readonly failedRequest?: FailedRequest | undefined;
  readonly devices: DeviceFit[];
  /** With `scale`: on `device`. The other figures are for `inputSize`, which is this or else the smallest. */
  readonly largestInput?: number | null;
  readonly inputSize?: number;
  readonly scale?: Range;
  /** Pairs of bytes allocated so far and bytes in use after a collection. */
  readonly timeline: readonly Reading[];
  readonly runs: number;
  readonly warnings: string[];
  /** The end of what the program printed. */
  readonly output: string;
}

/** The program does not finish, and memory is not the reason. */
export interface FitFailed {
  readonly outcome: "failed";
  readonly reason: string;
  readonly inputSize?: number | undefined;
  readonly output: string;
}

export type FitResult = FitMeasured | FitFailed;

/** Dalvik charges less than ART only for a large array, whose pages ART rounds up by at most a third. */
const LEAST_DALVIK_SHARE = 0.75;
const MAX_LISTED = 50;
const SPIN_WARNING =
  "A thread ran for long without allocating while others waited, so the order of threads may differ with -Xint.";

export async function analyseFit(plan: FitPlan): Promise<FitResult> {
  try {
    return await new FitAnalysis(plan).run();
  } catch (error) {
    if (!(error instanceof ProgramFailure)) throw error;
    const { trial, inputSize } = error;
    return { outcome: "failed", reason: trial.reason, inputSize, output: trial.output };
  }
}

class FitAnalysis {
  private readonly trials: Trials;
  private readonly search: ScaleSearch | undefined;

  constructor(private readonly plan: FitPlan) {
    this.trials = new Trials(plan.start, plan.pool, plan.onProgress);
    this.search = plan.scale && new ScaleSearch(this.trials, plan.scale, plan.baselineBytes);
  }

  async run(): Promise<FitMeasured> {
    const { plan, trials } = this;
    const { device, largeHeap, baselineBytes, scale } = plan;
    // Small heaps fill quickly, and their answers are good guesses for the larger ones.
    const sizes: Partial<DeviceFit>[] = [];
    for (const each of plan.devices) sizes.push(await this.largestInputs(each));
    const largestInput = await this.search?.largestInput({ device, largeHeap });
    const inputSize = largestInput ?? scale?.low;

    const rows = plan.devices
      .flatMap((each) => [false, true].map((isLarge) => this.setupOn(each, isLarge, inputSize)))
      .filter((row) => limitOf(row) > baselineBytes);
    const need = await new NeedFinder(trials, device, baselineBytes, inputSize, rows).find();
    const setup = this.setupOn(device, largeHeap, inputSize);
    const needsRun = (row: TrialSetup): boolean => this.boundsSay(row, need) === undefined;
    trials.expect([...rows.filter(needsRun), ...(this.boundsSay(setup, need) ? [] : [setup])]);
    const devices: DeviceFit[] = [];
    for (const each of plan.devices)
      devices.push({ ...(await this.judge(each, need, inputSize)), ...sizes[devices.length] });
    const { fits } = await this.verdictAt(setup, need);
    const wantsRequest = (!fits || need.isAdaptive) && limitOf(setup) > baselineBytes;
    const { peak, timeline, allocatedBytes } = need.measurement;
    return {
      outcome: fits ? "fits" : "does-not-fit",
      ...{
        device: device.name,
        runtime: device.runtime,
        apiLevel: device.apiLevel,
        largeHeap,
        limitBytes: limitOf(setup),
      },
      minHeapBytes: need.minHeapBytes ?? null,
      peakLiveBytes: peak.bytes - baselineBytes,
      baselineBytes,
      peakNativeBytes: need.trial.peakNativeBytes,
      allocatedBytes,
      isAdaptive: need.isAdaptive,
      ...(scale && { largestInput: largestInput ?? null, inputSize, scale }),
      peakRequest: peak.request,
      failedRequest: wantsRequest ? (await trials.at(setup)).failedRequest : undefined,
      devices,
      classes: peak.classes.slice(0, MAX_LISTED),
      sites: peak.sites.slice(0, MAX_LISTED),
      timeline: [...timeline, [peak.allocatedBytes, peak.bytes] as const].sort((a, b) => a[0] - b[0]),
      runs: trials.runs,
      warnings: trials.hasForcedSwitches ? [SPIN_WARNING] : [],
      output: need.trial.output,
    };
  }

  private async largestInputs(device: Device): Promise<Partial<DeviceFit>> {
    const { search } = this;
    if (!search) return {};
    const isAside = !this.sharesRules(device);
    return {
      largestInput: (await search.largestInput({ device, largeHeap: false, isAside })) ?? null,
      largestInputWithLargeHeap: (await search.largestInput({ device, largeHeap: true, isAside })) ?? null,
    };
  }

  private async judge(device: Device, need: Need, inputSize: number | undefined): Promise<DeviceFit> {
    const { name, runtime, apiLevel, heap } = device;
    const normal = await this.verdictAt(this.setupOn(device, false, inputSize), need);
    const large = await this.verdictAt(this.setupOn(device, true, inputSize), need);
    const { growthLimitBytes, heapSizeBytes } = heap;
    const isComparable = need.minHeapBytes !== undefined && this.sharesRules(device);
    const failure = normal.failure ?? large.failure;
    return {
      ...{ name, runtime, apiLevel, growthLimitBytes, heapSizeBytes },
      fits: normal.fits,
      fitsWithLargeHeap: large.fits,
      headroomBytes: isComparable ? growthLimitBytes - need.minHeapBytes! : null,
      ...(failure !== undefined && { failure }),
    };
  }

  /** From the bounds where they decide it, and else by a real run. */
  private async verdictAt(setup: TrialSetup, need: Need): Promise<{ fits: boolean; failure?: string }> {
    const fits = this.boundsSay(setup, need);
    if (fits !== undefined) return { fits };
    const { outcome, reason } = await this.trials.at(setup);
    return outcome === "failed" ? { fits: false, failure: reason } : { fits: outcome === "fits" };
  }

  /** Whether it fits, or undefined if only a run can tell. */
  private boundsSay(setup: TrialSetup, need: Need): boolean | undefined {
    const limitBytes = limitOf(setup);
    if (limitBytes <= this.plan.baselineBytes) return false;
    if (need.isAdaptive) return undefined;
    if (this.sharesRules(setup.device)) {
      if (limitBytes >= (need.minHeapBytes ?? MAX_HEAP_BYTES + 1)) return true;
      if (limitBytes < need.failsBelowBytes) return false;
    }
    const isDearer = this.plan.device.runtime === "art" && setup.device.runtime === "dalvik";
    return isDearer && limitBytes < LEAST_DALVIK_SHARE * need.failsBelowBytes ? false : undefined;
  }

  private setupOn(device: Device, largeHeap: boolean, inputSize: number | undefined): TrialSetup {
    return { device, largeHeap, inputSize, isAside: !this.sharesRules(device) };
  }

  private sharesRules(device: Device): boolean {
    return rulesOf(device) === rulesOf(this.plan.device);
  }
}
