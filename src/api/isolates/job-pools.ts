// The workers of fit, compare and test.
import type { Delivery, Offer } from "../../isolates/job-pool.ts";
import { JobPool } from "../../isolates/job-pool.ts";
import type { CreateOptions } from "../embed/guest-vm.ts";
import type { Binding, Launch } from "../launch.ts";
import { isFullyPortable, type PortableProgram, toPortable } from "./portable.ts";

export interface PoolingOptions {
  /** How many runs may be under way at once. By default one for each processor, up to 4, as each may fill a heap. */
  readonly jobs?: number | undefined;
}

export interface JobAssignment {
  readonly kind: "jobs";
  readonly command: "fit" | "compare" | "test";
  readonly program: PortableProgram;
  readonly mainClass: string;
  readonly args: readonly string[];
  /** Until this time of day, it leaves the jobs to its owner. */
  readonly startsAtMs: number;
}

const MAX_DEFAULT_JOBS = 4;
/** A worker's first run is slow, since the host has yet to optimise dexheap there. A brief command is better without. */
const HEAD_START_MS = 1500;

/** Runs `work` with a pool, which has no workers where they could not do exactly what this thread does. */
export async function withJobPool<Job, Result, Answer>(
  command: JobAssignment["command"],
  launch: Binding & Partial<Pick<Launch, "mainClass" | "args">>,
  options: CreateOptions & PoolingOptions,
  work: (pool: JobPool<Job, Result>) => Promise<Answer>,
): Promise<Answer> {
  const { workers } = options.host;
  const isPossible =
    workers && "SharedArrayBuffer" in globalThis && isFullyPortable(options) && !options.onHeapDumpChance;
  const jobs = isPossible ? (options.jobs ?? Math.min(workers.processors(), MAX_DEFAULT_JOBS)) : 1;
  const startsAtMs = options.jobs === undefined ? Date.now() + HEAD_START_MS : 0;
  const pool = new JobPool<Job, Result>(Math.max(0, jobs - 1), () => {
    const worker = workers!.startScript<Offer<Job> | JobAssignment, Delivery<Result>>(options.library);
    const program = toPortable(launch, options, workers!);
    const { mainClass = "", args = [] } = launch;
    worker.post({ kind: "jobs", command, program, mainClass, args, startsAtMs });
    return worker;
  });
  return work(pool).finally(() => void pool.close());
}
