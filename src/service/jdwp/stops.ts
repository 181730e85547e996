import type { Ref } from "../../heap/views.ts";
import type { Continuation } from "../../runtime/guest-error.ts";
import { FixedCell } from "../../runtime/layout.ts";
import type { GuestThread } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ErrorCode, refuse } from "./protocol.ts";

/**
 * A thread that stops at an event waits in a frame of the runtime's own. That frame keeps what was on its way between
 * two instructions, a result or an exception, and the client's calls run on top of it.
 */
export class Stops {
  private readonly waits = new WeakSet<Continuation>();
  private readonly errands = new Map<GuestThread, () => void>();

  constructor(private readonly vm: Vm) {}

  /** For the running thread, which must also be suspended. `goOn` gets `held` back once it is resumed. */
  enter(held: Ref, goOn: (held: Ref) => void): void {
    const { stack, scheduler } = this.vm;
    const thread = scheduler.current;
    const returned = (moved: Ref): void => {
      const errand = this.errands.get(thread);
      if (!errand) return goOn(moved);
      this.errands.delete(thread);
      this.enter(moved, goOn);
      errand();
    };
    const wait = { returned };
    this.waits.add(wait);
    stack.top = stack.writeAwait(thread, stack.top, wait, held);
  }

  /** Of the running thread. */
  isOnErrand(thread: GuestThread): boolean {
    return thread.continuations.some((each) => this.waits.has(each));
  }

  check(thread: GuestThread): void {
    const isWaiting =
      this.vm.stack.tagOf(thread.top) === FixedCell.Await && this.waits.has(thread.continuations.at(-1)!);
    if (!isWaiting) refuse(ErrorCode.InvalidThread);
    if (this.errands.has(thread)) refuse(ErrorCode.AlreadyInvoking);
  }

  /** When the thread is next resumed, it runs `errand` as a service, and afterwards is at its stop again. */
  send(thread: GuestThread, errand: () => void): void {
    this.errands.set(thread, errand);
  }
}
