/** Runs each piece of a collector's work as a pause: verified, timed and reported. */
import type { GcEvent, GcJob, Pause, VmBinding } from "./binding.ts";
import type {
  CollectionRequest,
  Collector,
  CollectorContext,
  IdleOffer,
  StepOrder,
  Task,
} from "./collectors/collector.ts";
import { IdleScheduler } from "./idle/idle-scheduler.ts";
import { StressSchedule } from "./stress.ts";
import type { AllocationWatcher } from "./watcher.ts";

interface HeapView {
  readonly usedBytes: number;
  readonly allocatedBytes: number;
  verify(): void;
  limitBuffer(): void;
}

interface PauseOptions {
  readonly verifyHeap?: boolean | undefined;
  readonly onPause?: ((pause: Pause) => void) | undefined;
}

const MIN_IDLE_GROWTH_BYTES = 64 * 1024;

const jobOf = ({ name }: Task): GcJob => (name === "start-mark" || name === "finish-mark" ? "mark" : name);
const isStep = ({ name }: Task): boolean => name === "start-mark" || name === "mark" || name === "sweep";

export class PauseRunner {
  /** By all collections so far. */
  freedBytes = 0;

  private readonly idle = new IdleScheduler({
    tasks: (offer) => this.idleTasks(offer),
    perform: (task, deadlineMs) => this.perform(task, { deadlineMs, isEager: false }),
  });
  private stepsMs: number[] = [];
  /** The collector's `usedBytes` after the last collection. */
  private survivedBytes = 0;

  constructor(
    private readonly heap: HeapView,
    private readonly context: CollectorContext,
    private readonly collector: Collector,
    private readonly binding: VmBinding,
    private readonly options: PauseOptions,
  ) {}

  collect(request: CollectionRequest): GcEvent {
    const { heap, collector, context } = this;
    if (this.options.verifyHeap) heap.verify();
    const usedBytesBefore = heap.usedBytes;
    const freedLarge = { objects: 0, bytes: 0 };
    context.pool.freedLarge = freedLarge;
    const startMs = performance.now();
    const { kind, compacted, copiedBytes, isConcurrent, task } = collector.collect(request);
    const pauseMs = performance.now() - startMs;
    if (this.options.verifyHeap) heap.verify();
    const { usedBytes } = heap;
    const { reason } = request;
    const freed = { freedLargeObjects: freedLarge.objects, freedLargeBytes: freedLarge.bytes };
    const sizes = { usedBytesBefore, usedBytes, copiedBytes, ...freed };
    const times = { pauseMs, stepsMs: this.stepsMs };
    const hasPendingReferences = context.references.hasPending;
    const event = { reason, kind, compacted, isConcurrent, ...sizes, ...times, hasPendingReferences };
    this.stepsMs = [];
    this.freedBytes += usedBytesBefore - usedBytes;
    this.survivedBytes = collector.usedBytes;
    this.idle.record(task ?? { name: "full", size: usedBytes }, pauseMs);
    const job = task ? jobOf(task) : kind === "young" ? "scavenge" : isConcurrent ? "mark" : "full";
    this.report({ kind, job, isIdle: reason === "idle", startMs, pauseMs, usedBytesBefore, copiedBytes });
    context.sizing.resize(event);
    this.binding.afterCollection(event);
    return event;
  }

  step(order?: StepOrder): void {
    const startMs = performance.now();
    const task = this.collector.step?.(order) ?? { name: "mark" };
    const pauseMs = performance.now() - startMs;
    this.stepsMs.push(pauseMs);
    this.idle.record(task, pauseMs);
    const isIdle = order?.isEager === false;
    const usedBytesBefore = this.heap.usedBytes;
    this.report({ kind: "step", job: jobOf(task), isIdle, startMs, pauseMs, usedBytesBefore, copiedBytes: 0 });
  }

  /** Returns whether work is left. */
  useIdleTime(deadlineMs: number): boolean {
    return this.idle.use(deadlineMs, this.heap.allocatedBytes);
  }

  /** Does the first idle task as often as `--gc-stress` collects. */
  idleStress(): AllocationWatcher {
    const schedule = new StressSchedule();
    return {
      bytesUntilDue: () => schedule.bytesUntilDue(this.heap.allocatedBytes),
      beforeAllocation: () => {
        if (schedule.collectionDue(this.heap.allocatedBytes) === undefined) return;
        const [task] = this.idleTasks({ burstBytes: 0, isEager: true });
        const event = this.perform(task, { deadlineMs: 0, isEager: true });
        if (event && task.name === "full") schedule.afterCollection(event, "young");
      },
    };
  }

  private perform(task: Task, order: StepOrder): GcEvent | undefined {
    if (isStep(task)) {
      this.step(order);
      return undefined;
    }
    const event = this.collect({ reason: order.isEager ? "stress" : "idle", kind: "young", compacts: false, task });
    this.heap.limitBuffer();
    return event;
  }

  /** A collector that lists none collects once it is half-way to its target, or would reach it before the next gap. */
  private idleTasks(offer: IdleOffer): readonly Task[] {
    const { collector, survivedBytes } = this;
    if (collector.idleTasks) return collector.idleTasks(offer);
    const grownBytes = collector.usedBytes - survivedBytes;
    const roomBytes = this.context.targetBytes() - collector.usedBytes;
    const isNear = grownBytes >= MIN_IDLE_GROWTH_BYTES && roomBytes <= Math.max(grownBytes, 2 * offer.burstBytes);
    const size = this.heap.usedBytes - grownBytes;
    return offer.isEager || isNear ? [{ name: "full", size }] : [];
  }

  private report(pause: Omit<Pause, "usedBytes" | "occupiedBytes" | "unusedBytes">): void {
    if (this.options.onPause === undefined) return;
    const occupiedBytes = this.context.pool.mortalBytes();
    const unusedBytes = occupiedBytes - this.collector.usedBytes;
    this.options.onPause({ ...pause, usedBytes: this.heap.usedBytes, occupiedBytes, unusedBytes });
  }
}
