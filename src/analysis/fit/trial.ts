// One reproducible run of the program, and what came of it.
import type { Device } from "../../android/device.ts";
import { LimitError, UnsupportedError } from "../../formats/errors.ts";
import type { AllocationFailure, GcEvent } from "../../heap/binding.ts";
import type { Ref } from "../../heap/views.ts";
import type { HeapQuery, Vm } from "../../runtime/vm.ts";
import { type CodeLocation, Locator } from "./locator.ts";

/** A device as an app meets it, or with `limitBytes` that device with both its limits replaced. */
export interface TrialSetup {
  readonly device: Device;
  readonly largeHeap: boolean;
  readonly limitBytes?: number | undefined;
  /** For a device with other rules than those asked about: whatever stops the program there is only that row's failure. */
  readonly isAside?: boolean | undefined;
  /** What `{n}` stands for in the arguments. */
  readonly inputSize?: number | undefined;
}

export interface TrialObservers {
  onCollection(event: GcEvent): void;
  onHeapQuery(subject: HeapQuery): void;
  onUncaught(exception: Ref): void;
  onOutOfMemory(failure: AllocationFailure, message: string | undefined): void;
  onNativeBytes(bytes: number): void;
}

export interface StartedTrial {
  readonly vm: Vm;
  /** Resolves to the exit code. */
  run(): Promise<number>;
  /** The end of what the program has printed. */
  output(): string;
}

/** Boots a VM. Every one that it boots gets the same seed, files and standard input. */
export type TrialFactory = (setup: TrialSetup, observers: TrialObservers) => StartedTrial;

export interface FailedRequest {
  readonly requestedBytes: number;
  readonly limitBytes: number;
  /** The runtime's. Dalvik gives none. */
  readonly message: string | undefined;
  readonly site: CodeLocation | undefined;
}

export interface Trial {
  /** "failed" is for any reason but memory. */
  readonly outcome: "fits" | "out-of-memory" | "failed";
  /** Why it failed: the uncaught exception, or the exit code. */
  readonly reason: string;
  /** The first OutOfMemoryError, caught or not. */
  readonly failedRequest: FailedRequest | undefined;
  readonly queries: ReadonlySet<HeapQuery>;
  readonly peakNativeBytes: number;
  /** Whether a thread that seemed to spin was switched away from, at a point that can depend on the tier. */
  readonly hasForcedSwitches: boolean;
  readonly output: string;
}

/** What watches a trial from inside. */
export interface Probe {
  onCollection?(event: GcEvent): void;
  onHeapQuery?(subject: HeapQuery): void;
}

const EXIT_FAILURE = 1;

export async function runTrial(start: TrialFactory, setup: TrialSetup, attach?: (vm: Vm) => Probe): Promise<Trial> {
  const queries = new Set<HeapQuery>();
  let failedRequest: FailedRequest | undefined;
  let uncaught: string | undefined;
  let peakNativeBytes = 0;
  let probe: Probe | undefined;
  const { vm, run, output } = start(setup, {
    onCollection: (event) => probe?.onCollection?.(event),
    onHeapQuery(subject) {
      queries.add(subject);
      probe?.onHeapQuery?.(subject);
    },
    onUncaught(exception) {
      uncaught = vm.exceptions.describe(exception);
      // On a phone this ends the process, whichever thread it is in.
      if (failedRequest) vm.scheduler.exit(EXIT_FAILURE);
    },
    onOutOfMemory({ requestedBytes, limitBytes }, message) {
      failedRequest ??= { requestedBytes, limitBytes, message, site: new Locator(vm).here().location };
    },
    onNativeBytes(bytes) {
      peakNativeBytes = Math.max(peakNativeBytes, bytes);
    },
  });
  probe = attach?.(vm);
  const exitCode = await run().catch((error) => {
    // Threads that wait for one that has died wait for ever.
    const hasDied = failedRequest !== undefined || uncaught !== undefined;
    if (error instanceof LimitError && hasDied && !vm.scheduler.limits.exceeded()) return EXIT_FAILURE;
    if (!setup.isAside || !(error instanceof LimitError || error instanceof UnsupportedError)) throw error;
    uncaught = error.message;
    return EXIT_FAILURE;
  });
  return {
    outcome: exitCode === 0 ? "fits" : failedRequest ? "out-of-memory" : "failed",
    reason: uncaught ?? `it exited with code ${exitCode}`,
    failedRequest,
    queries,
    peakNativeBytes,
    hasForcedSwitches: vm.pacer!.forcedSwitches > 0,
    output: output(),
  };
}

export function limitOf({ device, largeHeap, limitBytes }: TrialSetup): number {
  return limitBytes ?? (largeHeap ? device.heap.heapSizeBytes : device.heap.growthLimitBytes);
}
