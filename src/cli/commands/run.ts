import { parseVmOptions } from "../../android/vm-options.ts";
import { prepareLaunch } from "../../api/launch.ts";
import { runLaunch } from "../../api/run.ts";
import { nodeHost } from "../../host/node.ts";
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
}

export async function runCommand(paths: string[], flags: RunFlags, line: CommandLine): Promise<number> {
  const { heap, properties, ...vmOptions } = parseVmOptions(line.vmOptions);
  const { main, largeHeap, api, timeout, ...checks } = flags;
  const launch = prepareLaunch({ inputs: paths.map(readInput), mainClass: main, largeHeap, apiLevel: api, heap });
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
