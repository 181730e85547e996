// Sorts the arguments into what the option parser can take and what it cannot: Android's options, which have one dash
// and a joined value, and the guest's arguments, which must reach it untouched.

import { delimiter } from "node:path";
import { isVmOption } from "../android/vm-options.ts";
import { InputError } from "../formats/errors.ts";
import { readFile } from "./files.ts";

export interface CommandLine {
  /** A command with its files and long options. */
  readonly words: string[];
  readonly vmOptions: string[];
  readonly guestArguments: string[];
}

export const CLASS_PATH_OPTIONS = ["-cp", "-classpath", "--class-path"];

/** Yields arguments one at a time, since an @file that belongs to the guest must not be opened. */
class Arguments {
  private readonly typed: string[];
  /** What is left of the current @file, last first. An @ in there is an ordinary character. */
  private fromFile: string[] = [];

  constructor(argv: readonly string[]) {
    this.typed = argv.toReversed();
  }

  async next(): Promise<string | undefined> {
    while (this.fromFile.length === 0) {
      const argument = this.typed.pop();
      if (argument === undefined || !/^@./.test(argument)) return argument;
      const name = argument.slice(1);
      if (name.startsWith("@")) return name;
      const { parseArgfile } = await import("./argfile.ts");
      this.fromFile = parseArgfile(name, readFile(name)).reverse();
    }
    return this.fromFile.pop();
  }

  rest(): string[] {
    return [...this.fromFile.toReversed(), ...this.typed.toReversed()];
  }
}

/**
 * Expands @files, and rewrites `[OPTION...] -cp PATH CLASS [ARG...]` as the `run` command.
 * @param takesValue Whether a long option consumes the next argument.
 */
export async function splitCommandLine(
  argv: readonly string[],
  takesValue: (option: string) => boolean,
): Promise<CommandLine> {
  const input = new Arguments(argv);
  const operands: string[] = [];
  const options: string[] = [];
  const vmOptions: string[] = [];
  let classPath: string[] | undefined;
  for (let word = await input.next(); word !== undefined && word !== "--"; word = await input.next()) {
    if (CLASS_PATH_OPTIONS.includes(word)) {
      classPath = [...(classPath ?? []), ...classPathEntries(word, await input.next())];
    } else if (word.startsWith("-agentlib:")) {
      options.push(word.replace("-agentlib:", "--agentlib="));
    } else if (isVmOption(word)) {
      vmOptions.push(word);
    } else if (word.startsWith("-") && word !== "-") {
      const value = takesValue(word) ? await input.next() : undefined;
      options.push(word, ...(value === undefined ? [] : [value]));
    } else if (classPath !== undefined && operands.length === 0) {
      return { words: ["run", ...classPath, "--main", word, ...options], vmOptions, guestArguments: input.rest() };
    } else {
      operands.push(word);
    }
  }
  if (classPath !== undefined && operands.length === 0) {
    throw new InputError("usage", {
      problem: "No class follows the class path.",
      remedy: "Write dexheap -cp PATH CLASS, or let dexheap run FILE find the class.",
    });
  }
  return { words: [...operands, ...(classPath ?? []), ...options], vmOptions, guestArguments: input.rest() };
}

function classPathEntries(option: string, value: string | undefined): string[] {
  const entries = (value ?? "").split(delimiter).filter((entry) => entry !== "");
  if (entries.length > 0) return entries;
  throw new InputError("usage", {
    problem: `${option} needs a class path.`,
    remedy: `Give files separated by '${delimiter}', such as ${option} app.apk${delimiter}gson.jar.`,
  });
}
