import { prepareLaunch } from "../../api/launch.ts";
import { runLaunch } from "../../api/run.ts";
import { blamingCollector } from "../collector-flags.ts";
import type { CommandLine } from "../command-line.ts";
import { type HeapDumpFlags, heapDumpListenerOf } from "../memory/dump-flags.ts";
import { printWarnings } from "../terminal.ts";
import { runOptionsOf, type VmFlags } from "../vm-flags.ts";

export async function runCommand(paths: string[], flags: VmFlags & HeapDumpFlags, line: CommandLine): Promise<number> {
  const options = runOptionsOf(paths, flags, line);
  const launch = prepareLaunch(options);
  printWarnings(launch.warnings);
  const onHeapDumpChance = heapDumpListenerOf(flags);
  return blamingCollector(flags.collector, () => runLaunch(launch, { ...options, onHeapDumpChance }));
}
