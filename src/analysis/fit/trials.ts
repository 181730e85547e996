import type { Device } from "../../android/device.ts";
import { formatSize } from "../../android/sizes.ts";
import type { JobPool } from "../../isolates/job-pool.ts";
import type { Vm } from "../../runtime/vm.ts";
import { limitOf, type Probe, runTrial, type Trial, type TrialFactory, type TrialSetup } from "./trial.ts";

export interface Progress {
  /** From 1. */
  readonly run: number;
  readonly activity: string;
}

/** Runs the program, but never twice where it could not tell the two runs apart. */
export class Trials {
  runs = 0;
  hasForcedSwitches = false;

  private readonly known = new Map<string, Trial>();

  constructor(
    private readonly start: TrialFactory,
    private readonly pool: JobPool<TrialSetup, Trial>,
    private readonly onProgress: ((progress: Progress) => void) | undefined,
  ) {}

  /** Lets spare processors begin on runs that `at` is likely to be asked for, in place of those expected before. */
  expect(setups: readonly TrialSetup[]): void {
    const unknown = setups.filter((setup) => !this.lookUp(setup));
    const distinct = unknown.filter(
      (setup) => unknown.find((other) => keysOf(other)[0] === keysOf(setup)[0]) === setup,
    );
    this.pool.withdraw();
    // This thread starts from the other end.
    this.pool.offer(distinct.reverse());
  }

  /** A real run, with nothing watching. */
  async at(setup: TrialSetup): Promise<Trial> {
    const known = this.lookUp(setup);
    if (known) return known;
    const run = (): Promise<Trial> => this.pool.obtain(setup, () => runTrial(this.start, setup));
    const trial = await this.counted(setup, `running in ${formatSize(limitOf(setup))}`, run);
    const [limitKey, deviceKey] = keysOf(setup);
    this.known.set(trial.queries.has("device") || trial.queries.has("usage") ? deviceKey : limitKey, trial);
    return trial;
  }

  watched(setup: TrialSetup, activity: string, attach: (vm: Vm) => Probe): Promise<Trial> {
    return this.counted(setup, activity, () => runTrial(this.start, setup, attach));
  }

  private lookUp(setup: TrialSetup): Trial | undefined {
    const [limitKey, deviceKey] = keysOf(setup);
    return this.known.get(deviceKey) ?? this.known.get(limitKey);
  }

  private async counted(setup: TrialSetup, activity: string, run: () => Promise<Trial>): Promise<Trial> {
    const size = setup.inputSize === undefined ? "" : `, n = ${setup.inputSize}`;
    this.onProgress?.({ run: this.runs + 1, activity: activity + size });
    this.runs++;
    const trial = await run();
    this.hasForcedSwitches ||= trial.hasForcedSwitches;
    return trial;
  }
}

/** For a program that can tell only the limit, and for one that looks at the device. */
function keysOf(setup: TrialSetup): [limitKey: string, deviceKey: string] {
  const { device, largeHeap, limitBytes, inputSize } = setup;
  const limitKey = `${rulesOf(device)} ${limitOf(setup)} ${inputSize}`;
  return [limitKey, `${limitKey} ${device.name} ${largeHeap} ${limitBytes}`];
}

/** Equal for devices on which the same objects cost the same, and the same heap is too full. */
export const rulesOf = ({ runtime, apiLevel }: Device): string => `${runtime} ${Math.min(apiLevel, LAST_CHANGE)}`;

/** No rule that dexheap models is newer than this API level. */
const LAST_CHANGE = 34;
