import { type Launch, prepareLaunch } from "../../api/launch.ts";
import { HeapWatch } from "../../api/memory/heap-watch.ts";
import { type RunOptions, runLaunch, type VmObservers } from "../../api/run.ts";
import { chooseCollector } from "../../heap/collectors/index.ts";
import { formatMs } from "../../report/units.ts";
import type { Tool } from "../../service/tool.ts";
import type { Verdict } from "../protocol.ts";
import type { Outbox } from "./outbox.ts";

/** Runs a program, and tells the page all that happens to its heap. */
export async function watchedRun(options: RunOptions, outbox: Outbox): Promise<Verdict> {
  const launch = prepareLaunch(options);
  announce(launch, options, outbox);
  let startMs = 0;
  let hasRunOut = false;
  const elapsedMs = (): number => performance.now() - startMs;
  let watch: HeapWatch | undefined;
  const watchHeap: Tool = ({ heap, scheduler }) => {
    startMs = performance.now();
    watch = new HeapWatch(heap, (picture) => outbox.send({ type: "picture", atMs: elapsedMs(), picture }));
    watch.take();
    scheduler.sliceWatchers.add(() => outbox.flushIfDue());
    return () => watch?.take();
  };
  const observers: VmObservers & Partial<RunOptions> = {
    onHeapDumpChance({ reason }) {
      hasRunOut ||= reason === "out-of-memory";
    },
    onCollection(collection) {
      outbox.send({ type: "collection", atMs: elapsedMs(), collection });
      watch?.afterCollection();
    },
  };
  const sleep = (durationMs: number): Promise<void> => {
    const sleeping = options.host.sleep(durationMs);
    watch?.beforeSleep(durationMs);
    outbox.flush();
    return sleeping;
  };
  const exitCode = await runLaunch(launch, { ...options, ...observers, host: { ...options.host, sleep } }, [watchHeap]);
  const outcome = exitCode === 0 ? "Finished" : hasRunOut ? "Ran out of memory" : "Failed";
  const text = `${outcome} after ${formatMs(elapsedMs())}, with exit code ${exitCode}.`;
  return { tone: exitCode === 0 ? "good" : "bad", text };
}

function announce({ heap, device, largeHeap, runtime, warnings }: Launch, options: RunOptions, outbox: Outbox): void {
  const largeBytes = largeHeap ? heap.heapSizeBytes : device.heap.heapSizeBytes;
  const limits = { normalBytes: device.heap.growthLimitBytes, largeBytes, largeHeap };
  outbox.send({ type: "started", limits, collector: chooseCollector(options, runtime.collector).name });
  for (const warning of warnings) outbox.send({ type: "output", stream: "stderr", text: `Warning: ${warning}\n` });
}
