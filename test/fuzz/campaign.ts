// Runs a target over numbered inputs, under caps on time and memory. An input's number decides its bytes.
import { Worker } from "node:worker_threads";
import { bundleScript } from "../../scripts/support/bundle.js";
import { TARGETS } from "./targets.ts";

/** Processor time, so that a busy machine does not count as a hang. */
const MAX_MS_PER_INPUT = 5000;
const MAX_HEAP_MB = 512;
const MAX_RESIDENT_BYTES = 2 ** 30;
const CHECK_EVERY_MS = 100;

export interface Job {
  readonly name: string;
  readonly seeds: readonly Uint8Array[];
  readonly first: number;
  readonly end: number;
  /** The number of the current input, and how many were accepted. */
  readonly progress: Int32Array;
}

export interface Fault {
  readonly number: number;
  readonly cause: string;
}

export interface Campaign {
  readonly inputs: number;
  /** Those that were read to the end, without an InputError. */
  readonly accepted: number;
  readonly faults: Fault[];
}

export async function fuzz(name: string, first: number, count: number): Promise<Campaign> {
  const { seeds, cost = 1 } = TARGETS[name];
  const end = first + Math.ceil(count / cost);
  const progress = new Int32Array(new SharedArrayBuffer(8));
  const job = { name, seeds: await seeds(), end, progress };
  const faults: Fault[] = [];
  for (let next = first; next < end; next = progress[0] + 1) {
    progress[0] = next;
    await supervise({ ...job, first: next }, faults);
  }
  return { inputs: end - first, accepted: progress[1], faults };
}

let script: Promise<{ path: string }> | undefined;

const processorMs = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/** Ends when the worker does: after its last input, or at one that passes a cap. */
async function supervise(job: Job, faults: Fault[]): Promise<void> {
  script ??= bundleScript("test/fuzz/worker.ts");
  const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB, stackSizeMb: 1 };
  const worker = new Worker((await script).path, { workerData: job, resourceLimits });
  const residentBytesBefore = process.memoryUsage.rss();
  let [number, startMs] = [job.first, processorMs()];
  const stop = (cause: string): void => {
    faults.push({ number: job.progress[0], cause });
    clearInterval(timer);
    void worker.terminate();
  };
  const timer = setInterval(() => {
    if (job.progress[0] !== number) [number, startMs] = [job.progress[0], processorMs()];
    if (processorMs() - startMs > MAX_MS_PER_INPUT) stop("it hangs");
    else if (process.memoryUsage.rss() - residentBytesBefore > MAX_RESIDENT_BYTES) stop("it takes too much memory");
  }, CHECK_EVERY_MS);
  worker.on("message", (fault: Fault) => faults.push(fault)).on("error", (error) => stop(String(error)));
  await new Promise((resolve) => worker.on("exit", resolve));
  clearInterval(timer);
}
