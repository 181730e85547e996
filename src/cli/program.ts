// The commands and their options. Commands are imported statically: they share most of their modules with the VM, and
// the bundler makes the constants of every lazily imported module mutable, which would slow it down.

import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError } from "../formats/errors.ts";
import { type CommandLine, splitCommandLine } from "./command-line.ts";
import { type BuildFlags, buildCommand, describeBuild } from "./commands/build.ts";
import { type CallFlags, callCommand, describeCall } from "./commands/call.ts";
import { type CheckFlags, checkCommand, describeCheck } from "./commands/check.ts";
import { type CompareFlags, compareCommand, describeCompare } from "./commands/compare.ts";
import { describeDevices, devicesCommand } from "./commands/devices.ts";
import { describeDump, dumpCommand } from "./commands/dump.ts";
import { describeDx, dxCommand } from "./commands/dx.ts";
import { describeFit, type FitFlags, fitCommand } from "./commands/fit.ts";
import { addInspectCommand } from "./commands/inspect.ts";
import { describeLayout, layoutCommand } from "./commands/layout.ts";
import { addPlaygroundCommand } from "./commands/playground.ts";
import { runCommand } from "./commands/run.ts";
import { describeTest, type TestFlags, testCommand } from "./commands/test.ts";
import { ExitCode } from "./failure.ts";
import { PROGRAM_HELP, RUN_HELP } from "./help.ts";
import { addHeapDumpOptions } from "./memory/dump-flags.ts";
import { print, printError } from "./terminal.ts";
import { addToolOptions } from "./tools/flags.ts";
import { addVmOptions, entryMethodOption, runsCode, type VmFlags } from "./vm-flags.ts";

/** True in the bundle that has `run` alone, and so starts sooner. */
declare const IS_RUN_BUNDLE: boolean;

/** Runs a command line, and returns its exit code. */
export async function execute(argv: readonly string[]): Promise<number> {
  let exitCode: number = ExitCode.Success;
  const program = new Command("dexheap")
    .description("Runs Android bytecode inside a phone's heap limit.")
    .usage("COMMAND FILE... [OPTION...]\n       dexheap [OPTION...] -cp PATH CLASS [ARG...]")
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: print, writeErr: printError, outputError: () => {} })
    .addHelpText("after", PROGRAM_HELP);

  addToolOptions(addHeapDumpOptions(addVmOptions(program.command("run"))))
    .description("run a program")
    .usage("FILE... [OPTION...] [-- ARG...]")
    .argument("<FILE...>", "the class path; the first definition of a class wins")
    .addOption(entryMethodOption())
    .addHelpText("after", RUN_HELP)
    .action(async (paths: string[], flags: VmFlags) => {
      exitCode = await runCommand(paths, flags, line);
    });

  if (!IS_RUN_BUNDLE) {
    describeFit(program.command("fit")).action(async (paths: string[], flags: FitFlags) => {
      exitCode = await fitCommand(paths, flags, line);
    });

    describeCall(program.command("call")).action(async (paths: string[], flags: CallFlags) => {
      exitCode = await callCommand(paths, flags, line);
    });

    describeCheck(program.command("check")).action(async (paths: string[], flags: CheckFlags) => {
      exitCode = await checkCommand(paths, flags, line);
    });

    describeTest(program.command("test")).action(async (paths: string[], flags: TestFlags) => {
      exitCode = await testCommand(paths, flags, line);
    });

    describeCompare(program.command("compare")).action(async (paths: string[], flags: CompareFlags) => {
      exitCode = await compareCommand(paths, flags, line);
    });

    describeBuild(program.command("build")).action((paths: string[], flags: BuildFlags) =>
      buildCommand(paths, flags, line),
    );

    addInspectCommand(program);
    addPlaygroundCommand(program);
    describeDevices(program.command("devices")).action(devicesCommand);
    describeLayout(program.command("layout")).action(layoutCommand);
    describeDump(program.command("dump")).action(dumpCommand);
    describeDx(program.command("dx")).action(dxCommand);
  }

  const line = await splitCommandLine(argv, (word) => takesValue(program, word));
  return (await parse(program, argv, line)) ?? exitCode;
}

function takesValue(program: Command, word: string): boolean {
  const options = program.commands.flatMap((command) => command.options);
  return options.some(({ required, long, short }) => required && (word === long || word === short));
}

/** Runs the command that the line names. Returns an exit code only if it printed help or the version instead. */
async function parse(program: Command, argv: readonly string[], line: CommandLine): Promise<number | undefined> {
  const command = program.commands.find((candidate) => candidate.name() === line.words[0]);
  if (argv.length > 0 && line.words.length === 0)
    throw usageError(`There is no command in '${argv.join(" ")}'`, command);
  checkUsage(line, command);
  try {
    await program.parseAsync(line.words, { from: "user" });
    return undefined;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return ExitCode.Success;
    if (error.code === "commander.help") return ExitCode.BadInput;
    throw usageError(error.message.replace(/^error: /, "").replace("\n", " "), command);
  }
}

function checkUsage({ words, vmOptions, guestArguments }: CommandLine, command: Command | undefined): void {
  const [stray] = [...vmOptions, ...guestArguments];
  if (command !== undefined && !runsCode(command) && stray !== undefined) {
    throw usageError(`${command.name()} runs no code, so it does not take '${stray}'`, command);
  }
  if (command === undefined && /^[^-].*[./\\]/.test(words[0] ?? "")) {
    throw new InputError("usage", { problem: "A command must come first.", remedy: `Try dexheap run ${words[0]}.` });
  }
}

function usageError(problem: string, command: Command | undefined): InputError {
  return new InputError("usage", {
    problem: /[.)]$/.test(problem) ? problem : `${problem}.`,
    remedy: `See dexheap ${command === undefined ? "" : `${command.name()} `}--help.`,
  });
}
