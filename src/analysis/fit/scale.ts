// Finds the largest input that fits, by real runs.
import { ProgramFailure } from "./need.ts";
import { limitOf, type TrialSetup } from "./trial.ts";
import { rulesOf, type Trials } from "./trials.ts";

export interface Range {
  readonly low: number;
  readonly high: number;
}

interface Bracket {
  readonly fitting?: number | undefined;
  readonly failing?: number | undefined;
  /** The next to try, or undefined once `fitting` is the answer. */
  readonly size: number | undefined;
  readonly step: number;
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
    const answers = this.answers.get(rulesOf(setup.device)) ?? [];
    const size = await this.search(setup, this.guess(answers, limitBytes));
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

  private async search(setup: TrialSetup, guess: number | undefined): Promise<number | undefined> {
    const { low, high } = this.range;
    const size = Math.min(high, Math.max(low, guess ?? low));
    let bracket: Bracket = { size, step: guess === undefined ? MAX_STEP : PRECISION };
    while (bracket.size !== undefined) {
      const inputSize = bracket.size;
      const [ifNot, ifFits] = [this.narrow(bracket, false), this.narrow(bracket, true)];
      const next = [ifNot.size, ifFits.size].filter((each) => each !== undefined);
      // Most sizes fit on the way up, and the last expected is the first begun.
      const trial = await this.trials.at(
        { ...setup, inputSize },
        next.map((each) => ({ ...setup, inputSize: each })),
      );
      if (!setup.isAside && trial.outcome === "failed") throw new ProgramFailure(trial, inputSize);
      bracket = trial.outcome === "fits" ? ifFits : ifNot;
    }
    return bracket.fitting;
  }

  /** Gallops from the guess until the answer is bracketed, then bisects. */
  private narrow(bracket: Bracket, fits: boolean): Bracket {
    const { low, high } = this.range;
    const { step } = bracket;
    const tried = bracket.size!;
    const [fitting, failing] = fits ? [tried, bracket.failing] : [bracket.fitting, tried];
    const next = (size: number | undefined): Bracket => ({
      fitting,
      failing,
      size,
      step: Math.min(MAX_STEP, step ** 4),
    });
    if (fitting === high || failing === low) return next(undefined);
    if (failing === undefined) return next(Math.min(high, Math.max(tried + 1, Math.floor(tried * step))));
    if (fitting === undefined) return next(Math.max(low, Math.min(tried - 1, Math.ceil(tried / step))));
    if (failing <= Math.max(fitting + 1, fitting * PRECISION)) return next(undefined);
    return next(Math.max(fitting + 1, Math.floor(Math.sqrt(fitting * failing))));
  }
}
