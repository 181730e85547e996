import type { Vm } from "../vm.ts";

export interface IdleOptions {
  /** Told when the program starts or stops standing idle. It must not touch the guest. */
  readonly onIdle?: ((isIdle: boolean) => void) | undefined;
}

/** Turns the moments in which the program waits into deadlines for the collector. */
export class IdleTime {
  private isIdle = false;

  constructor(private readonly vm: Vm) {}

  /** No thread has work before `untilMs` on the host's clock. Returns how long to sleep before asking again. */
  spend(untilMs: number): number {
    this.setIdle(true);
    return untilMs - this.vm.host.now();
  }

  /** From the running thread, which has nothing to do for this long. The others wait, but none past its timer. */
  offer(durationMs: number): void {
    const { host, pacer, scheduler } = this.vm;
    if (pacer || durationMs <= 0) return;
    this.spend(Math.min(host.now() + durationMs, scheduler.timers.nextMs));
    this.end();
  }

  end(): void {
    this.setIdle(false);
  }

  private setIdle(isIdle: boolean): void {
    if (isIdle !== this.isIdle) this.vm.options.onIdle?.(isIdle);
    this.isIdle = isIdle;
  }
}
