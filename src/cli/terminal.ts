import type { Host } from "../host/host.ts";
import { writeFully } from "../host/node.ts";
import { fs } from "./builtins.ts";
import { type ExitCode, failureOf } from "./failure.ts";

const STDOUT = 1;
const STDERR = 2;

/** Replaces the characters by which a file or a guest could command a terminal. Tabs and line ends stay. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n\r])\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function print(text: string): void {
  writeFully(STDOUT, Buffer.from(printable(text)));
}

/** For a result that a script reads: a pipe or a file gets it unchanged. */
export function printData(text: string): void {
  writeFully(STDOUT, Buffer.from(fs.fstatSync(STDOUT).isCharacterDevice() ? printable(text) : text));
}

export function printError(text: string): void {
  writeFully(STDERR, Buffer.from(printable(text)));
}

/** What a program printed, which may have stopped in the middle of a line. */
export function printGuestOutput(text: string): void {
  printError(text === "" || text.endsWith("\n") ? text : `${text}\n`);
}

export function reportFailure(error: unknown): ExitCode {
  const { exitCode, message } = failureOf(error, process.env.DEXHEAP_DEBUG === "1");
  printError(message);
  return exitCode;
}

/** Decodes as a stream, so that a control character cannot get through split over two writes. */
export function printableWriter(write: (bytes: Uint8Array) => void): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder();
  return (bytes) => write(Buffer.from(printable(decoder.decode(bytes, { stream: true }))));
}

/** Guest output that goes to a terminal is made printable. Pipes and files get the exact bytes. */
export function guardTerminal(host: Host): Host {
  const guard = (descriptor: number, write: Host["writeStdout"]): Host["writeStdout"] =>
    fs.fstatSync(descriptor).isCharacterDevice() ? printableWriter(write) : write;
  return { ...host, writeStdout: guard(STDOUT, host.writeStdout), writeStderr: guard(STDERR, host.writeStderr) };
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) printError(`dexheap: warning: ${warning}\n`);
}

const plainJson = (value: unknown, indent: number): string => JSON.stringify(value, undefined, indent);

/** JSON's own escapes keep control characters from a terminal, where `printable`'s would spoil the JSON. */
export function printJson(value: unknown, stringify: (value: unknown, indent: number) => string = plainJson): void {
  const escaped = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFully(STDOUT, Buffer.from(`${stringify(value, 2).replace(/[\x7f-\x9f]/g, escaped)}\n`));
}

const QUIET_MS = 2000;

/** For a command that runs a program many times. Quick work stays silent, and long work says where it is. */
export function progressPrinter(): (activity: string) => void {
  let runs = 0;
  let lastMs = performance.now();
  return (activity) => {
    runs++;
    if (performance.now() - lastMs < QUIET_MS) return;
    lastMs = performance.now();
    printError(`dexheap: run ${runs}: ${activity}\n`);
  };
}
