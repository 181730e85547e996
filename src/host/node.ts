// Importing a built-in as an ES module evaluates all its lazy getters; `require` does not, and can wait until needed.

import { createRequire } from "node:module";
import { InputError } from "../formats/errors.ts";
import { type Host, NO_INPUT_YET } from "./host.ts";
import { NODE_WORKERS } from "./node-workers.ts";

const require = createRequire(import.meta.url);
const { fstatSync, readSync, writeSync } = require("node:fs") as typeof import("node:fs");

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;
const RETRY_MS = 1;
/** A longer delay makes `setTimeout` fire at once. Callers check their deadline and sleep again. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const ENTROPY_POOL_BYTES = 1024;

/** A call of the system's generator costs about as much for a kilobyte as for one UUID. */
function pooledEntropy(): Host["randomBytes"] {
  let pool: Uint8Array = new Uint8Array(0);
  return (into) => {
    if (pool.length < into.length) {
      const { randomFillSync } = require("node:crypto") as typeof import("node:crypto");
      pool = randomFillSync(new Uint8Array(Math.max(into.length, ENTROPY_POOL_BYTES)));
    }
    into.set(pool.subarray(0, into.length));
    pool = pool.subarray(into.length);
  };
}

/** The Node process's clock, entropy and standard streams. */
export function nodeHost(): Host {
  return {
    now() {
      const time = process.hrtime();
      return time[0] * 1e3 + time[1] / 1e6;
    },
    wallClockMs: () => Date.now(),
    randomBytes: pooledEntropy(),
    writeStdout: (bytes) => writeFully(STDOUT, bytes),
    writeStderr: (bytes) => writeFully(STDERR, bytes),
    readStdin,
    sleep: (ms) => new Promise((resolve) => setTimeout(resolve, Math.min(ms, MAX_TIMER_MS))),
    sleepSync,
    prepareJit,
    workers: NODE_WORKERS,
  };
}

/**
 * Writes synchronously, because the guest may run for long without returning to the event loop.
 * A full non-blocking pipe is waited for. Once the reader has gone (`| head`), output is dropped,
 * which is what `System.out` does on a JVM.
 */
export function writeFully(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const code = codeOf(error);
      if (code === "EPIPE" || code === "ECONNRESET" || code === "EBADF") return;
      if (code !== "EAGAIN") throw unwritable(descriptor, error as Error);
      sleepSync(RETRY_MS);
    }
  }
}

const unwritable = (descriptor: number, { message }: Error): InputError =>
  new InputError("cannot-write", {
    problem: `Cannot write standard ${descriptor === STDOUT ? "output" : "error"} (${message}).`,
    remedy: "Free some space, or send it elsewhere.",
  });

function readStdin(into: Uint8Array, waitMs = Number.POSITIVE_INFINITY): number {
  // Opening Node's stream is the one portable way to make a pipe or a terminal non-blocking. It reads nothing.
  if (Number.isFinite(waitMs) && !fstatSync(STDIN).isFile()) void process.stdin;
  for (let waitedMs = 0; ; waitedMs += RETRY_MS) {
    try {
      return readSync(STDIN, into);
    } catch (error) {
      const code = codeOf(error);
      if (code === "EOF" || code === "EBADF" || code === "EISDIR") return 0;
      if (code !== "EAGAIN") throw error;
      if (waitedMs >= waitMs) return NO_INPUT_YET;
      sleepSync(RETRY_MS);
    }
  }
}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** From this major version on, V8 reads branch hints by default, and later ones reject the flag. */
const V8_WITH_BRANCH_HINTS = 13;

function prepareJit(): void {
  if (Number.parseInt(process.versions.v8, 10) >= V8_WITH_BRANCH_HINTS) return;
  (require("node:v8") as typeof import("node:v8")).setFlagsFromString("--experimental-wasm-branch-hinting");
}
