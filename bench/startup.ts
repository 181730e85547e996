// Hello world, from a dex file, against a Node process that does nothing.

import { join, resolve } from "node:path";
import { compileHello } from "../scripts/build/code-cache.ts";
import { BuildError } from "../scripts/support/bundle.js";
import { withScratchDirectory, writeAtomically } from "../scripts/support/files.ts";
import { type Outcome, runProcess } from "../scripts/support/process.ts";
import { CLI } from "../scripts/support/product.ts";
import { dexheapArguments } from "../test/support/vms.ts";
import { median } from "./statistics.ts";

export interface Startup {
  elapsedMs: number;
  residentMb: number;
}

const RUNS = 21;

async function node(args: readonly string[], stdout?: string): Promise<Outcome> {
  const outcome = await runProcess(process.execPath, args);
  if (outcome.exit === 0 && outcome.stdout === (stdout ?? outcome.stdout)) return outcome;
  throw new BuildError(`node ${args.join(" ")} failed:\n${outcome.stdout}${outcome.stderr}`);
}

export async function measureStartup(): Promise<{ bare: Startup; hello: Startup }> {
  // Node reads those certificates at start-up, which would hide much of our time behind its own.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const jar = await compileHello();
  return withScratchDirectory(async (directory) => {
    const [dex, empty] = [join(directory, "hello.dex"), join(directory, "empty.cjs")];
    await node([CLI, "dx", jar, "-o", dex]);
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
      for (const { args, stdout, times } of subjects) times.push((await node(args, stdout)).elapsedMs);
    }
    const results: Startup[] = [];
    for (const { args, stdout, times } of subjects) {
      const { stderr } = await node(["--require", resolve("bench/report-rss.cjs"), ...args], stdout);
      results.push({ elapsedMs: median(times), residentMb: Number(stderr.split("\n").at(-1)) / 1024 });
    }
    return { bare: results[0], hello: results[1] };
  });
}
