import { basename } from "node:path";
import type { TimelineRecorder } from "../../analysis/timeline/recorder.ts";
import { prepareLaunch } from "../../api/launch.ts";
import { runLaunch } from "../../api/run.ts";
import { blamingCollector } from "../collector-flags.ts";
import type { CommandLine } from "../command-line.ts";
import { type HeapDumpFlags, heapDumpListenerOf } from "../memory/dump-flags.ts";
import { printWarnings } from "../terminal.ts";
import { type ToolFlags, wantsDebugger } from "../tools/flags.ts";
import { openTools } from "../tools/open.ts";
import { savingTimeline } from "../tools/timeline.ts";
import { runOptionsOf, type VmFlags } from "../vm-flags.ts";

/** True in the bundle that has `run` alone. bin/dexheap.js never picks that one for a line that may ask for a tool. */
declare const IS_RUN_BUNDLE: boolean;

export async function runCommand(
  paths: string[],
  flags: VmFlags & HeapDumpFlags & ToolFlags,
  line: CommandLine,
): Promise<number> {
  const options = runOptionsOf(paths, flags, line);
  if (wantsDebugger(flags)) for (const input of options.inputs) Object.assign(input, { keepsVariables: true });
  const launch = prepareLaunch(options);
  printWarnings(launch.warnings);
  const onHeapDumpChance = heapDumpListenerOf(flags);
  const subject = flags.main ?? basename(paths[0]);
  const tools = IS_RUN_BUNDLE ? [] : await openTools(flags, subject);
  const run = (timeline?: TimelineRecorder): Promise<number> =>
    blamingCollector(flags.collector, () => runLaunch(launch, { ...options, onHeapDumpChance, timeline }, tools));
  return IS_RUN_BUNDLE ? run() : savingTimeline(flags, subject, run);
}
