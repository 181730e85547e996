import type { GuestThread } from "./thread.ts";

/** Does the scheduler's waiting in a run that something outside may look into. */
export interface Attendant {
  /** Whether a client may yet wake the threads, so that a program whose threads all wait must not end. */
  readonly isHolding: boolean;
  /** The same, for a message from another isolate. */
  readonly awaitsMail: boolean;
  /** Every thread is suspended. Lets the host's event loop run, for `idleMs` at most but at least once. */
  attend(idleMs: number): Promise<void>;
  /** Whether a thread whose turn it is must wait for `Scheduler.readmit` instead. */
  detains(thread: GuestThread): boolean;
}
