// Hello world, from a dex file, against a Node process that does nothing.

import { join } from "node:path";
import { compileHello } from "../scripts/build/code-cache.ts";
import { withScratchDirectory, writeAtomically } from "../scripts/support/files.ts";
import { CLI } from "../scripts/support/product.ts";
import { dexheapArguments } from "../test/support/vms.ts";
import { residentMbOf, runNode } from "./memory.ts";
import { median } from "./statistics.ts";

export interface Startup {
  elapsedMs: number;
  residentMb: number;
}

const RUNS = 21;

export async function measureStartup(): Promise<{ bare: Startup; hello: Startup }> {
  const jar = await compileHello();
  return withScratchDirectory(async (directory) => {
    const [dex, empty] = [join(directory, "hello.dex"), join(directory, "empty.cjs")];
    await runNode([CLI, "dx", jar, "-o", dex]);
    writeAtomically(empty, "");
    const subjects = [
      { args: [empty], stdout: "", times: [] as number[] },
      {
        args: dexheapArguments({ classPath: [dex], mainClass: "Hello" }),
        stdout: "Hello, world\n",
        times: [] as number[],
      },
    ];
    // In turns, so that a change in the machine's load falls on both.
    for (let run = 0; run < RUNS; run++) {
      for (const { args, stdout, times } of subjects) times.push((await runNode(args, stdout)).elapsedMs);
    }
    const results: Startup[] = [];
    for (const { args, stdout, times } of subjects) {
      results.push({ elapsedMs: median(times), residentMb: await residentMbOf(args, stdout) });
    }
    return { bare: results[0], hello: results[1] };
  });
}
