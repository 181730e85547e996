import { basename } from "node:path";
import { prepareLaunch, prepareMainLaunch } from "../../api/launch.ts";
import { runLaunch } from "../../api/run.ts";
import { blamingCollector } from "../collector-flags.ts";
import type { CommandLine } from "../command-line.ts";
import { type HeapDumpFlags, heapDumpListenerOf } from "../memory/dump-flags.ts";
import { checkOutputs } from "../outputs.ts";
import { printWarnings } from "../terminal.ts";
import { type ToolFlags, wantsDebugger } from "../tools/flags.ts";
import { openTools } from "../tools/open.ts";
import { inputPathsOf, runOptionsOf, type VmFlags } from "../vm-flags.ts";

/** True in the bundle that has `run` alone. bin/dexheap.js never picks that one for a line that may ask for a tool or a method. */
declare const IS_RUN_BUNDLE: boolean;

export async function runCommand(
  paths: string[],
  flags: VmFlags & HeapDumpFlags & ToolFlags,
  line: CommandLine,
): Promise<number> {
  const options = runOptionsOf(paths, flags, line);
  if (wantsDebugger(flags)) for (const input of options.inputs) Object.assign(input, { keepsVariables: true });
  const launch = IS_RUN_BUNDLE ? prepareMainLaunch(options) : prepareLaunch(options);
  printWarnings(launch.warnings);
  const outputs = {
    "--cpu-profile": flags.cpuProfile,
    "--allocation-profile": flags.allocationProfile,
    "--report": flags.report,
    "--trace": flags.trace,
    "--heap-dump": flags.heapDump,
  };
  checkOutputs(outputs, inputPathsOf(paths, flags));
  const onHeapDumpChance = heapDumpListenerOf(flags);
  const subject = flags.main ?? basename(paths[0]);
  const { tools, timeline } = IS_RUN_BUNDLE ? { tools: [] } : await openTools(flags, subject);
  return blamingCollector(flags.collector, () => runLaunch(launch, { ...options, onHeapDumpChance, timeline }, tools));
}
