import { analyseFit, type FitPlan, type FitResult } from "../analysis/fit/fit.ts";
import type { Range } from "../analysis/fit/scale.ts";
import type { TrialFactory } from "../analysis/fit/trial.ts";
import type { Progress } from "../analysis/fit/trials.ts";
import { builtInDevices } from "../android/catalog.ts";
import { type Device, resolveDevice } from "../android/device.ts";
import { InputError } from "../formats/errors.ts";
import { SIZE_PLACEHOLDER } from "./entry-method.ts";
import { type PoolingOptions, withJobPool } from "./isolates/job-pools.ts";
import { bindClassPath, bindProcess, type DeviceOptions, type Launch, prepareLaunch } from "./launch.ts";
import { ReplayedStreams } from "./replayed-streams.ts";
import { bootLaunch, type RunOptions } from "./run.ts";
import { TEST_MAIN_CLASS, testArguments } from "./test/entry.ts";

export interface FitOptions extends RunOptions, PoolingOptions {
  /** Finds the largest whole number in this range that fits when it replaces `{n}` in the arguments. */
  readonly scale?: Range;
  /** CLASS or CLASS#METHOD: starts at this JUnit test. */
  readonly test?: string;
  /** Called before each run. */
  readonly onProgress?: (progress: Progress) => void;
}

export const DEFAULT_SEED = 0;

/**
 * Finds the smallest heap that a program runs in, what it holds at its peak, and whether it fits on `device`, or else
 * on each built-in one. `run` with the same seed, 0 by default, agrees. The host's streams get no output.
 */
export async function fit(options: FitOptions): Promise<FitResult> {
  const { scale, args = [], onProgress, baselineBytes = 0 } = options;
  checkScale(scale, args);
  const launch = options.test === undefined ? prepareLaunch(options) : testLaunch(options, options.test);
  const device = namesDevice(options) && !options.device ? { ...launch.device, name: "custom" } : launch.device;
  const devices = namesDevice(options) ? [device] : builtInDevices().map((each) => resolveDevice(each, options));
  const start = trialFactory(launch, options);
  const plan = { start, device, largeHeap: launch.largeHeap, devices, baselineBytes, scale, onProgress };
  const result = await withJobPool("fit", launch, options, (pool: FitPlan["pool"]) => analyseFit({ ...plan, pool }));
  if (result.outcome === "failed") return result;
  return { ...result, warnings: [...launch.warnings, ...result.warnings] };
}

/** Whether the user asked about one phone, by naming it or by giving its limits. */
export const namesDevice = ({ device, heap }: DeviceOptions): boolean =>
  (device ?? heap?.heapSizeBytes ?? heap?.growthLimitBytes) !== undefined;

function testLaunch(options: FitOptions, test: string): Launch {
  if (options.args?.length)
    throw new InputError("usage", { problem: "A test takes no arguments.", remedy: "Leave them out." });
  const bound = bindClassPath(options);
  return { ...bound, mainClass: TEST_MAIN_CLASS, args: testArguments(bound.classPath, test, options.mapping) };
}

export function trialFactory(launch: Launch, options: FitOptions): TrialFactory {
  const streams = new ReplayedStreams(options.host);
  return ({ device, largeHeap, limitBytes, inputSize }, observers) => {
    const limits = limitBytes && { growthLimitBytes: limitBytes, heapSizeBytes: limitBytes };
    const { apiLevel, runtime } = device;
    const exact: Device = { ...device, declaredHeap: { ...device.heap, ...limits } };
    const binding = bindProcess(launch.classPath, {
      device: exact,
      apiLevel,
      runtime,
      largeHeap,
      targetSdk: launch.targetSdk,
    });
    // A stack size that suits one runtime may be outside the other's range.
    const stackBytes = runtime === launch.device.runtime ? options.stackBytes : undefined;
    const { host, output } = streams.open();
    const vm = bootLaunch(
      { ...launch, ...binding },
      { ...options, ...observers, host, stackBytes, seed: options.seed ?? DEFAULT_SEED },
    );
    const args = launch.args.map((arg) =>
      inputSize === undefined ? arg : arg.replaceAll(SIZE_PLACEHOLDER, String(inputSize)),
    );
    return { vm, output, run: () => vm.runMain(launch.mainClass, args) };
  };
}

function checkScale(scale: Range | undefined, args: readonly string[]): void {
  if (!scale) return;
  const { low, high } = scale;
  if (!(Number.isSafeInteger(low) && Number.isSafeInteger(high) && low >= 0 && low <= high)) {
    throw new InputError("bad-scale", {
      problem: `${low}..${high} is not a range of input sizes.`,
      remedy: "Give two whole numbers, the lower one first, such as 1000..1000000.",
    });
  }
  if (args.some((arg) => arg.includes(SIZE_PLACEHOLDER))) return;
  throw new InputError("scale-without-placeholder", {
    problem: `None of the program's arguments holds ${SIZE_PLACEHOLDER}, so the input size would change nothing.`,
    remedy: `Put it where the size goes, as in: --scale ${low}..${high} -- '${SIZE_PLACEHOLDER}'.`,
  });
}
