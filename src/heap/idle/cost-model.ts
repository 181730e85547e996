interface Sample {
  readonly size: number;
  readonly ms: number;
}

const MIB = 1024 * 1024;
/** Until something is measured: a slow machine's speed at copying. */
const FIRST_GUESS: Sample = { size: MIB, ms: 1.5 };
const KEPT_SAMPLES = 5;

/** Predicts how long one kind of job takes from the last few times that it ran. A size is in bytes to be read. */
export class CostModel {
  private readonly samples: Sample[] = [FIRST_GUESS];

  record(size: number, ms: number): void {
    this.samples.push({ size: Math.max(1, size), ms });
    if (this.samples.length > KEPT_SAMPLES) this.samples.shift();
  }

  /** The lower median, so that one run which the system interrupted does not keep a job from ever fitting again. */
  predictMs(size: number): number {
    const predictions = this.samples.map((sample) => {
      const ratio = size / sample.size;
      // Some of any job's cost is fixed, so a smaller one is not cheaper in proportion.
      return sample.ms * Math.max(ratio, Math.sqrt(ratio));
    });
    return predictions.sort((a, b) => a - b)[(predictions.length - 1) >> 1];
  }
}
