import type { Vm } from "../vm.ts";

export interface IdleOptions {
  /** Whether the collector may use the time in which the program waits. True by default. */
  readonly idleCollection?: boolean | undefined;
  /** Told when the program starts or stops standing idle. It must not touch the guest. */
  readonly onIdle?: ((isIdle: boolean) => void) | undefined;
}

/** The most that the collector is lent at once, so that the host's own events never wait for long. */
const MAX_LOAN_MS = 50;
/** Between two loans in one gap: a sleep, however short, gives the host's event loop a turn. */
const BREAK_MS = 1;

/** Turns the moments in which the program waits into deadlines for the collector. */
export class IdleTime {
  private isIdle = false;

  constructor(private readonly vm: Vm) {}

  /** No thread has work before `untilMs` on the host's clock. Returns how long to sleep before asking again. */
  spend(untilMs: number): number {
    const { host } = this.vm;
    const gapMs = untilMs - host.now();
    if (gapMs <= 0) return 0;
    const wantsMore = this.lend(Math.min(gapMs, MAX_LOAN_MS)) && gapMs > MAX_LOAN_MS;
    return Math.min(untilMs - host.now(), wantsMore ? BREAK_MS : gapMs);
  }

  /**
   * From a looper that is about to wait this long. Threads that have work wait too, but none past its timer. If there
   * are none, the scheduler will find the gap by itself.
   */
  offer(durationMs: number): void {
    const { host, pacer, scheduler } = this.vm;
    if (pacer || durationMs <= 0 || !scheduler.hasReadyThread()) return;
    this.notify(Math.min(durationMs, scheduler.timers.nextMs - host.now()));
  }

  /** From a service. Returns whether the collector could use more time. */
  notify(durationMs: number): boolean {
    const wantsMore = this.lend(durationMs);
    this.end();
    return wantsMore;
  }

  end(): void {
    this.setIdle(false);
  }

  private lend(durationMs: number): boolean {
    const { options, pacer, heap } = this.vm;
    this.setIdle(true);
    // What fits before a deadline depends on the machine, and a guest can see what has been collected.
    if (options.idleCollection === false || pacer) return false;
    return heap.notifyIdle(performance.now() + durationMs);
  }

  private setIdle(isIdle: boolean): void {
    if (isIdle !== this.isIdle) this.vm.options.onIdle?.(isIdle);
    this.isIdle = isIdle;
  }
}
