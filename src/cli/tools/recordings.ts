// The files that `run` saves however it ends: profiles, and the timeline as a page and as a trace.
import type { TimelineRecorder } from "../../analysis/timeline/recorder.ts";
import { summariseTimeline } from "../../analysis/timeline/summary.ts";
import { timelinePage, timelineVerdict, truncationWarning } from "../../report/timeline/page.ts";
import { traceOf } from "../../report/timeline/trace.ts";
import { AllocationProfiler } from "../../service/profiles/allocation-profiler.ts";
import { CpuProfiler } from "../../service/profiles/cpu-profiler.ts";
import { cpuProfileOf } from "../../service/profiles/cpuprofile.ts";
import { pprofOf } from "../../service/profiles/pprof.ts";
import type { Tool } from "../../service/tool.ts";
import { loadZlib } from "../builtins.ts";
import { writeFiles } from "../outputs.ts";
import { printError, printWarnings } from "../terminal.ts";
import type { ToolFlags } from "./flags.ts";

/** `recorder` is the run's, if the flags ask for the timeline. */
export function recordingTool(flags: ToolFlags, subject: string, recorder?: TimelineRecorder): Tool {
  const { cpuProfile, allocationProfile, report, trace } = flags;
  return (vm) => {
    const time = cpuProfile === undefined ? undefined : new CpuProfiler(vm);
    const allocations = allocationProfile === undefined ? undefined : new AllocationProfiler(vm);
    return () => {
      // These two come first, so that they do not show the collection that ends an allocation profile.
      const [timeline, samples] = [recorder?.timeline, time?.finish()];
      const files = new Map<string, string | Uint8Array>();
      if (samples) files.set(cpuProfile!, JSON.stringify(cpuProfileOf(samples)));
      if (allocations) files.set(allocationProfile!, loadZlib().gzipSync(pprofOf(allocations.finish())));
      if (report !== undefined) files.set(report, timelinePage(subject, timeline!));
      if (trace !== undefined) files.set(trace, traceOf(timeline!, subject));
      writeFiles(files);
      if (!timeline) return;
      if (timeline.isTruncated) printWarnings([truncationWarning()]);
      const paths = [report, trace].filter((path) => path !== undefined).join(" and ");
      printError(`dexheap: ${timelineVerdict(summariseTimeline(timeline))} See ${paths}.\n`);
    };
  };
}
