import { HostTurns } from "../../runtime/threads/host-turns.ts";
import type { Tool } from "../../service/tool.ts";
import { endAsInterrupted } from "../interrupt.ts";
import { reportFailure } from "../terminal.ts";

/** Quick enough for a key press, and too seldom to show in a profile. */
const MAX_DELAY_MS = 250;

/** Detaches the tool at Ctrl-C too, which then has its usual effect. A second Ctrl-C has that effect at once. */
export function interruptible(tool: Tool): Tool {
  return (vm) => {
    const detach = tool(vm);
    const turns = HostTurns.of(vm, MAX_DELAY_MS);
    let isInterrupted = false;
    const detachAndEnd = async (): Promise<void> => {
      try {
        await detach();
      } catch (error) {
        reportFailure(error);
      }
      endAsInterrupted();
    };
    const onInterrupt = (): void => {
      isInterrupted = true;
      // A wait that is under way must end to be counted.
      turns.noteRequest();
      setImmediate(detachAndEnd);
    };
    process.once("SIGINT", onInterrupt);
    return () => {
      process.off("SIGINT", onInterrupt);
      return isInterrupted ? detachAndEnd() : detach();
    };
  };
}
