import { disassemble } from "../../api/disassemble.ts";
import { readInput } from "../files.ts";
import { print } from "../terminal.ts";

export interface DumpFlags {
  class?: string;
}

export function dumpCommand(paths: string[], flags: DumpFlags): void {
  for (const text of disassemble(paths.map(readInput), flags.class)) print(`${text}\n`);
}
