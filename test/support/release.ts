// Makes release builds with the built dexheap, and runs them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Outcome, runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import type { Launch } from "./vms.ts";

/** More than a user would put up with. */
const MAX_KEEPS = 6;

export function buildArguments(
  { classPath, mainClass, flags = [] }: Launch,
  output: string,
  keep: readonly string[] = [],
) {
  return [
    CLI,
    "build",
    ...classPath,
    "--main",
    mainClass,
    "-o",
    output,
    ...flags,
    ...keep.map((each) => `--keep=${each}`),
  ];
}

export const keepNamedBy = ({ exit, stderr }: Outcome) =>
  exit === 69 ? /--keep '(.+)'\.$/m.exec(stderr)?.[1] : undefined;

/** Does what a user would: builds, runs, and builds again with each --keep that the run asks for. */
export async function runRelease(launch: Launch): Promise<Outcome & { keep: string[] }> {
  const directory = mkdtempSync(join(tmpdir(), "dexheap-release-"));
  const output = join(directory, "app.mjs");
  try {
    for (const keep: string[] = []; ; ) {
      const built = await runProcess(process.execPath, buildArguments(launch, output, keep), launch.timeoutMs);
      if (built.exit !== 0) return { ...built, keep };
      const outcome = await runProcess(process.execPath, [output, ...(launch.args ?? [])], launch.timeoutMs);
      const wanted = keepNamedBy(outcome);
      if (wanted === undefined || keep.includes(wanted) || keep.length === MAX_KEEPS) return { ...outcome, keep };
      keep.push(wanted);
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
}
