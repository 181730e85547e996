import { analyseDump, type DumpAnalysis, totalsOf } from "../../analysis/dump/analyse-dump.ts";
import { Dominators } from "../../analysis/graph/dominators.ts";
import { readGraph } from "../../analysis/graph/read-graph.ts";
import { analyseLog, type DiagnosedFailure, type LogAnalysis } from "../../analysis/log/analyse-log.ts";
import { builtInDevices } from "../../android/catalog.ts";
import type { Device } from "../../android/device.ts";
import { type ByteSource, headOf, sourceOfBytes } from "../../formats/byte-source.ts";
import { InputError } from "../../formats/errors.ts";
import { readLog } from "../../formats/gc-log/read-log.ts";
import { isHprof } from "../../formats/hprof/scanner.ts";
import { MAX_LOG_BYTES } from "../../formats/limits.ts";
import { type Mapping, parseMapping } from "../../formats/r8-mapping.ts";
import { isText } from "../../formats/text-lines.ts";
import { type Block, htmlOf, textOf } from "../../report/blocks.ts";
import { dumpReport } from "../../report/dump/dump-report.ts";
import { logReport } from "../../report/log/log-report.ts";
import { explainFailure } from "../../report/log/oom-text.ts";
import { page } from "../../report/page.ts";
import { oneLine } from "../../report/text-table.ts";
import type { LibraryFiles } from "../boot.ts";
import { readLibraryFile } from "../inputs/library-source.ts";

/** Not compressed. A ByteSource lets a dump stay on disk. */
export type InspectInput = ByteSource | { readonly name: string; readonly bytes: Uint8Array };

export interface InspectOptions {
  /** By default the built-in ones. */
  readonly devices?: readonly Device[];
  /** R8's mapping.txt. */
  readonly mapping?: InspectInput;
  /** An earlier dump of the same app, to compare with. */
  readonly earlier?: InspectInput;
  /** How many objects each list has: 5 by default. */
  readonly top?: number;
  /** Lists the largest instances of this class. */
  readonly className?: string;
  /** Includes field values, which may be personal. */
  readonly values?: boolean;
  /** Includes the dominator tree, which a page needs. */
  readonly tree?: boolean;
}

export interface DumpInspection extends DumpAnalysis {
  readonly kind: "dump";
}

export interface LogInspection extends LogAnalysis {
  readonly kind: "log";
  readonly name: string;
  readonly outOfMemory: (DiagnosedFailure & { readonly explanation: string })[];
}

export type Inspection = DumpInspection | LogInspection;

const DEFAULT_OBJECTS = 5;
const DEFAULT_ROWS = 20;
const PAGE_ROWS = 2000;
const PAGE_SECTIONS = 100;

const sourceOf = (input: InspectInput): ByteSource =>
  "bytes" in input ? sourceOfBytes(input.name, input.bytes) : input;

export const isHeapDump = (source: ByteSource): boolean => isHprof(headOf(source, 16));

/** Says what holds the memory in an hprof file, or what a log's GC and OutOfMemoryError lines mean. */
export function inspect(input: InspectInput, options: InspectOptions = {}): Inspection {
  const source = sourceOf(input);
  const mapping = options.mapping && parseMapping(sourceOf(options.mapping));
  const notDump = options.earlier && [sourceOf(options.earlier), source].find((each) => !isHeapDump(each));
  if (notDump) {
    throw new InputError("usage", {
      problem: `Only heap dumps can be compared, and ${notDump.name} is not one.`,
      remedy: "Inspect logs one at a time, or join them first.",
    });
  }
  if (isHeapDump(source)) return inspectDump(source, options, mapping);
  const inspection = inspectLog(source, options.devices ?? builtInDevices(), mapping);
  if (options.className === undefined) return inspection;
  throw new InputError("usage", {
    problem: `${source.name} is a log, and has no instances to list.`,
    remedy: "Leave out --class.",
  });
}

function inspectDump(source: ByteSource, options: InspectOptions, mapping: Mapping | undefined): DumpInspection {
  const { values, tree, className, devices = builtInDevices(), top = DEFAULT_OBJECTS } = options;
  const earlier = options.earlier && totalsOf(new Dominators(readGraph(sourceOf(options.earlier), mapping)));
  return {
    kind: "dump",
    ...analyseDump(readGraph(source, mapping), { devices, top, values, tree, className, earlier }),
  };
}

function inspectLog(source: ByteSource, devices: readonly Device[], mapping: Mapping | undefined): LogInspection {
  const { name } = source;
  const remedy = "Pass an hprof heap dump, the output of `adb logcat -d`, or an OutOfMemoryError's text.";
  if (!isText(source))
    throw new InputError("not-inspectable", { problem: `${name} is neither an hprof heap dump nor text.`, remedy });
  if (source.sizeBytes > MAX_LOG_BYTES) {
    throw new InputError("file-too-large", {
      problem: `${name} is larger than 2 GiB.`,
      remedy: "Cut the log down to the time or process that matters.",
    });
  }
  const log = readLog(source);
  if (Object.values(log).every((items) => items.length === 0)) {
    const problem = `${name} ${source.sizeBytes === 0 ? "is empty" : "has no GC or OutOfMemoryError line"}.`;
    throw new InputError("nothing-to-inspect", { problem, remedy });
  }
  const analysis = analyseLog(log, devices, mapping);
  const outOfMemory = analysis.outOfMemory.map((failure) => ({
    ...failure,
    explanation: explainFailure(failure).join(" "),
  }));
  return { kind: "log", name, ...analysis, outOfMemory };
}

/** For a terminal. `top` bounds every list. */
export function inspectionText(inspection: Inspection, top?: number): string {
  const blocks: Block[] =
    inspection.kind === "log"
      ? logReport(inspection, top ?? DEFAULT_ROWS)
      : dumpReport(inspection, { classes: top ?? DEFAULT_ROWS, objects: top ?? DEFAULT_OBJECTS });
  return `${oneLine(inspection.name)}\n${textOf(blocks)}`;
}

/** One HTML file that loads nothing. It has the treemap and the tree if the dump was inspected with `tree`. */
export function inspectionPage(inspection: Inspection, library: LibraryFiles): string {
  // Reports get passed around, and the directory is nobody else's business.
  const title = inspection.name.replace(/^.*[/\\]/, "");
  if (inspection.kind === "log") return page({ title, body: htmlOf(logReport(inspection, PAGE_SECTIONS)) });
  const body = htmlOf(dumpReport(inspection, { classes: PAGE_ROWS, objects: PAGE_SECTIONS }));
  const code = new TextDecoder().decode(readLibraryFile(library, "dump-page.js"));
  return page({ title, body, script: inspection.tree && { code, data: inspection.tree } });
}
