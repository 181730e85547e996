import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** An alternative and how often to take it. It returns undefined where it does not apply. */
export type Weighted<T> = readonly [weight: number, make: () => T | undefined];

/** The source of every decision, so that a seed names one program. */
export class Choices {
  private readonly generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // Close seeds start with close outputs.
    this.generator.jump();
  }

  /** Both bounds are included. */
  between(low: number, high: number): number {
    return uniformInt(this.generator, low, high);
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  pickIfAny<T>(items: readonly T[]): T | undefined {
    return items.length > 0 ? this.pick(items) : undefined;
  }

  several<T>(low: number, high: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /** At least one alternative must always apply. */
  weighted<T>(alternatives: readonly Weighted<T>[]): T {
    const makers = alternatives.flatMap(([weight, make]) => Array.from({ length: weight }, () => make));
    for (;;) {
      const result = this.pick(makers)();
      if (result !== undefined) return result;
    }
  }
}
