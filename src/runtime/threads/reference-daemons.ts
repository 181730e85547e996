import { NULL } from "../../heap/views.ts";
import { Global } from "../layout.ts";
import { isCompiledTag } from "../stack.ts";
import type { Vm } from "../vm.ts";
import { type GuestThread, ThreadState } from "./thread.ts";

const WAITING = -1;

/**
 * On a phone, references are enqueued and finalizers run beside the program, on another core. Here they take turns
 * with it, so a program that allocates quickly must give way to them before it is told that memory has run out.
 */
export class ReferenceDaemons {
  private queueDaemon: GuestThread | undefined;
  /** The heap's `allocatedBytes` when each thread last stopped waiting for finalizers, or WAITING. */
  private readonly lastWaits = new WeakMap<GuestThread, number>();

  constructor(private readonly vm: Vm) {}

  /** Wakes the daemon, and ends the running thread's time slice. */
  notify(): void {
    const { scheduler, views } = this.vm;
    if (this.queueDaemon && this.queueDaemon.state !== ThreadState.Terminated) {
      scheduler.wake(this.queueDaemon);
    } else {
      this.queueDaemon = scheduler.spawn(this.vm.guestEntry("referencesPending"), [], { object: NULL, isDaemon: true });
    }
    if (this.vm.pacer) this.vm.pacer.beginSlice(0);
    else views.i32[Global.PollBudget >> 2] = 0;
  }

  /**
   * For an instruction whose allocation failed. If finalizers are due, this abandons the running service, and the
   * instruction gets one more try after them. Only an interpreted frame can run an instruction again.
   */
  retryAfterFinalizers(): void {
    const { heap, scheduler, stack } = this.vm;
    const thread = scheduler.current;
    const lastWait = this.lastWaits.get(thread);
    if (!heap.hasFinalizable || lastWait === WAITING || lastWait === heap.allocatedBytes) return;
    if (thread.isOutOfMemory || isCompiledTag(stack.tagOf(stack.top))) return;
    const resume = (): void => void this.lastWaits.set(thread, heap.allocatedBytes);
    this.lastWaits.set(thread, WAITING);
    stack.callThenRetry(this.vm.guestEntry("awaitFinalizers"), [], { returned: resume, threw: resume });
  }
}
