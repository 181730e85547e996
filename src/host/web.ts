import type { Host } from "./host.ts";
import { WEB_WORKERS } from "./web-workers.ts";

/** The most that `getRandomValues` fills at once. */
const ENTROPY_BYTES = 65536;

/** A page's or a worker's clock and entropy. Output goes to the console a line at a time, and there is no input. */
export function webHost(): Host {
  return {
    now: () => performance.now(),
    wallClockMs: () => Date.now(),
    randomBytes(into) {
      for (let at = 0; at < into.length; at += ENTROPY_BYTES) {
        into.set(crypto.getRandomValues(new Uint8Array(Math.min(ENTROPY_BYTES, into.length - at))), at);
      }
    },
    writeStdout: lineWriter(console.log),
    writeStderr: lineWriter(console.error),
    readStdin: () => 0,
    sleep,
    // A page may not block, so its caller keeps checking the clock.
    sleepSync() {},
    prepareJit() {},
    workers: WEB_WORKERS,
  };
}

/** A timer that is set from a timer takes at least 4 ms, a quarter of a frame. A message in between avoids that. */
function sleep(ms: number): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      setTimeout(resolve, Math.min(ms, 1000));
    };
    port2.postMessage(null);
  });
}

function lineWriter(log: (format: string, line: string) => void): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder();
  let pending = "";
  return (bytes) => {
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop()!;
    for (const line of lines) log("%s", line);
  };
}
