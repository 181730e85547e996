// The options of `run` that attach a tool. bin/dexheap.js knows their names, and picks the bundle that has the tools.
import { type Command, InvalidArgumentError, Option } from "commander";

export interface ToolFlags {
  debug?: number;
  /** What follows `-agentlib:`. */
  agentlib?: string;
  service?: number;
  cpuProfile?: string;
  allocationProfile?: string;
  report?: string;
  trace?: string;
}

export function addToolOptions(command: Command): Command {
  return command
    .option("--debug <PORT>", "wait for a debugger, such as jdb or an IDE, on this port of 127.0.0.1", parsePort)
    .addOption(new Option("--agentlib <AGENT>").conflicts("debug").hideHelp())
    .option("--service <PORT>", "serve a live page of the heap and threads, and JSON-RPC; 0 picks a port", parsePort)
    .option("--cpu-profile <FILE>", "write where the time went, as a .cpuprofile for Chrome or VS Code")
    .option("--allocation-profile <FILE>", "write what was allocated where, for pprof")
    .option("--report <FILE>", "write a page with frames, collections and idle gaps on one timeline")
    .option("--trace <FILE>", "write the same as a JSON trace, which Perfetto opens");
}

export const wantsDebugger = ({ debug, agentlib }: ToolFlags): boolean => debug !== undefined || agentlib !== undefined;

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 0xffff) return Number(text);
  throw new InvalidArgumentError("Give a port up to 65535, or 0 for any free one.");
}
