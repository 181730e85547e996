// How the API finds its files in a browser or a worker.

import { dexPath, type FileTree, treeOf } from "../../formats/apk/file-tree.ts";
import { PACKAGE_INDEX_PATH, type PackageIndex } from "../../formats/dex/package-index.ts";
import { InputError } from "../../formats/errors.ts";
import type { Host } from "../../host/host.ts";
import { webHost } from "../../host/web.ts";
import { WORKER_FILES } from "../../host/workers.ts";
import type { Input } from "../inputs/input.ts";
import { isolateApi } from "../isolates/script-api.ts";
import { type CreateOptions, createGuestVm, type GuestVm } from "./guest-vm.ts";

export interface Platform {
  readonly host: Host;
  readonly library: FileTree;
}

export type ScriptOptions = Omit<CreateOptions, keyof Platform> & Partial<Platform>;

let library: Promise<FileTree> | undefined;

/** The default host, and the class library that lies beside this module. */
export async function platform(): Promise<Platform> {
  library ??= fetchLibrary().catch((error: unknown) => {
    library = undefined;
    throw error;
  });
  return { host: webHost(), library: await library };
}

async function complete(options: ScriptOptions): Promise<ScriptOptions & Platform> {
  const { host = webHost(), library = (await platform()).library } = options;
  return { ...options, host, library };
}

export async function createVm(options: ScriptOptions): Promise<GuestVm> {
  return createGuestVm(await complete(options));
}

export const { spawnIsolate, runInIsolate, createIsolatePool } = isolateApi(complete);

/** Takes a URL here, and a path in Node. */
export async function openFile(location: string | URL): Promise<Input> {
  return { name: String(location), bytes: await fetchBytes(location) };
}

async function fetchLibrary(): Promise<FileTree> {
  const directory = new URL("library/", import.meta.url);
  const fetchFile = async (path: string): Promise<[string, Uint8Array]> => [
    path,
    await fetchBytes(new URL(path, directory)),
  ];
  const index = await fetchFile(PACKAGE_INDEX_PATH);
  const numbers = Object.values(JSON.parse(new TextDecoder().decode(index[1])) as PackageIndex).flat();
  const paths = ["boot.image", "resources.zip", WORKER_FILES.web, ...new Set(numbers.map(dexPath))];
  return treeOf(directory.href, new Map([index, ...(await Promise.all(paths.map(fetchFile)))]));
}

async function fetchBytes(url: string | URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  throw new InputError("cannot-read", {
    problem: `Cannot fetch ${url}: status ${response.status}.`,
    remedy: "Check the URL.",
  });
}
