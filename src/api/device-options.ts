// What a device and its runtime decide about a VM, in a debug run and in a release build alike.
import { frameIntervalMsOf, frameNatives } from "../android/frame-natives.ts";
import { androidNatives } from "../android/natives.ts";
import { formatSize, KB, MB } from "../android/sizes.ts";
import { InputError } from "../formats/errors.ts";
import type { AllocationFailure } from "../heap/binding.ts";
import type { CollectorDefinition } from "../heap/collectors/collector.ts";
import { chooseCollector } from "../heap/collectors/index.ts";
import type { Host } from "../host/host.ts";
import type { Binding } from "./launch.ts";
import type { NewVmOptions } from "./new-vm.ts";
import type { ExecutionOptions, VmObservers } from "./run.ts";

/** Room for the main thread's arguments. */
export const MIN_PROGRAM_BYTES = 4 * KB;

/** Fits beside the largest heap, and leaves room for other threads' stacks. */
const MAX_STACK_BYTES = 256 * MB;

export const logTo = (host: Host, line: string): void => host.writeStderr(new TextEncoder().encode(`${line}\n`));

/** Dalvik's error has no message, so the user hears the cause from us. */
function fragmentationNotice(failure: AllocationFailure): string {
  const { requestedBytes, usedBytes, limitBytes, largestFreeRunBytes } = failure;
  return (
    `dexheap: out of memory by fragmentation: ${limitBytes - usedBytes} bytes are free, but ${requestedBytes} are ` +
    `wanted and the largest gap has ${largestFreeRunBytes}. This collector never moves objects.`
  );
}

export function deviceOptionsOf(
  launch: Omit<Binding, "warnings">,
  options: Omit<ExecutionOptions, "library"> & VmObservers,
): Omit<NewVmOptions, "host"> & { collector: CollectorDefinition } {
  const { runtime, device, heap } = launch;
  const { baselineBytes = 0, verboseGc, onCollection } = options;
  const stackBytes = options.stackBytes ?? device.stackBytes;
  checkSizes(stackBytes, baselineBytes, heap.growthLimitBytes);
  const sizing = runtime.sizing(heap, baselineBytes);
  const frameCosts = runtime.frameCosts(stackBytes);
  const log = (line: string): void => logTo(options.host, line);
  const collector = chooseCollector(options, runtime.collector);
  return {
    sizing,
    collector,
    maxHeapBytes: heap.heapSizeBytes,
    charges: runtime.charges,
    frameCosts,
    stackBytes: frameCosts ? undefined : stackBytes,
    defersSystemGc: runtime.defersSystemGc(launch.targetSdk),
    stackOverflowMessage: runtime.stackOverflowMessage,
    outOfMemoryMessage(failure) {
      if (verboseGc) log(runtime.logFailure(failure));
      if (failure.cause === "fragmentation" && !collector.traits.moves) log(fragmentationNotice(failure));
      const message = runtime.outOfMemoryMessage(failure);
      options.onOutOfMemory?.(failure, message);
      return message;
    },
    onCollection(event) {
      if (verboseGc) log(runtime.logCollection(event, sizing.totalBytes(event.usedBytes)));
      onCollection?.(event);
    },
    moreNatives: {
      ...androidNatives({ ...launch, sizing, onNativeBytes: options.onNativeBytes }),
      ...frameNatives(frameIntervalMsOf(options.refreshRateHz), options.timeline),
    },
    properties: { "ro.build.version.sdk": String(launch.apiLevel), ...options.properties },
  };
}

function checkSizes(stackBytes: number | undefined, baselineBytes: number, limitBytes: number): void {
  if (stackBytes !== undefined && stackBytes > MAX_STACK_BYTES) {
    throw new InputError("stack-too-large", {
      problem: `A stack of ${formatSize(stackBytes)} is more than dexheap can hold.`,
      remedy: `Use -Xss${formatSize(MAX_STACK_BYTES)} or less.`,
    });
  }
  if (limitBytes - baselineBytes < MIN_PROGRAM_BYTES) {
    throw new InputError("heap-too-small", {
      problem: `A limit of ${formatSize(limitBytes)} leaves no room to start${baselineBytes > 0 ? ` beside a baseline of ${formatSize(baselineBytes)}` : ""}.`,
      remedy: `Allow at least ${formatSize(baselineBytes + MIN_PROGRAM_BYTES)}.`,
    });
  }
}
