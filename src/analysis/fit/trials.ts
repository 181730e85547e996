import type { Device } from "../../android/device.ts";
import { formatSize } from "../../android/sizes.ts";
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
    private readonly onProgress: ((progress: Progress) => void) | undefined,
  ) {}

  /** A real run, with nothing watching. */
  async at(setup: TrialSetup): Promise<Trial> {
    const { device, largeHeap, limitBytes, inputSize } = setup;
    const limitKey = `${rulesOf(device)} ${limitOf(setup)} ${inputSize}`;
    const deviceKey = `${limitKey} ${device.name} ${largeHeap} ${limitBytes}`;
    const known = this.known.get(deviceKey) ?? this.known.get(limitKey);
    if (known) return known;
    const trial = await this.watched(setup, `running in ${formatSize(limitOf(setup))}`);
    this.known.set(trial.queries.has("device") || trial.queries.has("usage") ? deviceKey : limitKey, trial);
    return trial;
  }

  async watched(setup: TrialSetup, activity: string, attach?: (vm: Vm) => Probe): Promise<Trial> {
    const size = setup.inputSize === undefined ? "" : `, n = ${setup.inputSize}`;
    this.onProgress?.({ run: this.runs + 1, activity: activity + size });
    this.runs++;
    const trial = await runTrial(this.start, setup, attach);
    this.hasForcedSwitches ||= trial.hasForcedSwitches;
    return trial;
  }
}

/** Equal for devices on which the same objects cost the same, and the same heap is too full. */
export const rulesOf = ({ runtime, apiLevel }: Device): string => `${runtime} ${Math.min(apiLevel, LAST_CHANGE)}`;

/** No rule that dexheap models is newer than this API level. */
const LAST_CHANGE = 34;
