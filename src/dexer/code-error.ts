/** A method's code cannot be converted. The class converter adds which method, and reports it as an InputError. */
export class CodeError extends Error {
  constructor(
    readonly kind: "malformed" | "too-large",
    cause: string,
  ) {
    super(cause);
  }
}

export function malformed(cause: string): never {
  throw new CodeError("malformed", cause);
}

export function tooLarge(cause: string): never {
  throw new CodeError("too-large", cause);
}

const MAX_STEPS = 50_000_000;

/** Bounds the analyses whose cost is a product, such as blocks times local variables. */
export class WorkBudget {
  private steps = 0;

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) tooLarge("it has too many branches, handlers and variables to analyse");
  }
}
