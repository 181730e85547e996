import { failureOf } from "./failure.ts";
import { execute } from "./program.ts";
import { printError } from "./terminal.ts";

function report(error: unknown): number {
  const { exitCode, message } = failureOf(error, process.env.DEXHEAP_DEBUG === "1");
  printError(message);
  return exitCode;
}

// All output is written synchronously, so exiting at once loses none, and spares waiting for V8's compiler threads.
execute(process.argv.slice(2)).catch(report).then(process.exit);
