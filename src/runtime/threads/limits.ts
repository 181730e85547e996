import { LimitError } from "../../formats/errors.ts";
import type { Host } from "../../host/host.ts";

/** Each is unlimited if absent. */
export interface LimitOptions {
  readonly timeoutMs?: number | undefined;
  /** Calls and loop iterations. They are checked once in a time slice, and an inlined call is not one. */
  readonly maxSteps?: number | undefined;
  /** The most that may be alive at once, the main thread and any reference daemons included. */
  readonly maxThreads?: number | undefined;
}

const UNLIMITED = Number.POSITIVE_INFINITY;

/** What a run, or one call from the host, may still use. */
export class Limits {
  /** On the host's clock. */
  deadlineMs = UNLIMITED;
  stepsLeft = UNLIMITED;

  constructor(
    private readonly host: Host,
    public options: LimitOptions,
  ) {}

  restart(): void {
    const { timeoutMs, maxSteps } = this.options;
    this.deadlineMs = timeoutMs === undefined ? UNLIMITED : this.host.now() + timeoutMs;
    this.stepsLeft = maxSteps ?? UNLIMITED;
  }

  /** The limit on time or steps that has run out, if any. */
  exceeded(): LimitError | undefined {
    if (this.stepsLeft < 0) return new LimitError(`The limit of ${this.options.maxSteps} steps ran out.`);
    if (this.deadlineMs === UNLIMITED || this.host.now() < this.deadlineMs) return undefined;
    return new LimitError(`The time limit of ${this.options.timeoutMs! / 1000} s ran out.`);
  }

  checkThreads(count: number): void {
    const { maxThreads = UNLIMITED } = this.options;
    if (count > maxThreads) throw new LimitError(`The program needs more than the limit of ${maxThreads} threads.`);
  }
}
