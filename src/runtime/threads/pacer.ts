import type { AllocationWatcher } from "../../heap/watcher.ts";
import type { Vm } from "../vm.ts";

/** A time slice, in bytes allocated. */
const SLICE_BYTES = 64 * 1024;
/** About the pace of a phone that allocates 250 MB a second. */
const MS_PER_BYTE = 4e-6;
/** Reading the clock takes time too, or a loop that waits for it would never end. */
const MS_PER_READING = 0.002;
/** A thread that neither allocates nor blocks for this many polls is taken to be spinning. */
const POLLS_PER_SPIN = 20_000_000;
const MS_PER_SPIN = 50;

/**
 * Time for a reproducible run. The tiers count calls and loop iterations differently but allocate alike, so the clock
 * and the time slices both run on bytes allocated. A slice ends at an allocation, which fails as if the heap were full
 * and is run again once the other threads have had their turn.
 */
export class Pacer implements AllocationWatcher {
  /** Switches away from a thread that seemed to spin. Where those fall can depend on the tier. */
  forcedSwitches = 0;

  private sliceEndBytes = SLICE_BYTES;
  private skippedMs = 0;
  private isSwitchPending = false;
  private idlePolls = 0;
  private nowAtLastPollMs = 0;

  constructor(private readonly vm: Vm) {}

  get nowMs(): number {
    return this.skippedMs + MS_PER_BYTE * this.vm.heap.mortalAllocatedBytes;
  }

  /** For the guest. A thread that waits for the clock does not keep the others from their turn. */
  readClock(): number {
    this.skippedMs += MS_PER_READING;
    this.sliceEndBytes -= MS_PER_READING / MS_PER_BYTE;
    if (this.bytesLeft <= 0 && this.mayInterrupt()) {
      this.beginSlice();
      this.vm.scheduler.yield();
    }
    this.vm.heap.limitBuffer();
    return this.nowMs;
  }

  /** Every thread is waiting, so nothing happens until then. */
  skipTo(ms: number): void {
    // The nanosecond makes up for rounding.
    this.skippedMs += Math.max(0, ms - this.nowMs) + 1e-6;
  }

  beginSlice(bytes: number = SLICE_BYTES): void {
    this.sliceEndBytes = this.vm.heap.mortalAllocatedBytes + bytes;
    this.idlePolls = 0;
    this.vm.heap.limitBuffer();
  }

  bytesUntilDue(): number {
    return this.bytesLeft;
  }

  /** Asked on an instruction's slow path. If so, the allocation must fail, and `takeSwitch` tells the fault why. */
  interruptsAllocation(): boolean {
    if (this.bytesLeft > 0 || !this.mayInterrupt()) return false;
    this.beginSlice();
    this.isSwitchPending = this.vm.scheduler.hasReadyThread();
    // Compiled code hands the instruction to the interpreter, whose try must fail too.
    if (this.isSwitchPending) this.beginSlice(0);
    return this.isSwitchPending;
  }

  takeSwitch(): boolean {
    const { isSwitchPending } = this;
    this.isSwitchPending = false;
    return isSwitchPending;
  }

  /** Asked every `polls` calls and loop iterations. */
  isSpinning(polls: number): boolean {
    const isIdle = this.nowMs === this.nowAtLastPollMs || this.bytesLeft <= 0;
    this.idlePolls = isIdle ? this.idlePolls + polls : 0;
    this.nowAtLastPollMs = this.nowMs;
    if (this.idlePolls < POLLS_PER_SPIN || !this.vm.scheduler.hasPendingThread) return false;
    this.idlePolls = 0;
    this.skippedMs += MS_PER_SPIN;
    this.forcedSwitches++;
    return true;
  }

  private get bytesLeft(): number {
    return this.sliceEndBytes - this.vm.heap.mortalAllocatedBytes;
  }

  /** The VM's own guest code counts on running without a switch. */
  private mayInterrupt(): boolean {
    const { stack, scheduler } = this.vm;
    return !scheduler.hasPendingThread || !stack.positionsOf(stack.top)[0]?.method.isUninterruptible;
  }
}
