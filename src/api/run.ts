import { ART } from "../android/runtime.ts";
import { formatSize, MB } from "../android/sizes.ts";
import type { JitDebugMode } from "../compiler/debugging.ts";
import { InputError } from "../formats/errors.ts";
import type { Host } from "../host/host.ts";
import { bootVm, type LibraryFiles } from "./boot.ts";
import { type Launch, type LaunchOptions, prepareLaunch } from "./launch.ts";

export interface ExecutionOptions {
  /** The guest's clock and standard streams: all that it can reach. */
  readonly host: Host;
  /** The class library, which the build writes to dist/library. */
  readonly library: LibraryFiles;
  readonly args?: readonly string[];
  readonly properties?: Readonly<Record<string, string>>;
  readonly stackBytes?: number;
  /** "on" by default. "eager" compiles every method at its first call. */
  readonly jit?: "on" | "off" | "eager";
  readonly debugJit?: JitDebugMode;
  readonly timeoutMs?: number;
  readonly verifyHeap?: boolean;
  readonly gcStress?: boolean;
  readonly switchInterval?: number;
}

/** Fits beside the largest heap, and leaves room for other threads' stacks. */
const MAX_STACK_BYTES = 256 * MB;

export type RunOptions = LaunchOptions & ExecutionOptions;

/**
 * Runs a program to its end, and returns its exit code: 1 after an uncaught exception. Rejects with an InputError,
 * an UnsupportedError or a LimitError.
 */
export async function run(options: RunOptions): Promise<number> {
  return runLaunch(prepareLaunch(options), options);
}

export async function runLaunch(launch: Launch, options: ExecutionOptions): Promise<number> {
  const { host, library, stackBytes, timeoutMs, verifyHeap, gcStress, switchInterval } = options;
  if (stackBytes !== undefined && stackBytes > MAX_STACK_BYTES) {
    throw new InputError("stack-too-large", {
      problem: `A stack of ${formatSize(stackBytes)} is more than dexheap can hold.`,
      remedy: `Use -Xss${formatSize(MAX_STACK_BYTES)} or less.`,
    });
  }
  const vm = bootVm({
    host,
    library,
    classPath: [...launch.classPath],
    sizing: ART.sizing(launch.heap),
    maxHeapBytes: launch.heap.heapSizeBytes,
    outOfMemoryMessage: ART.outOfMemoryMessage,
    stackOverflowMessage: ART.stackOverflowMessage,
    stackBytes,
    properties: { "ro.build.version.sdk": String(launch.apiLevel), ...options.properties },
    jit: options.jit ?? "on",
    debugJit: options.debugJit,
    switchInterval,
    verifyHeap,
    gcStress,
    timeoutMs,
  });
  return vm.runMain(launch.mainClass, [...(options.args ?? [])]);
}
