import { type Command, Option } from "commander";
import { check } from "../../api/check.ts";
import { stringifyJson } from "../../formats/json.ts";
import { countGaps, formatCheck } from "../../report/gaps.ts";
import type { CommandLine } from "../command-line.ts";
import { ExitCode } from "../failure.ts";
import { print, printJson } from "../terminal.ts";
import { addMappingOption, parseCount, runOptionsOf } from "../vm-flags.ts";

export interface CheckFlags {
  main?: string;
  method?: string;
  all?: boolean;
  verify?: boolean;
  mapping?: string;
  top: number;
  json?: boolean;
}

const HELP = `
It starts from a manifest's components, else from the main class, else from every method, and
does not follow reflection. The exit code is 1 if anything is lacking or rejected.

Examples:
  dexheap check app.apk
  dexheap check app.apk --method com.example.Strings.decrypt
  dexheap check app.apk --verify --json`;

export function describeCheck(command: Command): Command {
  return addMappingOption(command)
    .description("list what a program needs that dexheap lacks")
    .usage("FILE... [OPTION...]")
    .argument("<FILE...>", "the class path")
    .option("--main <CLASS>", "start from this class's main")
    .addOption(new Option("--method <CLASS.NAME>", "start from this method").conflicts("main"))
    .addOption(new Option("--all", "start from every method").conflicts(["main", "method"]))
    .option("--verify", "also load and verify every class")
    .option("--top <N>", "how many of each kind to list", parseCount, 20)
    .option("--json", "print everything as JSON")
    .addHelpText("after", HELP);
}

export async function checkCommand(paths: string[], flags: CheckFlags, line: CommandLine): Promise<number> {
  const { method, all, verify } = flags;
  const report = await check({ ...runOptionsOf(paths, flags, line), method, all, verify });
  if (flags.json) printJson(report, stringifyJson);
  else print(formatCheck(report, flags.top));
  return countGaps(report) + (report.verification?.rejected.length ?? 0) > 0 ? ExitCode.No : ExitCode.Success;
}
