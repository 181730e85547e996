// The three ways a run ends that are neither the guest's doing nor our bug. None of them can be caught by the guest.

/** A file, option or name that the user gave is wrong. `code` is stable, for scripts and tests. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problem: string;
  readonly remedy: string;

  constructor(
    readonly code: string,
    details: { problem: string; remedy: string },
  ) {
    super(`${details.problem} ${details.remedy}`);
    this.problem = details.problem;
    this.remedy = details.remedy;
  }
}

/** The guest needed something that Android has and dexheap lacks. */
export class UnsupportedError extends Error {
  override readonly name = "UnsupportedError";
  /** The guest method that needed it, filled in by whoever can see the guest stack. */
  caller?: string;

  constructor(readonly what: string) {
    super(`dexheap does not support ${what}`);
  }

  /** What was needed, and by whom. */
  get need(): string {
    return `${this.what}${this.caller === undefined ? "" : `, needed by ${this.caller}`}.`;
  }
}

/** A limit on steps, time, threads or output ran out. */
export class LimitError extends Error {
  override readonly name = "LimitError";
}
