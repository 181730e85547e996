import { parseVmOptions } from "../../android/vm-options.ts";
import type { Input } from "../../api/input.ts";
import { prepareLaunch } from "../../api/launch.ts";
import { runLaunch } from "../../api/run.ts";
import type { JitDebugMode } from "../../compiler/debugging.ts";
import { InputError } from "../../formats/errors.ts";
import { nodeHost } from "../../host/node.ts";
import { fs } from "../builtins.ts";
import type { CommandLine } from "../command-line.ts";
import { readInput } from "../files.ts";
import { readLibrary } from "../library.ts";
import { guardTerminal } from "../terminal.ts";

export interface RunFlags {
  main?: string;
  largeHeap?: boolean;
  api?: number;
  timeout?: number;
  verifyHeap?: boolean;
  gcStress?: boolean;
  switchInterval?: number;
  debugJit?: JitDebugMode;
}

export async function runCommand(paths: string[], flags: RunFlags, line: CommandLine): Promise<number> {
  const { heap, properties, ...vmOptions } = parseVmOptions(line.vmOptions);
  const { main, largeHeap, api, timeout, ...checks } = flags;
  const launch = prepareLaunch({ inputs: paths.map(readOperand), mainClass: main, largeHeap, apiLevel: api, heap });
  return runLaunch(launch, {
    ...vmOptions,
    ...checks,
    host: guardTerminal(nodeHost()),
    library: readLibrary(),
    properties: Object.fromEntries(properties),
    args: line.guestArguments,
    timeoutMs: timeout,
  });
}

/** A later operand that is no file is most often a class or an argument of the program. */
function readOperand(path: string, index: number): Input {
  if (index === 0 || fs.existsSync(path)) return readInput(path);
  throw new InputError("cannot-read", {
    problem: `Cannot read ${path}: there is no such file or directory.`,
    remedy: "Check the path. A class to start goes after --main, and the program's own arguments after --.",
  });
}
