// Builds small guests, and runs them through the API and the CLI.

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { join } from "node:path";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { CLI, DIST } from "../../scripts/support/product.ts";
import { type CreateOptions, createGuestVm, type GuestVm } from "../../src/api/embed/guest-vm.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { androidJar } from "../support/android-jar.ts";
import { compileJava } from "../support/vms.ts";

export const library = new Directory(join(DIST, "library"));

/** Takes source texts by class name, and returns the path of a jar. */
export async function jarOfSources(
  sources: Record<string, string>,
  classPath: readonly string[] = [],
): Promise<string> {
  const files = new Map(Object.entries(sources).map(([name, text]) => [`${name.replaceAll(".", "/")}.java`, text]));
  return compileJava(files, ["-cp", [await androidJar(), ...classPath].join(":")]);
}

export function vmOf(paths: readonly string[], options: Partial<CreateOptions> = {}): Promise<GuestVm> {
  return createGuestVm({ inputs: paths.map(readInput), host: nodeHost(), library, ...options });
}

export function dexheapIn(directory: string): (...args: string[]) => SpawnSyncReturns<string> {
  const env = { ...process.env, DEXHEAP_DEBUG: "", HOST_SECRET: "hunter2" };
  return (...args) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd: directory, encoding: "utf8", env, timeout: PATIENCE_MS });
}
