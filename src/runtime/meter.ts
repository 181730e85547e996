import type { BoundNative } from "./natives.ts";

/** What takes time besides guest code. The names are shown as frames. */
export type Work = "(idle)" | "(class loading)" | "(compiler)" | "(garbage collector)";

/** What the VM tells a profiler of time. While it has one, compiled code marks its frame at each poll. */
export interface Meter {
  /** Calls and loop iterations. A poll that comes before the end of the time slice only serves the meter. */
  stepsToNextPoll(): number;
  /** `Global.StackTop` is the innermost frame, and the stack can be read but not collected. */
  polled(): void;
  /** Returns the function to call when the work is done. */
  begin(work: Work): () => void;
  timed(invoke: BoundNative["invoke"]): BoundNative["invoke"];
}
