// The public API as Node imports it: the same names, with this machine's files and streams behind them.

import { fileURLToPath } from "node:url";
import { createGuestVm, type GuestVm } from "../api/embed/guest-vm.ts";
import type { Input, Platform, ScriptOptions } from "../api/index.ts";
import { isolateApi } from "../api/isolates/script-api.ts";
import { nodeHost } from "../host/node.ts";
import { readCachedInput } from "./cache/inputs.ts";
import { readLibrary } from "./library.ts";
import { guardTerminal } from "./terminal.ts";

export * from "../api/index.ts";
export { mountDirectory } from "./mount.ts";

let library: Platform["library"] | undefined;

/** The default host, and the class library, each of whose files is read once for all VMs. */
export async function platform(): Promise<Platform> {
  if (!library) {
    const [directory, files] = [readLibrary(), new Map<string, Uint8Array | undefined>()];
    const read = (path: string) => files.get(path) ?? files.set(path, directory.read(path)).get(path);
    library = {
      name: directory.name,
      location: directory.location,
      names: () => directory.names(),
      has: (path) => directory.has(path),
      read,
    };
  }
  return { host: guardTerminal(nodeHost()), library };
}

const complete = async (options: ScriptOptions): Promise<ScriptOptions & Platform> => ({
  ...(await platform()),
  ...options,
});

export async function createVm(options: ScriptOptions): Promise<GuestVm> {
  return createGuestVm(await complete(options));
}

export const { spawnIsolate, runInIsolate, createIsolatePool } = isolateApi(complete);

/** A file, or a directory of classes. */
export async function openFile(location: string | URL): Promise<Input> {
  return readCachedInput(location instanceof URL ? fileURLToPath(location) : location);
}
