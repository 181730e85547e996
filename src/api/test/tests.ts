import { ClassIndex } from "../../analysis/code/class-index.ts";
import { findTestClasses, type TestClass } from "../../analysis/tests/discovery.ts";
import type { TestResult } from "../../analysis/tests/result.ts";
import type { Device } from "../../android/device.ts";
import { InputError } from "../../formats/errors.ts";
import { type JobPool, OwnerOnly } from "../../isolates/job-pool.ts";
import type { Stream } from "../../isolates/protocol.ts";
import type { CreateOptions } from "../embed/guest-vm.ts";
import { DEFAULT_SEED } from "../fit.ts";
import { descriptorOfName, namesOf, requireClass } from "../inputs/class-lookup.ts";
import { openInput } from "../inputs/class-path.ts";
import type { InputSource } from "../inputs/input-source.ts";
import { librarySource } from "../inputs/library-source.ts";
import { type PoolingOptions, withJobPool } from "../isolates/job-pools.ts";
import { bindProcess } from "../launch.ts";
import { sourceNamesOf } from "../source-names.ts";
import { CLASS_LEVEL, runTestClass, type TestPlan } from "./class-run.ts";
import { requireJUnit } from "./entry.ts";

/** The limits on time and steps apply to each test. */
export interface TestOptions extends CreateOptions, PoolingOptions {
  /** Each is "a.BTest" or "a.BTest#method". By default, every test class on the class path. */
  readonly classes?: readonly string[] | undefined;
  /** Runs the tests on each of these, in place of `device`. */
  readonly devices?: readonly Device[] | undefined;
  /** For tests that have no HeapBudget annotation. */
  readonly budgetBytes?: number | undefined;
  /** Runs every `count`th class. `index` starts at 1. */
  readonly shard?: { readonly index: number; readonly count: number } | undefined;
  readonly onResult?: ((result: TestResult) => void) | undefined;
  readonly onWarning?: ((warning: string) => void) | undefined;
}

interface Choice {
  readonly className: string;
  readonly method?: string | undefined;
  readonly framework?: TestClass["framework"];
}

interface ClassJob extends Choice {
  readonly device: Device | undefined;
}

/** What a class printed and what came of its tests, in the order in which it happened. */
type Recording = (TestResult | readonly [Stream, Uint8Array])[];

/** A class that prints more is run where its output need not be kept. */
const MAX_RECORDED_BYTES = 64 * 1024 * 1024;
/** What keeping a write costs besides its bytes. */
const RECORD_BYTES = 256;

/** Each class gets a VM of its own with a virtual clock, so a verdict does not depend on the shard or the machine. */
export async function runTests(options: TestOptions): Promise<TestResult[]> {
  const classPath = options.inputs.map(openInput);
  const index = new ClassIndex(librarySource(options.library), classPath);
  const { shard = { index: 1, count: 1 } } = options;
  const choices = chooseTests(index, classPath, options).filter((_, i) => i % shard.count === shard.index - 1);
  requireJUnit(classPath);
  const results: TestResult[] = [];
  const report = (result: TestResult): void => {
    results.push(result);
    options.onResult?.(result);
  };
  const devices = options.devices ?? [options.device];
  const jobsOn = (device: Device | undefined): ClassJob[] => choices.map((choice) => ({ ...choice, device }));

  async function runClass(pool: JobPool<ClassJob, Recording>, job: ClassJob): Promise<void> {
    const before = results.length;
    const runHere = (): Promise<Recording> => runJob(job, classPath, { index, report, options }).then(() => []);
    for (const event of await pool.obtain(job, runHere)) {
      if ("outcome" in event) report(event);
      else options.host[event[0]](event[1]);
    }
    const { className, method } = job;
    if (method !== undefined && results.length === before) throw noTests(`${className} has no test ${method}.`);
  }

  async function runAll(pool: JobPool<ClassJob, Recording>): Promise<void> {
    // This thread starts from the front, so results still come as they are known.
    pool.offer(devices.flatMap(jobsOn).slice(1).reverse());
    for (const device of devices) {
      for (const warning of bindProcess(classPath, { ...options, device }).warnings) options.onWarning?.(warning);
      for (const job of jobsOn(device)) await runClass(pool, job);
    }
  }

  // A class may read what an earlier one has written.
  const jobs = [...(options.mounts?.values() ?? [])].some(({ changes }) => changes) ? 1 : options.jobs;
  const binding = bindProcess(classPath, { ...options, device: devices[0] });
  await withJobPool("test", binding, { ...options, jobs }, runAll);
  return results;
}

async function runJob(job: ClassJob, classPath: readonly InputSource[], plan: Omit<TestPlan, "launch">): Promise<void> {
  const { className, method, framework, device } = job;
  const options = { ...plan.options, seed: plan.options.seed ?? DEFAULT_SEED };
  const launch = { ...bindProcess(classPath, { ...options, device }), classPath };
  if (framework !== "junit5") return runTestClass({ ...plan, launch, options }, className, method);
  const error = "JUnit 5, whose runner Android does not have either.";
  plan.report({ device: launch.device.name, className, name: CLASS_LEVEL, outcome: "unsupported", timeMs: 0, error });
}

/** For a worker. */
export function recordingRunner(
  classPath: readonly InputSource[],
  options: TestOptions,
): (job: ClassJob) => Promise<Recording> {
  const index = new ClassIndex(librarySource(options.library), classPath);
  return async (job) => {
    const recording: Recording = [];
    let recordedBytes = 0;
    const recorderOf =
      (stream: Stream) =>
      (bytes: Uint8Array): void => {
        recordedBytes += bytes.length + RECORD_BYTES;
        if (recordedBytes > MAX_RECORDED_BYTES) throw new OwnerOnly();
        recording.push([stream, bytes.slice()]);
      };
    const host = { ...options.host, writeStdout: recorderOf("writeStdout"), writeStderr: recorderOf("writeStderr") };
    await runJob(job, classPath, { index, report: (result) => recording.push(result), options: { ...options, host } });
    return recording;
  };
}

function chooseTests(index: ClassIndex, classPath: readonly InputSource[], options: TestOptions): Choice[] {
  const names = sourceNamesOf(options.mapping);
  const found = findTestClasses(index);
  if (!options.classes?.length) {
    if (found.length === 0) throw noTests(`No class in ${namesOf(classPath)} has a JUnit test.`);
    return found.map(({ def, framework }) => ({ className: names.type(def.descriptor), framework }));
  }
  return options.classes.map((text) => {
    const [className, method] = text.split(/#(.*)/s);
    const def = index.find(names.obfuscated(descriptorOfName(className))) ?? requireClass(classPath, className);
    const framework = found.find((each) => each.def === def)?.framework;
    const isSuite = def.annotations().some(({ type }) => type === "Lorg/junit/runner/RunWith;");
    if (!framework && !isSuite) throw noTests(`${className} has no JUnit test.`);
    return { className: names.type(def.descriptor), method, framework };
  });
}

const noTests = (problem: string): InputError =>
  new InputError("no-tests", {
    problem,
    remedy:
      "Pass the test APK or the compiled tests too. A test is a method with org.junit.Test in a class that is not abstract.",
  });
