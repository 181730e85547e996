import type { AddressInfo, Server } from "node:net";
import { InputError } from "../formats/errors.ts";

export const LOOPBACK = "127.0.0.1";

const CAUSES: Readonly<Record<string, string>> = {
  EADDRINUSE: "it is in use",
  EACCES: "only the system may use it",
};

/** Resolves to the port, which the system chooses if `port` is 0. `option` is what the user asked with. */
export function listenOnLoopback(server: Server, port: number, option: string): Promise<number> {
  return new Promise((resolve, reject) => {
    // The listener stays: a later error, such as a failed accept, must not end the program.
    server.on("error", ({ code = "", message }: NodeJS.ErrnoException) => {
      const problem = `Cannot listen on port ${port} for ${option}: ${CAUSES[code] ?? message}.`;
      reject(new InputError("port-unavailable", { problem, remedy: "Give another port, or 0 for any free one." }));
    });
    server.listen(port, LOOPBACK, () => resolve((server.address() as AddressInfo).port));
  });
}
