// Finds the largest input that fits, by real runs.
import { ProgramFailure } from "./need.ts";
import { limitOf, type TrialSetup } from "./trial.ts";
import { rulesOf, type Trials } from "./trials.ts";

export interface Range {
  readonly low: number;
  readonly high: number;
}

/** An input that is larger by this much, or by 1, does not fit. */
const PRECISION = 1.01;
const MAX_STEP = 4;

export class ScaleSearch {
  /** By rules, in the order found: the largest input under a limit, from which the next limit's is guessed. */
  private readonly answers = new Map<string, [limitBytes: number, size: number][]>();

  constructor(
    private readonly trials: Trials,
    private readonly range: Range,
    private readonly baselineBytes: number,
  ) {}

  /** Undefined if not even the smallest fits. */
  async largestInput(setup: TrialSetup): Promise<number | undefined> {
    const limitBytes = limitOf(setup);
    if (limitBytes <= this.baselineBytes) return undefined;
    const fits = async (inputSize: number): Promise<boolean> => {
      const trial = await this.trials.at({ ...setup, inputSize });
      if (!setup.isAside && trial.outcome === "failed") throw new ProgramFailure(trial, inputSize);
      return trial.outcome === "fits";
    };
    const answers = this.answers.get(rulesOf(setup.device)) ?? [];
    const size = await this.search(fits, this.guess(answers, limitBytes));
    if (size !== undefined && !answers.some(([known]) => known === limitBytes)) {
      this.answers.set(rulesOf(setup.device), [...answers, [limitBytes, size]]);
    }
    return size;
  }

  /** In proportion to the nearest limit that has an answer. */
  private guess(answers: readonly [number, number][], limitBytes: number): number | undefined {
    const distanceOf = ([other]: readonly [number, number]): number => Math.abs(Math.log(other / limitBytes));
    const [nearest] = answers.toSorted((a, b) => distanceOf(a) - distanceOf(b));
    if (!nearest) return undefined;
    return Math.round((nearest[1] * (limitBytes - this.baselineBytes)) / (nearest[0] - this.baselineBytes));
  }

  /** Gallops from the guess until the answer is bracketed, then bisects. */
  private async search(
    fits: (size: number) => Promise<boolean>,
    guess: number | undefined,
  ): Promise<number | undefined> {
    const { low, high } = this.range;
    let fitting: number | undefined;
    let failing: number | undefined;
    let size = Math.min(high, Math.max(low, guess ?? low));
    for (let step = guess === undefined ? MAX_STEP : PRECISION; ; step = Math.min(MAX_STEP, step ** 4)) {
      if (await fits(size)) fitting = size;
      else failing = size;
      if (fitting === high || failing === low) return fitting;
      if (failing === undefined) size = Math.min(high, Math.max(size + 1, Math.floor(size * step)));
      else if (fitting === undefined) size = Math.max(low, Math.min(size - 1, Math.ceil(size / step)));
      else if (failing <= Math.max(fitting + 1, fitting * PRECISION)) return fitting;
      else size = Math.max(fitting + 1, Math.floor(Math.sqrt(fitting * failing)));
    }
  }
}
