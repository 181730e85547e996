// The options of every command that runs code.
import { posix } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { deviceNamed, findDevice } from "../android/catalog.ts";
import type { Device, RuntimeName } from "../android/device.ts";
import { readDevice } from "../android/device-file.ts";
import { parseSize } from "../android/sizes.ts";
import { parseVmOptions } from "../android/vm-options.ts";
import type { Input } from "../api/inputs/input.ts";
import type { RunOptions } from "../api/run.ts";
import { readMapping } from "../api/source-names.ts";
import { JIT_DEBUG_MODES, type JitDebugMode } from "../compiler/debugging.ts";
import { InputError } from "../formats/errors.ts";
import type { CollectorDefinition } from "../heap/collectors/collector.ts";
import { MAX_MARK_THREADS } from "../heap/layout.ts";
import type { Mount } from "../host/mount.ts";
import { nodeHost } from "../host/node.ts";
import { WORKING_DIRECTORY } from "../natives/io/files/name-tree.ts";
import { fs } from "./builtins.ts";
import { readCachedInput } from "./cache/inputs.ts";
import { loadCollector } from "./collector-flags.ts";
import type { CommandLine } from "./command-line.ts";
import { withTunedEngine } from "./engine.ts";
import { readFile } from "./files.ts";
import { readLibrary } from "./library.ts";
import { resolveBaseline } from "./memory/dump-flags.ts";
import { mountDirectory } from "./mount.ts";
import { guardTerminal } from "./terminal.ts";

export interface ReleaseFlags {
  api?: number;
  runtime?: RuntimeName;
}

export interface VmFlags extends ReleaseFlags {
  main?: string;
  method?: string;
  device?: string;
  largeHeap?: boolean;
  baseline?: string;
  input?: string[];
  mount?: string[];
  env?: string[];
  mapping?: string;
  maxSteps?: number;
  maxThreads?: number;
  maxIsolates?: number;
  maxOutput?: string;
  seed?: number;
  timeout?: number;
  collector?: CollectorDefinition;
  cycleCollection?: boolean;
  gcInterval?: number;
  idleCollection?: boolean;
  refreshRate?: number;
  verifyHeap?: boolean;
  gcStress?: boolean;
  idleStress?: boolean;
  markThreads?: number;
  switchInterval?: number;
  compileThreshold?: number;
  debugJit?: JitDebugMode;
}

const MS_PER_UNIT: Record<string, number> = { ms: 1, "": 1000, s: 1000, m: 60_000, h: 3_600_000 };

export const runtimeOption = (meaning: string): Option =>
  new Option("--runtime <NAME>", meaning).choices(["art", "dalvik"]);

export function addReleaseOptions(command: Command): Command {
  return command
    .option("--api <LEVEL>", "the API level (default: the device's)", parseCount)
    .addOption(runtimeOption("whose rules apply (default: the device's)"));
}

export function addMappingOption(command: Command): Command {
  return command.option("--mapping <FILE>", "R8's mapping.txt: take and print the names from before shrinking");
}

export const mappingOf = (path: string | undefined): RunOptions["mapping"] =>
  path === undefined ? undefined : readMapping(path, readFile(path));

export function addVmOptions(command: Command): Command {
  command
    .option("--main <CLASS>", "the class to start (default: the manifest's, else the only one with a main)")
    .option("--device <NAME|FILE>", "one of `dexheap devices`, a build.prop, or getprop's output");
  return addMappingOption(addReleaseOptions(command))
    .option("--large-heap", "use the large limit, whatever the manifest says")
    .option("--no-large-heap", "use the normal limit, whatever the manifest says")
    .option("--baseline <SIZE|DUMP>", "what the rest of the app holds, charged from the start")
    .hook("preAction", resolveBaseline)
    .option("--input <FILE>", "let the program read this file, by the same path; may be repeated", collect)
    .option(
      "--mount <DIR[:PATH][:rw]>",
      "let the program read this directory, or with :rw change it; may be repeated",
      collect,
    )
    .option("--env <NAME=VALUE>", "give the program this environment variable; may be repeated", collect)
    .option("--seed <N>", "run reproducibly: with entropy from this seed, on a virtual clock", parseSeed)
    .option("--timeout <TIME>", "stop with exit code 124 after this long: seconds, or as in 500ms and 2m", parseTime)
    .option("--max-steps <N>", "the same after about N calls and loop iterations", parseSteps)
    .option("--max-threads <N>", "the same if more than N threads are alive", parseCount)
    .option("--max-isolates <N>", "the same if more than N spawned isolates are alive (default: 16)", parseCount)
    .option("--max-output <SIZE>", "the same after this much output")
    .option(
      "--collector <NAME|FILE>",
      "generational, mark-sweep, copying, mark-compact, refcount, or a module of yours",
    )
    .option("--no-cycle-collection", "with refcount: leak cycles as ARC does, and list them at the end")
    .option("--gc-interval <TIME>", "also collect on a timer: seconds, or as in 50ms", parseTime)
    .option("--no-idle-collection", "never collect just because the program is waiting")
    .option("--refresh-rate <HZ>", "of the display that Choreographer follows (default: 60)", parseCount)
    .hook("preAction", loadCollectorOption)
    .option("--verify-heap", "check the heap at every collection")
    .option("--gc-stress", "collect far more often than needed")
    .option("--idle-stress", "do the collector's idle work between allocations, in very small pieces")
    .option(
      "--mark-threads <N>",
      "mark with this many threads, up to 4 (default: by the heap's size)",
      parseMarkThreads,
    )
    .option("--switch-interval <N>", "switch threads after every N calls and loop iterations (8 or more)", parseCount)
    .option("--compile-threshold <N>", "queue a method for the compiler after N calls (default: 7000)", parseCount)
    .addOption(new Option("--debug-jit <MODE>", "check, log or print what the compiler does").choices(JIT_DEBUG_MODES));
}

async function loadCollectorOption(command: Command): Promise<void> {
  const nameOrPath: unknown = command.getOptionValue("collector");
  if (typeof nameOrPath === "string") command.setOptionValue("collector", await loadCollector(nameOrPath));
}

export const jobsOption = (): Option =>
  new Option("--jobs <N>", "how many runs may go at once (default: one for each processor, up to 4)").argParser(
    parseCount,
  );

export const entryMethodOption = (): Option =>
  new Option("--method <CLASS.NAME>", "start at this method, with the arguments as its parameters").conflicts("main");

/** Whether a command has these options, and so takes Android's and the guest's arguments too. */
export const runsCode = (command: Command): boolean => command.options.some(({ long }) => long === "--gc-stress");

/** The files that the operands and these flags name for reading. */
export const inputPathsOf = (
  paths: readonly string[],
  { input = [], mapping, device }: VmFlags,
): (string | undefined)[] => [...paths, ...input, mapping, device];

export function runOptionsOf(paths: readonly string[], flags: VmFlags, line: CommandLine): RunOptions {
  const { properties, ...vmOptions } = parseVmOptions(line.vmOptions);
  const { runtime, largeHeap, seed, verifyHeap, gcStress, switchInterval, compileThreshold, debugJit } = flags;
  return {
    ...vmOptions,
    ...{ runtime, largeHeap, seed, verifyHeap, gcStress, switchInterval, compileThreshold, debugJit },
    idleStress: flags.idleStress,
    markThreads: flags.markThreads,
    device: flags.device === undefined ? undefined : deviceOf(flags.device),
    baselineBytes: flags.baseline === undefined ? undefined : baselineOf(flags.baseline),
    inputs: paths.map(readOperand),
    files: new Map(flags.input?.map((path) => [guestPathOf(path), readFile(path)])),
    mounts: flags.mount && new Map(flags.mount.map(mountOf)),
    environment: Object.fromEntries(flags.env?.map(variableOf) ?? []),
    mapping: mappingOf(flags.mapping),
    maxSteps: flags.maxSteps,
    maxThreads: flags.maxThreads,
    maxIsolates: flags.maxIsolates,
    maxOutputBytes: flags.maxOutput === undefined ? undefined : parseSize("--max-output ", flags.maxOutput),
    mainClass: flags.main,
    method: flags.method,
    apiLevel: flags.api,
    host: withTunedEngine(guardTerminal(nodeHost()), {
      startsBusy: paths.some((path) => !path.endsWith(".dex")),
      heapBytes: vmOptions.heap.heapSizeBytes,
    }),
    library: readLibrary(),
    properties: Object.fromEntries(properties),
    args: line.guestArguments,
    timeoutMs: flags.timeout,
    collector: flags.collector,
    cycleCollection: flags.cycleCollection,
    gcIntervalMs: flags.gcInterval,
    idleCollection: flags.idleCollection,
    refreshRateHz: flags.refreshRate,
  };
}

/** A built-in name wins over a file, which `./NAME` reaches. */
export function deviceOf(nameOrPath: string): Device {
  const isFile = !findDevice(nameOrPath) && (fs.existsSync(nameOrPath) || /[/\\]|\.(prop|txt)$/i.test(nameOrPath));
  return isFile ? readDevice(nameOrPath, readFile(nameOrPath)) : deviceNamed(nameOrPath);
}

const baselineOf = (text: string): number => (/^0+[kmg]?$/i.test(text) ? 0 : parseSize("--baseline ", text));

/** The guest's working directory stands for the user's. */
const guestPathOf = (path: string): string => posix.resolve(WORKING_DIRECTORY, path.replaceAll("\\", "/"));

function mountOf(text: string): [string, Mount] {
  const [, directory, path, mode] = /^(.+?)(?::(\/.*?))?(?::(r[ow]))?$/is.exec(text) ?? ["", ""];
  const mountPoint = guestPathOf(path ?? directory);
  if (WORKING_DIRECTORY.startsWith(posix.join(mountPoint, "/")) || /^\/(dev|system)$/.test(mountPoint)) {
    throw new InputError("mount-point", {
      problem: `${directory} would appear as ${mountPoint}, and hide the program's own files.`,
      remedy: `Give it another place, as in --mount ${directory}:/sdcard.`,
    });
  }
  return [mountPoint, mountDirectory(directory, { isWritable: mode?.toLowerCase() === "rw" })];
}

function variableOf(text: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name !== undefined) return [name, value];
  throw new InputError("usage", { problem: `--env ${text} gives no value.`, remedy: "Write --env NAME=VALUE." });
}

/** A later operand that is no file is most often a class or an argument of the program. */
function readOperand(path: string, index: number): Input {
  if (index === 0 || fs.existsSync(path)) return readCachedInput(path);
  throw new InputError("cannot-read", {
    problem: `Cannot read ${path}: there is no such file or directory.`,
    remedy: "Check the path. A class to start goes after --main, and the program's own arguments after --.",
  });
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function parseMarkThreads(text: string): number {
  if (/^\d$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_MARK_THREADS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_MARK_THREADS}.`);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 999999999.");
  return Number(text);
}

function parseSteps(text: string): number {
  if (!/^[1-9]\d*(e\d\d?)?$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 5000000 or 5e6.");
  return Number(text);
}

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number of at most 15 digits.");
  return Number(text);
}

function parseTime(text: string): number {
  const match = /^(\d*\.?\d+)(ms|s|m|h|)$/.exec(text);
  if (match === null || Number(match[1]) === 0) throw new InvalidArgumentError("Give a time such as 30, 500ms or 2m.");
  return Number(match[1]) * MS_PER_UNIT[match[2]];
}
