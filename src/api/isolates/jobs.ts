// What a worker of fit, compare or test does with a job.
import { measureNamed } from "../../analysis/compare/measure.ts";
import { runTrial } from "../../analysis/fit/trial.ts";
import type { Channel } from "../../host/workers.ts";
import { type Delivery, type Offer, OwnerOnly, takeJobs } from "../../isolates/job-pool.ts";
import { trialFactory } from "../fit.ts";
import type { Launch } from "../launch.ts";
import { collectorsOf, runFactory } from "../memory/compare.ts";
import type { RunOptions } from "../run.ts";
import { recordingRunner } from "../test/tests.ts";
import type { JobAssignment } from "./job-pools.ts";
import { fromPortable, type WorkerPlatform } from "./portable.ts";

type Runner = (job: never) => Promise<unknown>;

const RUNNERS: Record<JobAssignment["command"], (launch: Launch, options: RunOptions) => Runner> = {
  fit(launch, options) {
    const start = trialFactory(launch, options);
    return (setup) => runTrial(start, setup);
  },
  compare(launch, options) {
    const start = runFactory(launch, options);
    return (setup) => measureNamed(start, collectorsOf(options), setup);
  },
  test: ({ classPath }, options) => recordingRunner(classPath, options),
};

export function serveJobs(
  owner: Channel<Offer<never>, Delivery<unknown>>,
  { command, program, mainClass, args, startsAtMs }: JobAssignment,
  platform: WorkerPlatform,
): void {
  const readStdin = (): never => {
    throw new OwnerOnly();
  };
  const [launch, options] = fromPortable(program, { ...platform, host: { ...platform.host, readStdin } });
  const ready = platform.host.sleep(Math.max(0, startsAtMs - Date.now()));
  takeJobs(owner, ready, RUNNERS[command]({ ...launch, mainClass, args }, options));
}
