// Finds the smallest heap in which the program runs.
import { DALVIK_MIN_HEAP_BYTES } from "../../android/dalvik.ts";
import type { Device } from "../../android/device.ts";
import { KB } from "../../android/sizes.ts";
import { alignUp, MAX_HEAP_BYTES } from "../../heap/layout.ts";
import { Recovery } from "./handlers.ts";
import { type Measurement, PeakMeter, type Strategy } from "./peak-meter.ts";
import { limitFor, nextBelow, toleratedAbove } from "./precision.ts";
import type { Trial, TrialSetup } from "./trial.ts";
import type { Trials } from "./trials.ts";

export interface Need {
  /** Undefined if no heap that dexheap can hold is enough. */
  readonly minHeapBytes: number | undefined;
  /** Below this the program is known to run out of memory, unless it is adaptive. */
  readonly failsBelowBytes: number;
  /** Whether it acts on its limit or survives running out, so that only a real run can judge a limit. */
  readonly isAdaptive: boolean;
  readonly measurement: Measurement;
  /** The run that the measurement was taken in. */
  readonly trial: Trial;
}

/** The program does not finish, and memory is not the reason. */
export class ProgramFailure extends Error {
  override readonly name = "ProgramFailure";

  constructor(
    readonly trial: Trial,
    readonly inputSize: number | undefined,
  ) {
    super(trial.reason);
  }
}

const STRATEGIES: readonly Strategy[] = ["survey", "guided", "strict"];
const MIN_ROOM_BYTES = 4 * KB;
const MIN_STEP_BYTES = 512 * KB;

export class NeedFinder {
  private readonly lowestBytes: number;

  constructor(
    private readonly trials: Trials,
    private readonly device: Device,
    private readonly baselineBytes: number,
    private readonly inputSize: number | undefined,
    /** The runs that may be wanted afterwards, on which spare processors can start meanwhile. */
    private readonly later: readonly TrialSetup[],
  ) {
    const runtimeFloor = device.runtime === "dalvik" ? DALVIK_MIN_HEAP_BYTES : 0;
    this.lowestBytes = Math.max(runtimeFloor, baselineBytes + MIN_ROOM_BYTES);
  }

  async find(): Promise<Need> {
    const asides = this.later.filter(({ isAside }) => isAside);
    this.trials.expect(asides);
    let measured: Pick<Need, "measurement" | "trial"> | undefined;
    for (const strategy of STRATEGIES) {
      measured = await this.measure(MAX_HEAP_BYTES, strategy, measured?.measurement, true);
      const { measurement, trial } = measured;
      if (isAdaptive(measurement, trial)) return this.search(undefined, true);
      if (trial.outcome === "failed") throw new ProgramFailure(trial, this.inputSize);
      if (trial.outcome === "out-of-memory") {
        return { ...measured, minHeapBytes: undefined, failsBelowBytes: MAX_HEAP_BYTES + 1, isAdaptive: false };
      }
      if (this.isClose(measurement)) break;
    }
    const { measurement, trial } = measured!;
    const minHeapBytes = Math.min(
      MAX_HEAP_BYTES,
      Math.max(this.lowestBytes, limitFor(measurement.highestBytes, this.device)),
    );
    // The bounds prove nothing if the program's course can depend on when collections happen, or on a failure.
    const isTimingFree = !measurement.dependsOnTiming && !trial.queries.has("usage");
    const below = nextBelow(minHeapBytes);
    if (!isTimingFree && below >= this.lowestBytes) this.trials.expect([...asides, this.setupFor(below)]);
    if (!isTimingFree && !(await this.fits(minHeapBytes))) return this.search(minHeapBytes, false);
    const isProven = isTimingFree && measurement.peak.recovery === Recovery.None;
    if (!isProven && (await this.fits(below))) return this.search(below, false);
    return {
      measurement,
      trial,
      minHeapBytes,
      failsBelowBytes: isProven ? measurement.peak.bytes : below + 1,
      isAdaptive: false,
    };
  }

  /** By real runs alone. `isKnownAdaptive` is false if the measurement was merely off. */
  private async search(guessBytes: number | undefined, isKnownAdaptive: boolean): Promise<Need> {
    if (isKnownAdaptive) this.trials.expect(this.later);
    const minHeapBytes = await this.bisect(guessBytes);
    const deciding = await this.trials.at(this.setupFor(minHeapBytes ?? MAX_HEAP_BYTES));
    if (deciding.outcome === "failed") throw new ProgramFailure(deciding, this.inputSize);
    const measurement = await this.measureClosely(minHeapBytes ?? MAX_HEAP_BYTES);
    const adapts = isKnownAdaptive || deciding.failedRequest !== undefined || deciding.queries.size > 0;
    const failsBelowBytes = minHeapBytes === undefined ? MAX_HEAP_BYTES + 1 : nextBelow(minHeapBytes) + 1;
    return { measurement, trial: deciding, minHeapBytes, failsBelowBytes, isAdaptive: adapts };
  }

  /** A limit that fits while `nextBelow` it does not, even where a larger heap is not always better. */
  private async bisect(guessBytes: number | undefined): Promise<number | undefined> {
    let low = 0;
    let high = guessBytes ?? Math.max(this.lowestBytes, this.baselineBytes + MIN_STEP_BYTES);
    for (let growth = guessBytes ? 1.03 : 4; !(await this.fits(high)); growth = Math.min(4, growth ** 2)) {
      if (high === MAX_HEAP_BYTES) return undefined;
      [low, high] = [high, Math.min(MAX_HEAP_BYTES, alignUp(Math.max(high * growth, high + MIN_STEP_BYTES), KB))];
    }
    for (let shrinkage = 1.03; ; shrinkage = Math.min(4, shrinkage ** 2)) {
      const below = nextBelow(high);
      const middle = low > 0 ? Math.sqrt(low * high) : high / shrinkage;
      const probe = low >= below ? below : Math.min(below, Math.max(this.lowestBytes, alignUp(middle, KB)));
      if (await this.fits(probe)) [low, high] = [probe <= low ? 0 : low, probe];
      else if (probe === below) return high;
      else low = probe;
    }
  }

  private async fits(limitBytes: number): Promise<boolean> {
    return limitBytes >= this.lowestBytes && (await this.trials.at(this.setupFor(limitBytes))).outcome === "fits";
  }

  /** Whether the peak that was seen is near enough to the most that was ever in use. */
  private isClose({ highestBytes, peak }: Measurement): boolean {
    return highestBytes <= toleratedAbove(peak.bytes, this.device);
  }

  private async measureClosely(limitBytes: number): Promise<Measurement> {
    let measurement: Measurement | undefined;
    for (const strategy of STRATEGIES) {
      ({ measurement } = await this.measure(limitBytes, strategy, measurement, false));
      if (this.isClose(measurement)) break;
    }
    return measurement!;
  }

  private async measure(
    limitBytes: number,
    strategy: Strategy,
    earlier: Measurement | undefined,
    stopsIfAdaptive: boolean,
  ): Promise<Pick<Need, "measurement" | "trial">> {
    let meter!: PeakMeter;
    const trial = await this.trials.watched(this.setupFor(limitBytes), "measuring the peak", (vm) => {
      meter = new PeakMeter(vm, this.device, strategy, earlier);
      return {
        onCollection(event) {
          meter.onCollection(event);
          if (stopsIfAdaptive && meter.intendsRecovery) vm.scheduler.exit(0);
        },
        onHeapQuery(subject) {
          if (stopsIfAdaptive && subject !== "usage") vm.scheduler.exit(0);
        },
      };
    });
    return { measurement: meter.measurement(), trial };
  }

  private setupFor(limitBytes: number): TrialSetup {
    return { device: this.device, largeHeap: false, limitBytes, inputSize: this.inputSize };
  }
}

function isAdaptive({ intendsRecovery }: Measurement, { queries, outcome, failedRequest }: Trial): boolean {
  const hasRecovered = outcome === "fits" && failedRequest !== undefined;
  return intendsRecovery || hasRecovered || queries.has("limit") || queries.has("device");
}
