// The options of `run` that attach a tool. bin/dexheap.js knows their names, and picks the bundle that has the tools.
import { type Command, InvalidArgumentError } from "commander";

export type ToolFlags = Record<never, never>;

export function addToolOptions(command: Command): Command {
  return command;
}

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 0xffff) return Number(text);
  throw new InvalidArgumentError("Give a port up to 65535, or 0 for any free one.");
}
