import type { Tool } from "../../service/tool.ts";
import type { ToolFlags } from "./flags.ts";

/** Whatever can fail, such as listening on a port, fails here: before the program starts. */
export async function openTools(_flags: ToolFlags): Promise<Tool[]> {
  const tools: Tool[] = [];
  return tools;
}
