// V8's bytecode, which bin/dexheap.js loads with a bundle. Each has a lean file, with the functions that hello world
// runs, and a full one, with those that a program in a jar needs.

import { isAscii } from "node:buffer";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WORKER_FILES } from "../../src/host/workers.ts";
import { BuildError, bundleScript } from "../support/bundle.js";
import { cached } from "../support/cache.ts";
import { hashOf, listFiles, withScratchDirectory, writeAtomically } from "../support/files.ts";
import { CLI_BUNDLES } from "./bundles.ts";
import { compileJava } from "./jdk/compile.ts";

export function compileHello(): Promise<string> {
  return compileJava(new Map([["Hello.java", readFileSync("bench/Hello.java", "utf8")]]));
}

/** `files` is the whole of dist/. V8 checks only the length of a cache's source, so the source names its cache. */
export async function addCodeCache(files: Map<string, Uint8Array>): Promise<void> {
  for (const bundle of CLI_BUNDLES) {
    const source = files.get(bundle)!;
    if (!isAscii(source)) throw new BuildError(`${bundle} must be ASCII. Escape what a regex holds.`);
    files.set(bundle, Buffer.concat([source, Buffer.from(`// ${bundle.replace(".cjs", "")}-${hashOf(source)}`)]));
  }
  const workout = readFileSync("scripts/build/Workout.java", "utf8");
  const worker = files.get(`library/${WORKER_FILES.node}`)!;
  if (!isAscii(worker)) throw new BuildError(`${WORKER_FILES.node} must be ASCII. Escape what a regex holds.`);
  const key = hashOf(process.version, workout, worker, ...CLI_BUNDLES.map((bundle) => files.get(bundle)!));
  for (const [name, bytes] of await cached("code-cache", key, () => train(files, workout))) files.set(name, bytes);
}

/** The launcher saves the bytecode of a bundle's first run. */
async function train(
  files: ReadonlyMap<string, Uint8Array>,
  workoutSource: string,
): Promise<[name: string, bytes: Uint8Array][]> {
  const hello = await compileHello();
  const workerTrainer = await bundleScript("scripts/build/train-worker.ts");
  const workout = await compileJava(new Map([["Workout.java", workoutSource]]));
  return withScratchDirectory((cwd) => {
    const dist = join(cwd, "dist");
    for (const [name, bytes] of files) writeAtomically(join(dist, name), bytes);
    cpSync("bin", join(cwd, "bin"), { recursive: true });
    const env = { ...process.env, DEXHEAP_CACHE: join(cwd, "cache"), DEXHEAP_DEBUG: "", NODE_OPTIONS: "" };
    const node = (...args: string[]): string =>
      spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" }).stderr;
    const dexheap = (...args: string[]): string => node("bin/dexheap.js", ...args);
    node("dist/cli.cjs", "dx", hello, "-o", "hello.dex");
    const options = ["--timeout=60", "--compile-threshold=200"];
    // Of the other bundle's commands, `call` is the one whose start-up users wait for.
    const stderr =
      dexheap("-Xint", "--timeout=60", "-cp", "hello.dex", "Hello") +
      dexheap("call", "-Xint", "--timeout=60", "hello.dex", "--method", "Hello.main", "--", '["x"]') +
      dexheap(...options, "-cp", workout, "Workout") +
      dexheap("call", ...options, workout, "--method", "Workout.main", "--", "[]");
    const workerStderr = node(workerTrainer.path, "dist/library", "hello.dex", workout);
    if (workerStderr !== "") throw new BuildError(`An isolate does not start:\n${workerStderr}`);
    const caches = listFiles(dist, ".cache");
    if (caches.filter((name) => !name.startsWith("library/")).length < 2 * CLI_BUNDLES.length)
      throw new BuildError(`The CLI does not start:\n${stderr}`);
    return caches.map((name) => [name, readFileSync(join(dist, name))]);
  });
}
