import { basename } from "node:path";
import type { Command } from "commander";
import { compare } from "../../api/memory/compare.ts";
import { comparisonPage, comparisonText, problemOf } from "../../report/comparison.ts";
import { blamingCollector } from "../collector-flags.ts";
import type { CommandLine } from "../command-line.ts";
import { ExitCode } from "../failure.ts";
import { checkOutputs, writeFile } from "../outputs.ts";
import { print, printError, printGuestOutput, printJson, progressPrinter } from "../terminal.ts";
import { addVmOptions, inputPathsOf, jobsOption, runOptionsOf, type VmFlags } from "../vm-flags.ts";

export interface CompareFlags extends VmFlags {
  jobs?: number;
  json?: boolean;
  report?: string;
}

const HELP = `
It runs the program about 20 times, or 40 with --report, always with the same seed and on a virtual clock.
--collector FILE adds your own collector to the five. Exits with 1 unless all give the same output.

Examples:
  dexheap compare app.apk -- 5000
  dexheap compare classes.dex -Xmx64m --report collectors.html
  dexheap compare classes.dex --collector ./mine.js --json`;

export function describeCompare(command: Command): Command {
  return addVmOptions(command)
    .description("run a program under every collector")
    .usage("FILE... [OPTION...] [-- ARG...]")
    .argument("<FILE...>", "the class path; the first definition of a class wins")
    .addOption(jobsOption())
    .option("--json", "print the figures as JSON")
    .option("--report <FILE>", "write a page with timelines, and time against heap size")
    .addHelpText("after", HELP);
}

export async function compareCommand(paths: string[], flags: CompareFlags, line: CommandLine): Promise<number> {
  const { report, json } = flags;
  const options = {
    ...runOptionsOf(paths, flags, line),
    jobs: flags.jobs,
    sweepsSizes: report !== undefined,
    onProgress: progressPrinter(),
  };
  checkOutputs({ "--report": report }, inputPathsOf(paths, flags));
  const comparison = await blamingCollector(flags.collector, () => compare(options));
  const { outcome, collectors, output } = comparison;
  printGuestOutput(output);
  if (outcome === "failed") printError(`dexheap: ${problemOf(collectors[0])} There is nothing to compare.\n`);
  else if (report !== undefined) writeFile(report, comparisonPage(flags.main ?? basename(paths[0]), comparison));
  if (json) printJson({ outcome, collectors: collectors.map(({ timeline: _, ...figures }) => figures) });
  else if (outcome !== "failed") print(comparisonText(comparison));
  return outcome === "agree" ? ExitCode.Success : ExitCode.No;
}
