import { LimitError } from "../formats/errors.ts";
import type { Host } from "../host/host.ts";
import type { SourceNames } from "./source-names.ts";

/** Both streams count. What fits is written before the run ends. */
export function withOutputLimit(host: Host, maxBytes: number): Host {
  let leftBytes = maxBytes;
  const limited =
    (write: Host["writeStdout"]) =>
    (bytes: Uint8Array): void => {
      const fitting = bytes.subarray(0, leftBytes);
      leftBytes -= fitting.length;
      write(fitting);
      if (fitting.length < bytes.length) throw new LimitError(`The output passed the limit of ${maxBytes} bytes.`);
    };
  return { ...host, writeStdout: limited(host.writeStdout), writeStderr: limited(host.writeStderr) };
}

/** Restores the names in the stack traces on stderr, which the library writes a whole line at a time. */
export function withRetracing(host: Host, names: SourceNames): Host {
  return {
    ...host,
    writeStderr(bytes) {
      const text = new TextDecoder().decode(bytes);
      const retraced = names.retrace(text);
      host.writeStderr(retraced === text ? bytes : new TextEncoder().encode(retraced));
    },
  };
}
