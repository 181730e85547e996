import type { Channel } from "../../host/workers.ts";
import type { MarkStep } from "./stealing-kernel.ts";

export interface HelperOrders {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly state: number;
  /** Indices of the words MARKING_IS_OPEN, BUSY_HELPERS, READY_HELPERS and HELPER_HAS_TRAPPED. */
  readonly words: Readonly<Record<"open" | "busy" | "ready" | "trapped", number>>;
}

/**
 * All that a marking thread runs. It touches the heap only while it counts as busy and has since seen the mark open.
 * The program's thread closes the mark and then waits until none is busy, so no helper ever runs beside the program.
 */
export function helpToMark(parent: Channel<HelperOrders, never>): void {
  const SPINS_BEFORE_NAP = 500;
  const SPINS_BEFORE_SLEEP = 5000;
  const NAP_MS = 0.1;
  parent.listen(({ module, memory, state, words: { open, busy, ready, trapped } }) => {
    const mark = new WebAssembly.Instance(module, { env: { memory } }).exports.mark as MarkStep;
    const i32 = new Int32Array(memory.buffer);
    Atomics.add(i32, ready, 1);
    for (let misses = 0; ; misses++) {
      // The next round often follows at once, and a thread that slept may be woken on a busy processor.
      for (let spins = 0; spins < SPINS_BEFORE_SLEEP && Atomics.load(i32, open) === 0; spins++);
      Atomics.wait(i32, open, 0);
      if (misses > SPINS_BEFORE_NAP) Atomics.wait(i32, open, 1, NAP_MS);
      Atomics.add(i32, busy, 1);
      try {
        while (Atomics.load(i32, open) === 1 && mark(state) > 0) misses = 0;
      } catch {
        Atomics.store(i32, trapped, 1);
      }
      Atomics.sub(i32, busy, 1);
    }
  });
}
