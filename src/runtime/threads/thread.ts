import type { Address } from "../../heap/views.ts";
import type { Continuation } from "../guest-error.ts";
import type { Handle } from "../handles.ts";
import type { StackMemory } from "./stack-pool.ts";

export const enum ThreadState {
  Runnable,
  /** For a monitor, or for another thread to initialise a class. An interrupt does not end this. */
  Blocked,
  /** In `Object.wait`. */
  Waiting,
  Sleeping,
  Parked,
  Terminated,
}

export class GuestThread {
  state: ThreadState = ThreadState.Runnable;
  /** When a timed wait ends, on the scheduler's clock. */
  wakeAtMs: number = Number.POSITIVE_INFINITY;
  /** The innermost frame, or 0 while this thread runs. */
  top: Address = 0;
  /** Whether `exception` is in flight, while another thread runs. */
  isThrowing = false;
  /** `Global.Result`, while another thread runs: a native can both give a value and give way. */
  result = 0n;
  /** The same, if it is a reference. */
  resultHandle: Handle | undefined;
  /** One for each Await frame. */
  readonly continuations: Continuation[] = [];
  /** Whether it is using the stack's reserve to build a StackOverflowError. */
  isOverflowing = false;
  /** From a StackOverflowError until the thread takes a stack trace near the bottom of its stack. */
  hasOverflowed = false;
  isOutOfMemory = false;
  /** What its Thread object asked for, or 0. */
  requestedStackBytes = 0;
  /** While it is in `Object.wait`: how many times it must enter the monitor again. */
  depthBeforeWait = 0;

  constructor(
    /** From 1 to 65535, and reused. */
    readonly id: number,
    /** Its Thread object. */
    readonly object: Handle,
    /** `Global.Exception`, while another thread runs. */
    readonly exception: Handle,
    readonly stack: StackMemory,
    public isDaemon: boolean,
  ) {}
}
