import { type Command, InvalidArgumentError } from "commander";
import { footprintOf } from "../../analysis/growth.ts";
import { fullNameOf, PEAK_PRECISION } from "../../analysis/tests/result.ts";
import { parseSize } from "../../android/sizes.ts";
import { runTests, type TestOptions } from "../../api/test/tests.ts";
import { formatGrowth, formatTestResult, formatTestSummary, junitXml } from "../../report/tests.ts";
import { fs } from "../builtins.ts";
import type { CommandLine } from "../command-line.ts";
import { exitCodeOfOutcomes } from "../failure.ts";
import { addGrowthOptions, type GrowthFlags, prepareGrowth } from "../growth-flags.ts";
import { checkOutputs, writeFile } from "../outputs.ts";
import { print, printJson, printWarnings } from "../terminal.ts";
import { addVmOptions, collect, deviceOf, inputPathsOf, jobsOption, runOptionsOf, type VmFlags } from "../vm-flags.ts";

export interface TestFlags extends VmFlags, GrowthFlags {
  class?: string[];
  budget?: string;
  shard?: TestOptions["shard"];
  junitXml?: string;
  jobs?: number;
  json?: boolean;
}

const DEFAULT_TIMEOUT_MS = 120_000;

const HELP = `
JUnit 4 must be among the files. --device takes several, with commas between. --timeout is for
each test, and 2m by default. An annotation named HeapBudget overrides --budget.

Examples:
  dexheap test app.apk app-androidTest.apk --device phone-xhdpi-1024,phone-xhdpi-6144 --junit-xml results.xml
  dexheap test build/classes junit.jar hamcrest.jar --class com.example.ImportTest --budget 48m
  dexheap test app.apk app-androidTest.apk --shard 2/4 --against heap.json`;

export function describeTest(command: Command): Command {
  command
    .description("run JUnit 4 tests inside a phone's heap")
    .usage("FILE... [OPTION...]")
    .argument("<FILE...>", "the app, its tests and JUnit")
    .option("--class <CLASS[#METHOD]>", "only this class or test; may be repeated", collect)
    .option("--budget <SIZE>", "fail a test whose heap peaks above this")
    .option("--shard <I/N>", "run the Ith of N shares of the classes, from 1", parseShard)
    .addOption(jobsOption())
    .option("--junit-xml <FILE>", "write the results for a CI server")
    .option("--json", "print the results as JSON");
  return addVmOptions(addGrowthOptions(command)).addHelpText("after", HELP);
}

export async function testCommand(paths: string[], flags: TestFlags, line: CommandLine): Promise<number> {
  const options = runOptionsOf(paths, { ...flags, device: undefined }, line);
  const deviceNames =
    flags.device !== undefined && fs.existsSync(flags.device) ? [flags.device] : flags.device?.split(",");
  const devices = deviceNames?.map(deviceOf);
  const showsDevice = (devices?.length ?? 0) > 1;
  const finishGrowth = prepareGrowth(flags, PEAK_PRECISION.bytes);
  checkOutputs({ "--junit-xml": flags.junitXml, "--save": flags.save }, inputPathsOf(paths, flags));
  const tests = await runTests({
    ...options,
    host: { ...options.host, writeStdout: options.host.writeStderr },
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    devices,
    classes: flags.class ?? (flags.main === undefined ? undefined : [flags.main]),
    budgetBytes: flags.budget === undefined ? undefined : parseSize("--budget ", flags.budget),
    shard: flags.shard,
    jobs: flags.jobs,
    onResult: (result) => flags.json || print(formatTestResult(result, showsDevice)),
    onWarning: (warning) => printWarnings([warning]),
  });
  const keyOf = (test: (typeof tests)[number]): string => `${fullNameOf(test)} on ${test.device}`;
  const measured = tests.filter(({ outcome, peakBytes }) => outcome !== "skipped" && peakBytes !== undefined);
  const grown = finishGrowth(
    Object.fromEntries(measured.map((test) => [keyOf(test), footprintOf(test.peakBytes!, test.sites!)])),
  );
  // A CI server that reads only the XML must see growth as a failure too.
  const judged = tests.map((test) => {
    const growth = test.outcome === "passed" ? grown?.find(({ name }) => name === keyOf(test)) : undefined;
    return growth ? { ...test, outcome: "failed" as const, error: formatGrowth([growth]).trim() } : test;
  });
  if (flags.junitXml !== undefined) writeFile(flags.junitXml, junitXml(judged, showsDevice));
  if (flags.json) printJson({ tests: judged, grown });
  else print(formatGrowth(grown ?? []) + formatTestSummary(judged));
  return exitCodeOfOutcomes(judged.map(({ outcome }) => outcome));
}

function parseShard(text: string): TestOptions["shard"] {
  const [index, count] = (/^(\d{1,6})\/(\d{1,6})$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Give I/N with I from 1 to N, such as 2/4.");
}
