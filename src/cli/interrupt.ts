import type { Context } from "node:vm";
import { loadVm } from "./builtins.ts";

let context: Context | undefined;

/**
 * Runs synchronous work and then `cleanUp`, even after Ctrl-C, which then has its usual effect.
 * A listener for the signal would not do: it runs only once the event loop turns, which a busy guest puts off.
 */
export function withCleanUp(work: () => void, cleanUp: () => void): void {
  const { createContext, runInContext } = loadVm();
  context ??= createContext();
  context.work = work;
  let isInterrupted = false;
  try {
    runInContext("work()", context, { breakOnSigint: true, displayErrors: false });
  } catch (error) {
    isInterrupted = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    throw error;
  } finally {
    context.work = undefined;
    cleanUp();
    if (isInterrupted) endAsInterrupted();
  }
}

/** By the signal itself, so that a shell also stops the script or the loop that it is in. */
export function endAsInterrupted(): void {
  process.removeAllListeners("SIGINT").kill(process.pid, "SIGINT");
}
