/** Spends the time that a program can spare on the most useful work that will fit in it. */
import type { IdleOffer, Task } from "../collectors/collector.ts";
import { CostModel } from "./cost-model.ts";

/** A task is started only if it may take this much longer than predicted. */
const SAFETY_FACTOR = 1.5;
/** A slice is told to stop this early, as it reads the clock only now and then. */
const SLICE_MARGIN_MS = 0.5;
const MIN_SLICE_MS = 0.25;
/** The most that was allocated between two gaps is forgotten at this rate, by the gap. */
const BURST_DECAY = 0.98;

export interface IdleClient {
  /** Most useful first. */
  tasks(offer: IdleOffer): readonly Task[];
  perform(task: Task, deadlineMs: number): void;
}

export class IdleScheduler {
  private readonly costs = new Map<Task["name"], CostModel>();
  private allocatedBytes: number | undefined;
  private burstBytes = 0;

  constructor(
    private readonly client: IdleClient,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** `allocatedBytes` is the total so far. Returns whether work is left. */
  use(deadlineMs: number, allocatedBytes: number): boolean {
    const sinceLastBytes = allocatedBytes - (this.allocatedBytes ?? allocatedBytes);
    if (sinceLastBytes > 0) this.burstBytes = Math.max(sinceLastBytes, BURST_DECAY * this.burstBytes);
    this.allocatedBytes = allocatedBytes;
    for (;;) {
      const tasks = this.client.tasks({ burstBytes: this.burstBytes, isEager: false });
      const leftMs = deadlineMs - this.now();
      const task = tasks.find((candidate) => this.neededMs(candidate) <= leftMs);
      if (task === undefined) return tasks.length > 0;
      this.client.perform(task, deadlineMs - SLICE_MARGIN_MS);
    }
  }

  /** Call for every task that was done, idle or not. */
  record({ name, size }: Task, ms: number): void {
    if (size !== undefined) this.costOf(name).record(size, ms);
  }

  private neededMs({ name, size }: Task): number {
    return size === undefined ? MIN_SLICE_MS + SLICE_MARGIN_MS : SAFETY_FACTOR * this.costOf(name).predictMs(size);
  }

  private costOf(name: Task["name"]): CostModel {
    if (!this.costs.has(name)) this.costs.set(name, new CostModel());
    return this.costs.get(name)!;
  }
}
