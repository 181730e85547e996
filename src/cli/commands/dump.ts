import type { Command } from "commander";
import { disassemble } from "../../api/disassemble.ts";
import { readInput } from "../files.ts";
import { print } from "../terminal.ts";
import { addMappingOption, mappingOf } from "../vm-flags.ts";

export interface DumpFlags {
  class?: string;
  mapping?: string;
}

const HELP = `
Examples:
  dexheap dump classes.dex
  dexheap dump app.apk --class com.example.Main`;

export function describeDump(command: Command): Command {
  return addMappingOption(command)
    .description("disassemble a file")
    .usage("FILE... [OPTION...]")
    .argument("<FILE...>", "class files among them are converted to dex first")
    .option("--class <CLASS>", "only this class")
    .addHelpText("after", HELP);
}

export function dumpCommand(paths: string[], flags: DumpFlags): void {
  for (const text of disassemble(paths.map(readInput), flags.class, mappingOf(flags.mapping))) print(`${text}\n`);
}
