import { resolve } from "node:path";
import { Command, Option } from "commander";
import { buildRelease } from "../../api/release/build.ts";
import { InputError } from "../../formats/errors.ts";
import { COLLECTORS, type CollectorName } from "../../heap/collectors/index.ts";
import type { CommandLine } from "../command-line.ts";
import { resolveBaseline } from "../memory/dump-flags.ts";
import { checkWritable, writeFiles } from "../outputs.ts";
import { print, printError, printWarnings } from "../terminal.ts";
import { addVmOptions, collect, runOptionsOf, type VmFlags } from "../vm-flags.ts";

export interface BuildFlags extends Omit<VmFlags, "collector"> {
  output: string;
  keep?: string[];
  export?: string[];
  why?: string;
  collector?: CollectorName;
}

/** The options of `run` that a build can fix. */
const FIXED_FLAGS =
  /^--(main|device|api|runtime|(no-)?large-heap|baseline|env|timeout|max-steps|max-threads|no-cycle-collection|gc-interval|no-idle-collection|refresh-rate|verify-heap|gc-stress|switch-interval)$/;

const HELP = `
The module runs in Node or a browser, without dexheap. The device, the heap and
Android's options, such as -Xmx64m and -Dname=value, are fixed in it. -Xint leaves
out the optimised code, for a quicker and smaller build.

A program that reaches something that the build left out ends with exit code 69,
and names the --keep to add. It takes:
  com.example.Photo         a class with all its members; * and ** are wildcards
  com.example.Photo#load    members of that name
  proxy:INTERFACE,...       the proxy class of these interfaces
  resource:PATH, file:NAME  a resource, or a whole file of the class path
  locale:de-CH              a locale's formats and names

Examples:
  dexheap build app.apk -o app.mjs
  dexheap build app.jar -o strings.mjs --export com.example.Strings.decrypt -Xint
`;

export function describeBuild(command: Command): Command {
  command
    .description("compile a program ahead of time into one JavaScript module")
    .usage("FILE... -o APP.mjs [OPTION...]")
    .argument("<FILE...>", "the class path; the first definition of a class wins")
    .requiredOption("-o, --output <APP.mjs>", "the module; its type declarations go beside it, as APP.d.mts")
    .option("--keep <PATTERN>", "keep what only reflection reaches; may be repeated", collect)
    .option("--export <CLASS[.METHOD]>", "export static methods, or one as NAME=CLASS.METHOD; may be repeated", collect)
    .option("--why <CLASS.METHOD>", "print the calls that bring this method into the build")
    .addOption(new Option("--collector <NAME>", "the collector").choices(COLLECTORS.map(({ name }) => name)));
  for (const option of addVmOptions(new Command()).options)
    if (FIXED_FLAGS.test(option.long!)) command.addOption(option);
  return command.hook("preAction", resolveBaseline).addHelpText("after", HELP);
}

export function buildCommand(paths: string[], flags: BuildFlags, line: CommandLine): void {
  const { output, keep, collector, why } = flags;
  checkUsage(paths, output, line);
  const declarationsPath = output.replace(/\.(m?)js$/i, ".d.$1ts");
  checkWritable(output);
  const options = runOptionsOf(paths, { ...flags, collector: undefined }, line);
  const build = buildRelease({ ...options, collector, keep, exports: flags.export });
  printWarnings(build.warnings);
  const module = Buffer.from(build.module);
  writeFiles(
    new Map([
      [output, module],
      [declarationsPath, Buffer.from(build.declarations)],
    ]),
  );
  const count = (value: number): string => value.toLocaleString("en-US");
  printError(
    `dexheap: wrote ${output}: ${count(build.methodCount)} methods of ${count(build.classCount)} classes, ${count(Math.ceil(module.length / 1024))} KB.\n`,
  );
  if (why !== undefined) print(`${build.whyKept(why).join("\n") || `${why} is not in the build.`}\n`);
}

function checkUsage(paths: readonly string[], output: string, { guestArguments }: CommandLine): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new InputError("usage", { problem, remedy });
  };
  if (!/\.m?js$/i.test(output))
    refuse(`${output} is no name for a JavaScript module.`, "Give -o a name that ends in .mjs.");
  if (paths.some((path) => resolve(path) === resolve(output)))
    refuse(`${output} is also an input.`, "Give -o another name.");
  if (guestArguments.length > 0)
    refuse("A build takes no arguments for the program.", `Give them when it runs: node ${output} ARG...`);
}
