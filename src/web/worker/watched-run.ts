import { TimelineRecorder } from "../../analysis/timeline/recorder.ts";
import { type Launch, prepareLaunch } from "../../api/launch.ts";
import { HeapWatch } from "../../api/memory/heap-watch.ts";
import { type RunOptions, runLaunch, type VmObservers } from "../../api/run.ts";
import { chooseCollector } from "../../heap/collectors/index.ts";
import { formatMs } from "../../report/units.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Verdict } from "../protocol.ts";
import type { Outbox } from "./outbox.ts";

const MIN_TIMELINE_INTERVAL_MS = 300;
/** The whole timeline is sent each time, so it is sent less often as it grows. */
const TIMELINE_GROWTH = 1.05;

/** Runs a program, and tells the page all that happens to its heap and its frames. */
export class WatchedRun {
  private readonly recorder = new TimelineRecorder({ onFrame: () => this.onFrame() });
  private watch: HeapWatch | undefined;
  private startMs = 0;
  private timelineDueMs: number | undefined;
  private hasRunOut = false;

  constructor(
    private readonly options: RunOptions,
    private readonly outbox: Outbox,
  ) {}

  async run(): Promise<Verdict> {
    const launch = prepareLaunch(this.options);
    this.announce(launch);
    const exitCode = await runLaunch(launch, this.watchedOptions(), [(vm) => this.attach(vm)]);
    const outcome = exitCode === 0 ? "Finished" : this.hasRunOut ? "Ran out of memory" : "Failed";
    const text = `${outcome} after ${formatMs(this.elapsedMs)}, with exit code ${exitCode}.`;
    return { tone: exitCode === 0 ? "good" : "bad", text };
  }

  private get elapsedMs(): number {
    return performance.now() - this.startMs;
  }

  private announce({ device, largeHeap, runtime, warnings }: Launch): void {
    const limits = { normalBytes: device.heap.growthLimitBytes, largeBytes: device.heap.heapSizeBytes, largeHeap };
    this.outbox.send({ type: "started", limits, collector: chooseCollector(this.options, runtime.collector).name });
    for (const warning of warnings)
      this.outbox.send({ type: "output", stream: "stderr", text: `Warning: ${warning}\n` });
  }

  private watchedOptions(): RunOptions & VmObservers {
    const { options, outbox } = this;
    const sleep = (durationMs: number): Promise<void> => {
      const endMs = this.elapsedMs + durationMs;
      this.watch?.beforeSleep(durationMs);
      outbox.flush();
      return options.host.sleep(Math.max(0, endMs - this.elapsedMs));
    };
    return {
      ...options,
      host: { ...options.host, sleep },
      timeline: this.recorder,
      onHeapDumpChance: ({ reason }) => {
        this.hasRunOut ||= reason === "out-of-memory";
      },
      onCollection: (collection) => {
        outbox.send({ type: "collection", atMs: this.elapsedMs, collection });
        this.watch?.afterCollection();
      },
    };
  }

  private attach({ heap, scheduler }: Vm): () => void {
    const { outbox } = this;
    this.startMs = performance.now();
    const watch = new HeapWatch(heap, (picture) => outbox.send({ type: "picture", atMs: this.elapsedMs, picture }));
    this.watch = watch;
    watch.take();
    scheduler.sliceWatchers.add(() => outbox.flushIfDue());
    return () => {
      watch.take();
      if (this.timelineDueMs !== undefined) this.sendTimeline();
    };
  }

  private onFrame(): void {
    this.watch!.isTimeCritical = true;
    if (this.elapsedMs >= (this.timelineDueMs ?? 0)) this.sendTimeline();
  }

  private sendTimeline(): void {
    this.timelineDueMs = TIMELINE_GROWTH * this.elapsedMs + MIN_TIMELINE_INTERVAL_MS;
    this.outbox.send({ type: "frames", timeline: this.recorder.timeline });
  }
}
