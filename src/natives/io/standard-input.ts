import { NO_INPUT_YET } from "../../host/host.ts";
import { RETRY_LATER } from "../../runtime/guest-error.ts";
import type { Vm } from "../../runtime/vm.ts";

/** How long the whole VM waits at a time, when no other thread has a claim on it. */
const WAIT_MS = 20;
const RETRY_MS = 2;

/**
 * While there is no input, the reading thread sleeps and the others run. Under a virtual clock they all wait, since
 * the moment at which input arrives must not decide the order of a run.
 */
export function readStandardInput({ host, pacer, scheduler }: Vm, into: Uint8Array): number {
  for (;;) {
    const count = host.readStdin(into, !pacer && (scheduler.hasPendingThread || scheduler.attendant) ? 0 : WAIT_MS);
    if (count !== NO_INPUT_YET) return count;
    if (!pacer) {
      scheduler.park(RETRY_MS);
      throw RETRY_LATER;
    }
    if (scheduler.attendant) {
      scheduler.interrupt();
      throw RETRY_LATER;
    }
    const exceeded = scheduler.limits.exceeded();
    if (exceeded) throw exceeded;
  }
}
