import { disassemble } from "../../api/disassemble.ts";
import { readInput } from "../files.ts";
import { print } from "../terminal.ts";
import { mappingOf } from "../vm-flags.ts";

export interface DumpFlags {
  class?: string;
  mapping?: string;
}

export function dumpCommand(paths: string[], flags: DumpFlags): void {
  for (const text of disassemble(paths.map(readInput), flags.class, mappingOf(flags.mapping))) print(`${text}\n`);
}
