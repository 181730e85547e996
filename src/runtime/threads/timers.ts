import type { Vm } from "../vm.ts";
import type { GuestThread } from "./thread.ts";

export const FOREVER = Number.POSITIVE_INFINITY;

/** What the scheduler must do at a set time: end timed waits, and collect periodically. */
export class Timers {
  /** Whether a thread has run since the last periodic collection, so that the next may wake one. */
  hasRunSinceCollection = false;

  private readonly timed = new Set<GuestThread>();
  /** No later than the end of the first timed wait. */
  private nextWakeMs = FOREVER;
  private nextCollectionMs = FOREVER;

  constructor(private readonly vm: Vm) {}

  get hasTimedThread(): boolean {
    return this.timed.size > 0;
  }

  /** Whether a thread may become ready if only time passes. */
  get mayWakeThread(): boolean {
    return this.hasTimedThread || (this.nextCollectionMs !== FOREVER && this.hasRunSinceCollection);
  }

  get nextMs(): number {
    return Math.min(this.nextWakeMs, this.nextCollectionMs);
  }

  get isCollectionDue(): boolean {
    return this.nextCollectionMs !== FOREVER && this.nowMs >= this.nextCollectionMs;
  }

  set(thread: GuestThread, timeoutMs: number): void {
    if (timeoutMs === FOREVER) return;
    thread.wakeAtMs = this.nowMs + timeoutMs;
    this.nextWakeMs = Math.min(this.nextWakeMs, thread.wakeAtMs);
    this.timed.add(thread);
  }

  cancel(thread: GuestThread): void {
    thread.wakeAtMs = FOREVER;
    this.timed.delete(thread);
  }

  wakeDueThreads(): void {
    if (this.nextWakeMs === FOREVER) return;
    const { nowMs } = this;
    if (nowMs < this.nextWakeMs) return;
    this.nextWakeMs = FOREVER;
    for (const thread of [...this.timed].sort((a, b) => a.wakeAtMs - b.wakeAtMs)) {
      if (thread.wakeAtMs <= nowMs) this.vm.scheduler.unblock(thread);
      else this.nextWakeMs = Math.min(this.nextWakeMs, thread.wakeAtMs);
    }
  }

  /** Every thread is suspended. The period starts after the pause, so that the program always gets a turn. */
  collectIfDue(): void {
    if (!this.isCollectionDue) return;
    this.vm.heap.collect("periodic");
    this.hasRunSinceCollection = false;
    this.scheduleCollection();
  }

  scheduleCollection(): void {
    const { gcIntervalMs } = this.vm.options;
    if (gcIntervalMs !== undefined) this.nextCollectionMs = this.nowMs + gcIntervalMs;
  }

  private get nowMs(): number {
    return this.vm.pacer?.nowMs ?? this.vm.host.now();
  }
}
