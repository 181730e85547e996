// Runs one test class with the user's own JUnit, and learns what happens by watching its RunNotifier.
import type { ClassIndex } from "../../analysis/code/class-index.ts";
import { PeakMeter } from "../../analysis/fit/peak-meter.ts";
import { SiteSampler } from "../../analysis/fit/site-sampler.ts";
import { RootPaths } from "../../analysis/graph/root-paths.ts";
import { nodeAt, snapshotOf } from "../../analysis/graph/snapshot.ts";
import { annotatedBudget } from "../../analysis/tests/discovery.ts";
import { PEAK_PRECISION, type TestResult } from "../../analysis/tests/result.ts";
import type { GcEvent } from "../../heap/binding.ts";
import { formatBytes } from "../../report/units.ts";
import { failureOf } from "../call/outcome.ts";
import { JavaException } from "../embed/errors.ts";
import { type CreateOptions, type GuestVm, startGuestVm } from "../embed/guest-vm.ts";
import type { JavaObject } from "../embed/java-object.ts";
import { descriptorOfName } from "../inputs/class-lookup.ts";
import type { BoundClassPath } from "../launch.ts";

export interface TestPlan {
  readonly launch: BoundClassPath;
  readonly options: CreateOptions & { readonly budgetBytes?: number | undefined };
  readonly index: ClassIndex;
  readonly report: (result: TestResult) => void;
}

type Verdict = Pick<TestResult, "outcome" | "error" | "stackTrace">;

interface Running {
  readonly className: string;
  readonly name: string;
  readonly startMs: number;
  readonly meter: PeakMeter;
  readonly budgetBytes: number | undefined;
  verdict: Verdict;
}

export const CLASS_LEVEL = "(class)";
const NOTIFIER = "org.junit.runner.notification.RunNotifier";
const LEAKS = "dexheap.test.Leaks";
const MAX_SITES = 20;

/** A test that is cut off costs only itself: those after it get a new VM. `method` also selects "method[0]". */
export async function runTestClass(plan: TestPlan, className: string, method: string | undefined): Promise<void> {
  let pending: string[] | undefined;
  do {
    const run = new ClassRun(plan, className);
    pending = await run.execute(method, pending);
  } while (pending.length > 0);
}

class ClassRun {
  private vm!: GuestVm;
  private sampler!: SiteSampler;
  private running: Running | undefined;
  private readonly reported = new Set<string>();

  constructor(
    private readonly plan: TestPlan,
    private readonly className: string,
  ) {}

  /** Returns the names of the tests that are still to run. */
  async execute(method: string | undefined, pending: readonly string[] | undefined): Promise<string[]> {
    const onCollection = (event: GcEvent): void =>
      this.running ? this.running.meter.onCollection(event) : this.sampler?.forgetDead();
    const vm = await startGuestVm(this.plan.launch, this.plan.options, onCollection);
    this.vm = vm;
    this.sampler = new SiteSampler(vm.bridge.vm);
    let names: readonly string[] = [];
    try {
      this.listen();
      vm.call("dexheap.android.Tests.prepare");
      const cls = vm.convert(this.className, "java.lang.Class");
      const runner = (vm.call("org.junit.runner.Request.aClass", cls) as JavaObject).call("getRunner") as JavaObject;
      const all = vm.scope(() => testNames(runner.call("getDescription") as JavaObject));
      const isChosen = (name: string): boolean =>
        [method, "initializationError"].includes(name.replace(/\[.*/s, "")) || name === method;
      names = pending ?? (method === undefined ? all : all.filter(isChosen));
      const core = vm.construct("org.junit.runner.JUnitCore");
      if (names.length === all.length) core.call("run(org.junit.runner.Runner)", runner);
      for (const name of names.length === all.length ? [] : names) {
        vm.scope(() =>
          core.call("run(org.junit.runner.Request)", vm.call("org.junit.runner.Request.method", cls, name)),
        );
      }
      return [];
    } catch (error) {
      const wasInTest = this.running !== undefined;
      this.cutOff(error);
      return wasInTest ? names.filter((name) => !this.reported.has(name)) : [];
    } finally {
      vm.dispose();
    }
  }

  private listen(): void {
    const { vm } = this;
    const on = (event: string, listener: (subject: JavaObject) => void): void =>
      void vm.watch(`${NOTIFIER}.${event}`, ({ args }) => listener(args[0] as JavaObject));
    on("fireTestStarted", (description) => this.start(description));
    on("fireTestFinished", () => this.finish());
    on("fireTestIgnored", (description) => this.note(description, { outcome: "skipped" }));
    on("fireTestAssumptionFailed", (failure) =>
      this.note(failure.call("getDescription") as JavaObject, { outcome: "skipped" }),
    );
    on("fireTestFailure", (failure) => {
      const verdict = verdictOf(new JavaException(failure.call("getException") as JavaObject));
      this.note(failure.call("getDescription") as JavaObject, verdict);
    });
    if (!this.plan.index.find(vm.bridge.names.obfuscated(descriptorOfName(LEAKS)))) return;
    vm.replace(`${LEAKS}.pathTo`, ({ args }) => pathToReferent(args[0] as JavaObject, this.plan.options.mapping));
  }

  private start(description: JavaObject): void {
    const { vm } = this.vm.bridge;
    const names = this.namesOf(description);
    vm.scheduler.limits.restart();
    // What the last test left behind must not count against this one.
    vm.heap.collect("last-resort");
    const { index, options, launch } = this.plan;
    const descriptor = this.vm.bridge.names.obfuscated(descriptorOfName(names.className));
    const budgetBytes = annotatedBudget(index, descriptor, names.name.replace(/\[.*/s, "")) ?? options.budgetBytes;
    const boundaryBytes = (budgetBytes ?? Number.POSITIVE_INFINITY) + (options.baselineBytes ?? 0);
    // The meter always looks before the budget is passed, so that verdict is exact.
    const ceilingAbove = (peakBytes: number): number => {
      const ceilingBytes = peakBytes + Math.max(PEAK_PRECISION.share * peakBytes, PEAK_PRECISION.bytes);
      return peakBytes <= boundaryBytes ? Math.min(ceilingBytes, boundaryBytes) : ceilingBytes;
    };
    const meter = new PeakMeter(vm, launch.device, "strict", undefined, this.sampler, ceilingAbove);
    vm.heap.limitBuffer();
    this.running = { ...names, startMs: vm.host.now(), meter, budgetBytes, verdict: { outcome: "passed" } };
  }

  /** A test keeps its first failure. */
  private note(description: JavaObject, verdict: Verdict): void {
    if (!this.running) this.report({ ...this.namesOf(description), timeMs: 0, ...verdict });
    else if (this.running.verdict.outcome !== "failed") this.running.verdict = verdict;
  }

  private finish(): void {
    if (!this.running) return;
    const { className, name, startMs, meter, budgetBytes, verdict } = this.running;
    const { vm } = this.vm.bridge;
    const { options } = this.plan;
    this.running = undefined;
    const peak = meter.stop();
    const peakBytes = peak.bytes - (options.baselineBytes ?? 0);
    const isOver = verdict.outcome === "passed" && budgetBytes !== undefined && peakBytes > budgetBytes;
    const error =
      isOver && `The heap peaked at ${formatBytes(peakBytes)}, over the budget of ${formatBytes(budgetBytes)}.`;
    this.report({
      ...{ className, name, timeMs: Math.round(vm.host.now() - startMs), peakBytes, budgetBytes },
      ...(error ? { outcome: "failed", error } : verdict),
      sites: peak.sites.slice(0, MAX_SITES),
    });
  }

  private cutOff(error: unknown): void {
    const { running } = this;
    running?.meter.stop();
    this.running = undefined;
    const timeMs = running ? Math.round(this.vm.bridge.vm.host.now() - running.startMs) : 0;
    const verdict = running?.verdict.outcome === "failed" ? running.verdict : verdictOf(error);
    this.report({
      className: running?.className ?? this.className,
      name: running?.name ?? CLASS_LEVEL,
      timeMs,
      ...verdict,
    });
  }

  private namesOf(description: JavaObject): { className: string; name: string } {
    const className = this.vm.bridge.names.type(descriptorOfName(description.call("getClassName") as string));
    const name = description.call("getMethodName") as string | null;
    return name === null ? { className: this.className, name: CLASS_LEVEL } : { className, name };
  }

  private report(result: Omit<TestResult, "device">): void {
    this.reported.add(result.name);
    this.plan.report({ device: this.plan.launch.device.name, ...result });
  }
}

function verdictOf(error: unknown): Verdict {
  if (error instanceof Error && error.name === "InputError") throw error;
  const failure = failureOf(error);
  if (failure.outcome === "threw") return { outcome: "failed", error: failure.error, stackTrace: failure.stackTrace };
  const { outcome } = failure;
  return { outcome: outcome === "unsupported" || outcome === "limit" ? outcome : "failed", error: failure.error };
}

function testNames(description: JavaObject): string[] {
  const children = description.call("getChildren") as JavaObject;
  const count = children.call("size") as number;
  if (count === 0) return [description.call("getMethodName") as string | null].filter((name) => name !== null);
  return Array.from({ length: count }, (_, i) => testNames(children.call("get", i) as JavaObject)).flat();
}

/** The referent is read without a handle, which would itself be a root. */
function pathToReferent(reference: JavaObject, mapping: CreateOptions["mapping"]): string {
  const { vm } = reference.bridge;
  const address = vm.views.loadRef(vm.objects.fieldOf(reference.ref, "referent"));
  const graph = snapshotOf(vm, mapping);
  const node = nodeAt(graph, address);
  const path = node < 0 ? [] : new RootPaths(graph).to(node);
  return path.length === 0 ? " No strong reference holds it." : ` It is held by:\n  ${path.join("\n  ")}`;
}
