import type { Workers } from "./workers.ts";

export const NO_INPUT_YET = -1;

/**
 * Everything that the VM takes from the machine it runs on. Guest code reaches the outside only
 * through this interface, so what it lacks (files, network, processes, environment) is out of reach.
 */
export interface Host {
  /** Monotonic milliseconds, with a fraction, from an arbitrary origin. */
  now(): number;
  /** Milliseconds since 1970. */
  wallClockMs(): number;
  /** Fills the array with cryptographically strong bytes. */
  randomBytes(into: Uint8Array): void;
  /** Writes all the bytes. They may be reused, so a host that keeps them must copy. */
  writeStdout(bytes: Uint8Array): void;
  writeStderr(bytes: Uint8Array): void;
  /**
   * Waits for at least one byte and returns how many were read; 0 means the end of input. After `waitMs` it may
   * return `NO_INPUT_YET` instead, so that other threads can run and limits be checked.
   */
  readStdin(into: Uint8Array, waitMs?: number): number;
  sleep(ms: number): Promise<void>;
  /** For a synchronous call whose guest sleeps. It may return early. */
  sleepSync(ms: number): void;
  /** Called once before the first method is compiled, to switch on what the engine can offer. */
  prepareJit(): void;
  /** Without them, isolates take turns on one thread, and one thread marks. */
  readonly workers?: Workers | undefined;
  /** Lets a host that owns the engine choose its settings for the interpreter's module. */
  startInterpreter?(instantiate: () => WebAssembly.Instance): WebAssembly.Instance;
}
