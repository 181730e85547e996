import type { Vm } from "../vm.ts";
import type { Attendant } from "./attendant.ts";
import type { GuestThread } from "./thread.ts";

/** The longest that a request waits for a busy program. Each turn sends compiled frames back to the interpreter. */
const MAX_GAP_MS = 50;
const MIN_GAP_MS = 1;
/** Requests come in bursts, so the gap grows with the time since the last one. */
const GAP_PER_QUIET_MS = 1 / 8;

/**
 * Gives the host's event loop a turn now and then. A handler of a socket or a timer therefore runs only while every
 * guest thread is suspended: it may read stacks, walk the heap and collect.
 */
export class HostTurns implements Attendant {
  isHolding = false;
  /** Whether a thread waits for a message from another isolate. */
  awaitsMail = false;
  detains: (thread: GuestThread) => boolean = () => false;

  private maxGapMs = Number.POSITIVE_INFINITY;
  private lastRequestMs = Number.NEGATIVE_INFINITY;
  private nextTurnMs = 0;
  private pause: Promise<void> | undefined;
  private endWait: (() => void) | undefined;

  /** All the tools of a VM share one, whose gaps suit the least patient. */
  static of(vm: Vm, maxGapMs = MAX_GAP_MS): HostTurns {
    vm.scheduler.attendant ??= new HostTurns(vm);
    const turns = vm.scheduler.attendant as HostTurns;
    turns.maxGapMs = Math.min(turns.maxGapMs, maxGapMs);
    return turns;
  }

  private constructor(private readonly vm: Vm) {
    vm.scheduler.sliceWatchers.add(() => {
      if (performance.now() >= this.nextTurnMs) vm.scheduler.interrupt();
    });
  }

  /** Call for each request. The next is then answered sooner, and a thread that this one has made ready runs. */
  noteRequest(): void {
    this.lastRequestMs = performance.now();
    this.endWait?.();
  }

  /** From a native: no guest code runs after it until `work` is done. */
  pauseUntil(work: Promise<void>): void {
    this.pause = work;
    this.vm.scheduler.interrupt();
  }

  async attend(idleMs: number): Promise<void> {
    await (this.pause ?? (idleMs > 0 ? undefined : this.vm.host.workers?.nextTurn()) ?? this.sleep(idleMs));
    this.pause = undefined;
    const nowMs = performance.now();
    this.nextTurnMs = nowMs + Math.min(this.maxGapMs, MIN_GAP_MS + GAP_PER_QUIET_MS * (nowMs - this.lastRequestMs));
  }

  /** May end early: the scheduler then asks again. */
  private sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(ms, 60_000));
      this.endWait = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
