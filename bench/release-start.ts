// The size of hello world's release build, and its start against a Node process that does nothing.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { compileHello } from "../scripts/build/code-cache.ts";
import { withScratchDirectory, writeAtomically } from "../scripts/support/files.ts";
import { CLI } from "../scripts/support/product.ts";
import { runNode } from "./memory.ts";
import { median } from "./statistics.ts";

const RUNS = 41;
const MAX_GZIPPED_BYTES = 1_000_000;
const MAX_RATIO = 1.4;

const verdict = (isMet: boolean): string => (isMet ? "Met   " : "MISSED");

export async function benchReleaseStart(): Promise<void> {
  const jar = await compileHello();
  await withScratchDirectory(async (directory) => {
    const [hello, script, module] = ["hello.mjs", "empty.cjs", "empty.mjs"].map((name) => join(directory, name));
    await runNode([CLI, "build", jar, "-o", hello]);
    for (const path of [script, module]) writeAtomically(path, "");
    const times = new Map([hello, script, module].map((path) => [path, [] as number[]]));
    // In turns, so that a change in the machine's load falls on all.
    for (let run = 0; run < RUNS; run++) {
      for (const [path, list] of times)
        list.push((await runNode([path], path === hello ? "Hello, world\n" : "")).elapsedMs);
    }
    const [helloMs, bareMs, moduleMs] = [...times.values()].map(median);
    const bytes = readFileSync(hello);
    const gzipped = gzipSync(bytes).length;
    console.log(
      `${verdict(gzipped < MAX_GZIPPED_BYTES)} Release hello world: ${gzipped} bytes gzipped, of ${bytes.length}`,
    );
    console.log(
      `${verdict(helloMs <= MAX_RATIO * bareMs)} It runs in ${helloMs.toFixed(1)} ms: ${(helloMs / bareMs).toFixed(2)} times a bare node ` +
        `(${bareMs.toFixed(1)} ms), and ${(helloMs / moduleMs).toFixed(2)} times an empty ES module (${moduleMs.toFixed(1)} ms)\n`,
    );
  });
}
