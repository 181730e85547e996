import { leakedCyclesOf } from "../analysis/leaked-cycles.ts";
import type { TimelineRecorder } from "../analysis/timeline/recorder.ts";
import { APP_NATIVES } from "../android/app/natives.ts";
import { frameIntervalMsOf } from "../android/frame-natives.ts";
import type { JitDebugMode } from "../compiler/debugging.ts";
import type { Mapping } from "../formats/r8-mapping.ts";
import type { AllocationFailure } from "../heap/binding.ts";
import type { CollectorChoice } from "../heap/collectors/index.ts";
import type { Host } from "../host/host.ts";
import type { Mount } from "../host/mount.ts";
import { withSeed } from "../host/seeded.ts";
import { isolateNatives } from "../isolates/natives.ts";
import { writeBackMounts } from "../natives/io/posix-natives.ts";
import { leakedCyclesText } from "../report/leaked-cycles.ts";
import type { LimitOptions } from "../runtime/threads/limits.ts";
import type { Vm, VmOptions } from "../runtime/vm.ts";
import type { Tool } from "../service/tool.ts";
import { bootVm, type LibraryFiles } from "./boot.ts";
import { deviceOptionsOf, logTo } from "./device-options.ts";
import { withOutputLimit, withRetracing } from "./guest-output.ts";
import type { Input } from "./inputs/input.ts";
import { closeFamily, foundFamily } from "./isolates/family.ts";
import { type BoundClassPath, type Launch, type LaunchOptions, prepareLaunch } from "./launch.ts";
import { type HeapDumpListener, heapDumpNatives, offerHeapDump } from "./memory/heap-dumps.ts";
import { sourceNamesOf } from "./source-names.ts";

export interface ExecutionOptions extends LimitOptions, CollectorChoice {
  /** The guest's clock and standard streams: all that it can reach. */
  readonly host: Host;
  /** The class library, which the build writes to dist/library. */
  readonly library: LibraryFiles;
  readonly args?: readonly string[];
  readonly properties?: Readonly<Record<string, string>>;
  readonly stackBytes?: number;
  /** "on" by default. "eager" compiles every method at its first call. */
  readonly jit?: "on" | "off" | "eager";
  /** The calls that make a method warm. A loop needs several times as many iterations. */
  readonly compileThreshold?: number;
  readonly debugJit?: JitDebugMode;
  /** Of stdout and stderr together. */
  readonly maxOutputBytes?: number;
  /** The most that the program may have spawned and alive at once. 16 by default. */
  readonly maxIsolates?: number;
  readonly verifyHeap?: boolean;
  readonly gcStress?: boolean;
  /** Does the work of idle time between allocations, in very small pieces, to test it. */
  readonly idleStress?: boolean;
  /** How many threads mark, up to 4, whatever the size of the heap. 1 starts none. */
  readonly markThreads?: number;
  /** Also collects the whole heap on a timer. */
  readonly gcIntervalMs?: number;
  /** False keeps the collector from using the time in which the program waits. */
  readonly idleCollection?: boolean;
  /** Of the display that Choreographer follows. 60 by default. */
  readonly refreshRateHz?: number;
  /** Records frames, collections and idle gaps. */
  readonly timeline?: TimelineRecorder;
  readonly switchInterval?: number;
  /** Makes the run reproducible: entropy comes from the seed, and the clock is virtual. */
  readonly seed?: number;
  /** With `seed`: the collector paces itself as in an ordinary run, although that can depend on the tier. */
  readonly ordinaryPauses?: boolean;
  /** What the rest of the app holds, charged from the start. */
  readonly baselineBytes?: number;
  /** Files that the guest may read, by their absolute paths in its own tree. */
  readonly files?: ReadonlyMap<string, Uint8Array>;
  /** Directories that the guest may use, by their absolute paths in its own tree. */
  readonly mounts?: ReadonlyMap<string, Mount>;
  /** The guest's whole environment. */
  readonly environment?: Readonly<Record<string, string>>;
  /** Names are taken and shown as they were before R8. */
  readonly mapping?: Mapping;
  /** Logs each collection on stderr, as the runtime would. */
  readonly verboseGc?: boolean;
  /** Called at the end, at each OutOfMemoryError and at `Debug.dumpHprofData`. It may take a heap dump. */
  readonly onHeapDumpChance?: HeapDumpListener;
}

export interface VmObservers extends Pick<VmOptions, "onCollection" | "onPause" | "onHeapQuery" | "onUncaught"> {
  /** An OutOfMemoryError is about to be thrown. */
  readonly onOutOfMemory?: (failure: AllocationFailure, message: string | undefined) => void;
  /** The native memory that objects own has changed to this. */
  readonly onNativeBytes?: (bytes: number) => void;
}

export type RunOptions = LaunchOptions & ExecutionOptions;

/**
 * Runs a program to its end, and returns its exit code: 1 after an uncaught exception. Rejects with an InputError,
 * an UnsupportedError or a LimitError.
 */
export async function run(options: RunOptions): Promise<number> {
  return runLaunch(prepareLaunch(options), options);
}

export async function runLaunch(
  launch: Launch,
  options: ExecutionOptions & Pick<LaunchOptions, "inputs">,
  tools: readonly Tool[] = [],
): Promise<number> {
  let hasRunOut = false;
  let hasLostThread = false;
  const vm = bootLaunch(
    launch,
    {
      ...options,
      onOutOfMemory() {
        hasRunOut = true;
      },
      onUncaught() {
        hasLostThread ||= hasRunOut;
      },
    },
    options.inputs,
  );
  const detachers = tools.map((attach) => attach(vm));
  try {
    const exitCode = await vm.runMain(launch.mainClass, launch.args).finally(() => closeFamily(vm));
    offerHeapDump(vm, options.onHeapDumpChance, "exit");
    if (options.cycleCollection === false) logTo(options.host, `dexheap: ${leakedCyclesText(leakedCyclesOf(vm))}`);
    // `fit` judges a run as a phone would, where losing any thread ends the process, and a seeded run must agree.
    return exitCode === 0 && hasLostThread && options.seed !== undefined ? 1 : exitCode;
  } finally {
    options.timeline?.stop();
    vm.heap.dispose();
    writeBackMounts(vm);
    for (const detach of detachers) await detach();
  }
}

/** A VM under the launch's device and runtime, before its program starts. With `inputs`, its isolates get threads. */
export function bootLaunch(
  launch: BoundClassPath,
  options: ExecutionOptions & VmObservers,
  inputs?: readonly Input[],
): Vm {
  const { seed, timeline } = options;
  let { host } = options;
  if (seed !== undefined) host = withSeed(host, seed);
  if (options.maxOutputBytes !== undefined) host = withOutputLimit(host, options.maxOutputBytes);
  const inheritance = { launch, options, outlet: host, inputs, boot: bootLaunch };
  if (options.mapping) host = withRetracing(host, sourceNamesOf(options.mapping));
  const device = deviceOptionsOf(launch, {
    ...options,
    host,
    onOutOfMemory(failure, message) {
      options.onOutOfMemory?.(failure, message);
      offerHeapDump(vm, options.onHeapDumpChance, "out-of-memory");
    },
  });
  const cache = launch.classPath[0]?.cache;
  const inputNames = launch.classPath.map(({ name }) => name);
  const vm: Vm = bootVm({
    ...options,
    ...timeline?.start(options.host.now(), frameIntervalMsOf(options.refreshRateHz), options.onPause),
    ...device,
    host,
    classPath: [...launch.classPath],
    reproducible: seed !== undefined,
    moreNatives: {
      ...device.moreNatives,
      ...APP_NATIVES,
      ...isolateNatives((head) => foundFamily(head, inheritance)),
      ...heapDumpNatives(options.onHeapDumpChance),
    },
    jit: options.jit ?? "on",
    openCodeStore: cache && ((variant) => cache.codeFor(inputNames, variant)),
  });
  return vm;
}
