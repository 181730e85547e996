import { resolve } from "node:path";
import { InputError } from "../../formats/errors.ts";
import type { Tool } from "../../service/tool.ts";
import { checkWritable } from "../files.ts";
import { openDebugger } from "./debugger.ts";
import { type ToolFlags, wantsDebugger } from "./flags.ts";
import { profilersOf } from "./profiles.ts";
import { openService } from "./service.ts";

/** Whatever can fail, such as listening on a port, fails here: before the program starts. */
export async function openTools(flags: ToolFlags, subject: string): Promise<Tool[]> {
  checkOutputs(flags);
  const tools = profilersOf(flags);
  if (flags.service !== undefined) tools.push(await openService(flags.service, subject));
  if (wantsDebugger(flags)) tools.push(await openDebugger(flags));
  return tools;
}

function checkOutputs({ cpuProfile, allocationProfile, report, trace }: ToolFlags): void {
  const paths = {
    "--cpu-profile": cpuProfile,
    "--allocation-profile": allocationProfile,
    "--report": report,
    "--trace": trace,
  };
  const writers = new Map<string, string>();
  for (const [option, path] of Object.entries(paths)) {
    if (path === undefined) continue;
    checkWritable(path);
    const earlier = writers.get(resolve(path));
    if (earlier)
      throw new InputError("usage", {
        problem: `${earlier} and ${option} both name ${path}.`,
        remedy: "Give two files.",
      });
    writers.set(resolve(path), option);
  }
}
