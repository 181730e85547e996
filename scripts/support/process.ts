import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";

export interface Outcome {
  stdout: string;
  stderr: string;
  /** The exit code, or the signal that ended the process. */
  exit: number | string;
  elapsedMs: number;
}

/** How long to wait for anything that should happen. Only a hang takes this long, however busy the machine is. */
export const PATIENCE_MS = 300_000;

/** Runs a program to its end, with no standard input. One that overstays is killed. */
export async function runProcess(
  command: string,
  args: readonly string[],
  timeoutMs = PATIENCE_MS,
  env = process.env,
): Promise<Outcome> {
  const start = performance.now();
  const child = spawn(command, args, {
    env,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: timeoutMs,
    killSignal: "SIGKILL",
  });
  const ended = new Promise<number | string>((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve(code ?? (child.killed ? "timeout" : signal!)));
  });
  const [stdout, stderr, exit] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  return { stdout, stderr, exit, elapsedMs: performance.now() - start };
}
