// V8's bytecode for the functions that hello world runs, which bin/dexheap.js loads with the bundle.
// The other functions are compiled on use: loading them all would cost every run more than it saves.
import { isAscii } from "node:buffer";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BuildError } from "../support/bundle.js";
import { cached } from "../support/cache.ts";
import { hashOf, withScratchDirectory, writeAtomically } from "../support/files.ts";
import { CLI_BUNDLES } from "./bundles.ts";
import { compileJava } from "./jdk/compile.ts";

/** Runs a bundle in the current directory, and saves its bytecode however the run ends. */
const trainerOf = (bundle: string): string => `
  const fs = require("node:fs");
  const source = require("node:module").wrap(fs.readFileSync("${bundle}", "utf8"));
  const script = new (require("node:vm").Script)(source, { filename: "${bundle}" });
  process.on("exit", () => fs.writeFileSync("bytecode", script.createCachedData()));
  script.runInThisContext()({}, require, {}, require("node:path").resolve("${bundle}"), process.cwd());`;

export function compileHello(): Promise<string> {
  return compileJava(new Map([["Hello.java", readFileSync("bench/Hello.java", "utf8")]]));
}

/** `files` is the whole of dist/. V8 checks only the length of a cache's source, so the source names its cache. */
export async function addCodeCache(files: Map<string, Uint8Array>): Promise<void> {
  for (const bundle of CLI_BUNDLES) {
    if (!isAscii(files.get(bundle)!)) throw new BuildError(`${bundle} must be ASCII. Escape what a regex holds.`);
    const key = hashOf(process.version, trainerOf(bundle), files.get(bundle)!);
    const name = `${bundle.replace(".cjs", "")}-${key}.cache`;
    files.set(bundle, Buffer.concat([files.get(bundle)!, Buffer.from(`// ${name}`)]));
    files.set(name, await cached("code-cache", key, () => train(files, bundle)));
  }
}

async function train(files: ReadonlyMap<string, Uint8Array>, bundle: string): Promise<Uint8Array> {
  const hello = await compileHello();
  return withScratchDirectory((cwd) => {
    for (const [name, bytes] of files) writeAtomically(join(cwd, name), bytes);
    writeAtomically(join(cwd, "trainer.cjs"), trainerOf(bundle));
    const node = (...args: string[]): string => spawnSync(process.execPath, args, { cwd, encoding: "utf8" }).stderr;
    node("cli.cjs", "dx", hello, "-o", "hello.dex");
    // A cache is good only under the V8 flags that it was saved with, and the JIT sets some.
    // Of the other bundle's commands, `call` is the one whose start-up users wait for.
    const command =
      bundle === "run.cjs"
        ? ["-cp", "hello.dex", "Hello"]
        : ["call", "hello.dex", "--method", "Hello.main", "--", '["x"]'];
    const stderr = node("trainer.cjs", "-Xint", "--timeout", "60", ...command);
    if (!existsSync(join(cwd, "bytecode"))) throw new BuildError(`The CLI does not start:\n${stderr}`);
    return readFileSync(join(cwd, "bytecode"));
  });
}
