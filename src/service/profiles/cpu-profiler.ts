import { NULL } from "../../heap/views.ts";
import { objectAndNameOf } from "../../runtime/inspection.ts";
import type { Meter, Work } from "../../runtime/meter.ts";
import type { BoundNative } from "../../runtime/natives.ts";
import type { GuestThread } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";
import { labelFrame, type ProfileFrame, type Stack, Stacks } from "./stacks.ts";

export interface TimeSample {
  /** Innermost first. Samples of one stack share the array. */
  readonly frames: readonly ProfileFrame[];
  readonly ms: number;
}

interface Taken {
  readonly stack: Stack;
  readonly work: Work | undefined;
  readonly thread: string | undefined;
  readonly ms: number;
}

export const SAMPLE_MS = 1;
/** Polls are an uneven number of steps apart, so that a thread that runs only briefly sometimes meets one. */
const MIN_POLL_STEPS = 64;
const POLL_STEPS_RANGE = 20_011;
const POLL_STEPS_STRIDE = 12_367;
/** Reading the clock would cost a quick native as much again, so it is timed only now and then. */
const QUICK_NATIVE_MS = 0.002;
const UNTIMED_CALLS = 31;

/**
 * Guest code is sampled where it polls: at calls and loop heads. What the VM does for it is timed, and sampled each
 * time that a kind of work has added up to a sample's worth.
 */
export class CpuProfiler implements Meter {
  private readonly stacks: Stacks;
  private readonly taken: Taken[] = [];
  private readonly threadNames = new WeakMap<GuestThread, string>();
  /** By kind of work, where undefined is natives: the time that no sample has yet. */
  private readonly owedMs = new Map<Work | undefined, number>();
  /** All the timed work so far. */
  private workMs = 0;
  /** The clock less `workMs`, at the last sample of guest code. */
  private sampledGuestMs = performance.now();
  private pollSteps = 0;

  /** The program must not have started. */
  constructor(private readonly vm: Vm) {
    this.stacks = new Stacks(vm);
    vm.meter = this;
    let endAllocation = (): void => {};
    vm.heap.watchers.push({
      bytesUntilDue: () => Number.POSITIVE_INFINITY,
      beforeAllocation: () => {
        endAllocation = this.begin("(garbage collector)");
      },
      afterAllocation: () => endAllocation(),
    });
  }

  stepsToNextPoll(): number {
    this.pollSteps = (this.pollSteps + POLL_STEPS_STRIDE) % POLL_STEPS_RANGE;
    return MIN_POLL_STEPS + this.pollSteps;
  }

  polled(): void {
    const ms = performance.now() - this.workMs - this.sampledGuestMs;
    if (ms < SAMPLE_MS) return;
    this.sampledGuestMs += ms;
    this.take(undefined, ms);
  }

  /** Work may nest, and then counts only as the inner kind. The function returns the time that counted. */
  begin(work: Work | undefined): () => number {
    const startMs = performance.now() - this.workMs;
    return () => {
      const ms = performance.now() - this.workMs - startMs;
      const owedMs = (this.owedMs.get(work) ?? 0) + ms;
      this.workMs += ms;
      this.owedMs.set(work, owedMs < SAMPLE_MS ? owedMs : 0);
      if (owedMs >= SAMPLE_MS) this.take(work, owedMs);
      return ms;
    };
  }

  timed(invoke: BoundNative["invoke"]): BoundNative["invoke"] {
    let untimedCalls = 0;
    return (address) => {
      if (untimedCalls-- > 0) return invoke(address);
      const end = this.begin(undefined);
      try {
        return invoke(address);
      } finally {
        untimedCalls = end() < QUICK_NATIVE_MS ? UNTIMED_CALLS : 0;
      }
    };
  }

  /** In the order in which they were taken. */
  finish(): TimeSample[] {
    const known = new Map<Stack, Map<string, readonly ProfileFrame[]>>();
    return this.taken.map(({ stack, work, thread, ms }) => {
      const variants = known.get(stack) ?? known.set(stack, new Map()).get(stack)!;
      const key = `${work} ${thread}`;
      const labelled = (name: string | undefined): ProfileFrame[] => (name === undefined ? [] : [labelFrame(name)]);
      if (!variants.has(key))
        variants.set(key, [...labelled(work), ...this.stacks.framesOf(stack), ...labelled(thread)]);
      return { frames: variants.get(key)!, ms };
    });
  }

  private take(work: Work | undefined, ms: number): void {
    const { current } = this.vm.scheduler;
    const thread = current?.top === 0 ? this.nameOf(current) : undefined;
    this.taken.push({ stack: this.stacks.current(), work, thread, ms });
  }

  private nameOf(thread: GuestThread): string | undefined {
    const name = this.threadNames.has(thread) ? NULL : objectAndNameOf(this.vm, thread)[1];
    if (name !== NULL) this.threadNames.set(thread, `(thread ${this.vm.strings.read(name)})`);
    return this.threadNames.get(thread);
  }
}
