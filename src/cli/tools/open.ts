import type { Tool } from "../../service/tool.ts";
import { openDebugger } from "./debugger.ts";
import { type ToolFlags, wantsDebugger } from "./flags.ts";
import { openService } from "./service.ts";

/** Whatever can fail, such as listening on a port, fails here: before the program starts. */
export async function openTools(flags: ToolFlags, subject: string): Promise<Tool[]> {
  const tools: Tool[] = [];
  if (flags.service !== undefined) tools.push(await openService(flags.service, subject));
  if (wantsDebugger(flags)) tools.push(await openDebugger(flags));
  return tools;
}
