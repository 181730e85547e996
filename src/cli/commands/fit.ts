import { basename } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { MIN_BYTES } from "../../analysis/fit/precision.ts";
import type { Range } from "../../analysis/fit/scale.ts";
import { footprintOf } from "../../analysis/growth.ts";
import { fit, namesDevice } from "../../api/fit.ts";
import { fitPage } from "../../report/fit-page.ts";
import { fitText, verdictOf } from "../../report/fit-text.ts";
import { formatGrowth } from "../../report/tests.ts";
import { oneLine } from "../../report/text-table.ts";
import type { CommandLine } from "../command-line.ts";
import { ExitCode } from "../failure.ts";
import { addGrowthOptions, type GrowthFlags, prepareGrowth } from "../growth-flags.ts";
import { checkOutputs, writeFile } from "../outputs.ts";
import { print, printError, printGuestOutput, printJson, printWarnings, progressPrinter } from "../terminal.ts";
import { addVmOptions, entryMethodOption, inputPathsOf, jobsOption, runOptionsOf, type VmFlags } from "../vm-flags.ts";

export interface FitFlags extends VmFlags, GrowthFlags {
  test?: string;
  scale?: Range;
  jobs?: number;
  json?: boolean;
  report?: string;
}

/** For what a first try tends to leave out. */
const HINTS: readonly (readonly [cause: RegExp, hint: string])[] = [
  [/NoClassDefFoundError|ClassNotFoundException/, "Pass the jars that it depends on too, such as kotlin-stdlib.jar."],
  [/ArrayIndexOutOfBoundsException: length=0;/, "If it takes arguments, they go after --."],
  [/FileNotFoundException|NoSuchFileException/, "It can read only the files that you grant, with --input FILE."],
];

const HELP = `
It takes Android's options too: see dexheap run --help. The seed is 0 by default.

Exit code 0 means that the program fits: on the device if --device or -Xmx names
one, else on at least one. 1 means that it does not, or fails for another reason.

Examples:
  dexheap fit app.jar gson.jar --input export.json -- export.json
  dexheap fit app.apk --method com.example.Importer.load --scale 1000..5000000 -- '{n}'
  dexheap fit app.apk --device phone.txt --baseline 40m --report fit.html`;

export function describeFit(command: Command): Command {
  return addGrowthOptions(addVmOptions(command))
    .description("find how much heap a program needs, and on which phones it fits")
    .usage("FILE... [OPTION...] [-- ARG...]")
    .argument("<FILE...>", "the class path; the first definition of a class wins")
    .addOption(entryMethodOption())
    .addOption(new Option("--test <CLASS[#METHOD]>", "start at this JUnit test").conflicts(["main", "method", "scale"]))
    .option("--scale <LOW..HIGH>", "find the largest {n} in the arguments that fits on each device", parseRange)
    .addOption(jobsOption())
    .option("--json", "print the result as JSON")
    .option("--report <FILE.html>", "also write a page with the heap over time")
    .addHelpText("after", HELP);
}

export async function fitCommand(paths: string[], flags: FitFlags, line: CommandLine): Promise<number> {
  const options = runOptionsOf(paths, flags, line);
  checkOutputs({ "--report": flags.report, "--save": flags.save }, inputPathsOf(paths, flags));
  const finishGrowth = prepareGrowth(flags, MIN_BYTES);
  const printProgress = progressPrinter();
  const result = await fit({
    ...options,
    test: flags.test,
    scale: flags.scale,
    jobs: flags.jobs,
    onProgress: ({ activity }) => printProgress(activity),
  });
  const { output, ...data } = result;
  printGuestOutput(output);
  if (result.outcome === "failed") {
    const size = result.inputSize === undefined ? "" : ` with n = ${result.inputSize}`;
    printError(`dexheap: the program fails${size}, and not for want of memory: ${oneLine(result.reason)}\n`);
    for (const [cause, hint] of HINTS) if (cause.test(result.reason)) printError(`dexheap: ${hint}\n`);
    if (flags.json) printJson(data);
    return ExitCode.No;
  }
  printWarnings(result.warnings);
  if (flags.report !== undefined) {
    writeFile(flags.report, fitPage(options.method ?? flags.main ?? basename(paths[0]), result));
  }
  const name = `${flags.test ?? options.method ?? "main"} on ${result.device}`;
  const grown = finishGrowth({ [name]: footprintOf(result.peakLiveBytes, result.sites) });
  if (flags.json) printJson({ verdict: verdictOf(result), ...data, timeline: undefined, grown });
  else print(fitText(result) + formatGrowth(grown ?? []));
  if (grown?.length) return ExitCode.No;
  const fitsAnywhere = result.devices.some((device) => device.fits || device.fitsWithLargeHeap);
  return (namesDevice(options) ? result.outcome === "fits" : fitsAnywhere) ? ExitCode.Success : ExitCode.No;
}

function parseRange(text: string): Range {
  const match = /^(\d[\d_,]{0,18})\.\.(\d[\d_,]{0,18})$/.exec(text);
  if (match === null) throw new InvalidArgumentError("Give two whole numbers, such as 1000..1000000.");
  const [low, high] = [match[1], match[2]].map((digits) => Number(digits.replace(/[_,]/g, "")));
  return { low, high };
}
