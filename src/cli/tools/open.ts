import { TimelineRecorder } from "../../analysis/timeline/recorder.ts";
import type { Tool } from "../../service/tool.ts";
import { openDebugger } from "./debugger.ts";
import { type ToolFlags, wantsDebugger } from "./flags.ts";
import { interruptible } from "./interruptible.ts";
import { recordingTool } from "./recordings.ts";
import { openService } from "./service.ts";

export interface Equipment {
  readonly tools: Tool[];
  readonly timeline?: TimelineRecorder | undefined;
}

/** Whatever can fail, such as listening on a port, fails here: before the program starts. */
export async function openTools(flags: ToolFlags, subject: string): Promise<Equipment> {
  const { cpuProfile, allocationProfile, report, trace } = flags;
  const timeline = (report ?? trace) === undefined ? undefined : new TimelineRecorder();
  const records = timeline !== undefined || (cpuProfile ?? allocationProfile) !== undefined;
  const tools = records ? [interruptible(recordingTool(flags, subject, timeline))] : [];
  if (flags.service !== undefined) tools.push(await openService(flags.service, subject));
  if (wantsDebugger(flags)) tools.push(await openDebugger(flags));
  return { tools, timeline };
}
