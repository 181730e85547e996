// `run --report` and `run --trace`.
import { TimelineRecorder } from "../../analysis/timeline/recorder.ts";
import { summariseTimeline } from "../../analysis/timeline/summary.ts";
import type { Timeline } from "../../analysis/timeline/timeline.ts";
import { LimitError } from "../../formats/errors.ts";
import { timelinePage, timelineVerdict, truncationWarning } from "../../report/timeline/page.ts";
import { traceOf } from "../../report/timeline/trace.ts";
import { writeFiles } from "../files.ts";
import { printError, printWarnings } from "../terminal.ts";
import type { ToolFlags } from "./flags.ts";

/** A program that draws frames may never end, so the timeline is saved when a limit stops it too. */
export async function savingTimeline(
  { report, trace }: ToolFlags,
  subject: string,
  run: (timeline: TimelineRecorder | undefined) => Promise<number>,
): Promise<number> {
  if (report === undefined && trace === undefined) return run(undefined);
  const formats = new Map<string, (timeline: Timeline) => string>();
  if (report !== undefined) formats.set(report, (timeline) => timelinePage(subject, timeline));
  if (trace !== undefined) formats.set(trace, (timeline) => traceOf(timeline, subject));
  const recorder = new TimelineRecorder();
  const save = (): void => {
    const { timeline } = recorder;
    writeFiles(new Map([...formats].map(([path, format]) => [path, Buffer.from(format(timeline))])));
    if (timeline.isTruncated) printWarnings([truncationWarning()]);
    printError(`dexheap: ${timelineVerdict(summariseTimeline(timeline))} See ${[...formats.keys()].join(" and ")}.\n`);
  };
  const exitCode = await run(recorder).catch((error: unknown) => {
    if (error instanceof LimitError) save();
    throw error;
  });
  save();
  return exitCode;
}
