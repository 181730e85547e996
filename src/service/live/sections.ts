// The parts of the live page, as markup. Whatever a guest has named passes through `html`, and so stays text.
import { BYTES_AXIS, limitSeries, lineChart, type Point, type Series, TIME_AXIS } from "../../report/charts.ts";
import type { Column } from "../../report/columns.ts";
import { type Content, type Html, html, table } from "../../report/page.ts";
import { counted, formatBytes, formatCount, formatMs, formatShare } from "../../report/units.ts";
import type {
  ClassHeapStats,
  Collection,
  Frame,
  HeapHistory,
  InstanceRef,
  InstanceSet,
  IsolateRef,
  MemoryUsage,
  MetadataUsage,
  Results,
  Thread,
} from "../rpc/protocol.ts";

const LISTED_CLASSES = 15;
const LISTED_THREADS = 50;
const NEARLY_FULL = 0.9;

const bar = (share: number, tone = ""): Html =>
  html`<span class="meter ${tone}"><i style="width:${Math.min(100, 100 * share).toFixed(1)}%"></i></span>`;

const meter = (used: number, limit: number): Html => bar(used / limit, used / limit >= NEARLY_FULL ? "bad" : "");

const outOf = (used: number, limit: number): string => `${formatBytes(used)} of ${formatBytes(limit)}`;

const cells = (contents: readonly Content[]): Html[] => contents.map((content) => html`<span>${content}</span>`);

const headRow = (...titles: string[]): Html => html`<div class="row head">${cells(titles)}</div>`;

/** A click toggles `key`. `inside` is there while the row is open. */
const openableRow = (key: string, contents: readonly Content[], inside: Html | undefined): Html =>
  html`<button class="row" data-key="${key}" aria-expanded="${String(inside !== undefined)}">${cells(contents)}</button>${
    inside && html`<div class="inside">${inside}</div>`
  }`;

const note = (text: string): Html => html`<p class="faint">${text}</p>`;

export function tiles(memory: MemoryUsage, metadata: MetadataUsage, history: HeapHistory): Html {
  const { heapUsage, heapLimit, externalUsage, allocated } = memory;
  const { counts, totalPauseMs, uptimeMs } = history;
  const tile = (title: string, figure: string, ...details: Content[]): Html =>
    html`<div class="tile">${title}<b>${figure}</b>${details}</div>`;
  return html`${[
    tile(
      "Heap",
      formatBytes(heapUsage),
      meter(heapUsage, heapLimit),
      `${formatShare(heapUsage / heapLimit)} of the ${formatBytes(heapLimit)} limit`,
    ),
    tile(
      "Collections",
      formatCount(counts.young + counts.full),
      bar(totalPauseMs / uptimeMs),
      `${formatCount(counts.full)} full; ${formatShare(totalPauseMs / uptimeMs)} of the time`,
    ),
    tile(
      "Class metadata",
      formatBytes(metadata.usedBytes),
      meter(metadata.usedBytes, metadata.limitBytes),
      `${counted(metadata.classCount, "class", "classes")}, ${formatCount(metadata.appClassCount)} of the app`,
    ),
    tile(
      "Allocated so far",
      formatBytes(allocated),
      html`${formatBytes((1000 * allocated) / uptimeMs)} a second<br>${formatBytes(externalUsage)} of native memory held`,
    ),
  ]}`;
}

export function heapChart({ heapLimit, heapMaximum }: MemoryUsage, { intervals, uptimeMs }: HeapHistory): Html {
  const level = (name: string, bytes: number): Series => limitSeries(`${name}, ${formatBytes(bytes)}`, bytes, uptimeMs);
  const points = intervals.flatMap(({ startMs, highBytes, lowBytes }): Point[] => [
    [startMs, highBytes],
    [startMs, lowBytes],
  ]);
  const limits = [level("limit", heapLimit), ...(heapMaximum > heapLimit ? [level("large limit", heapMaximum)] : [])];
  const series: Series[] = [{ name: "in use, garbage included", points, style: "area" }, ...limits];
  return lineChart({ title: "The heap against its limit", series, x: TIME_AXIS, y: BYTES_AXIS });
}

const COLLECTION_COLUMNS: Column<Collection>[] = [
  { title: "Latest", cell: ({ generation, reason }) => `${generation}, ${reason}` },
  { title: "At", cell: ({ atMs }) => formatMs(atMs), isNumeric: true },
  { title: "Freed", cell: (each) => formatBytes(each.usedBytesBefore - each.usedBytes), isNumeric: true },
  { title: "Left", cell: ({ usedBytes }) => formatBytes(usedBytes), isNumeric: true },
  { title: "Pause", cell: ({ pauseMs }) => formatMs(pauseMs), isNumeric: true },
];

export function collections({ intervals, recent, uptimeMs }: HeapHistory): Html {
  if (recent.length === 0) return note("There has been none yet.");
  const spikes = intervals.flatMap(({ startMs, longestPauseMs }) =>
    [0, longestPauseMs, 0].map((ms): Point => [startMs, ms]),
  );
  const series = [{ name: "the longest at each moment", points: [...spikes, [uptimeMs, 0] as const] }];
  return html`${lineChart({ title: "Pauses", series, x: TIME_AXIS, y: TIME_AXIS, height: 110 })}${table(COLLECTION_COLUMNS, recent)}`;
}

/** What the user has asked about one class. An answer is undefined until it comes. */
export interface ClassQuestion {
  readonly classId: string;
  instances?: InstanceSet;
  objectId?: string;
  object?: Results["getObject"];
  path?: Results["getRetainingPath"];
}

function labelOf({ class: { name }, length, valueAsString }: InstanceRef): string {
  if (valueAsString !== undefined)
    return JSON.stringify(valueAsString) + ((length ?? 0) > valueAsString.length ? "…" : "");
  return length === undefined ? name : name.replace("[]", `[${length}]`);
}

function objectDetails({ object, path }: ClassQuestion): Html {
  if (object === undefined || path === undefined) return note("Finding what holds it…");
  if (object.type === "Sentinel" || path.type === "Sentinel") return note("It has been collected.");
  const shown = (value: NonNullable<typeof object.elements>[number]): string =>
    typeof value === "object" && value !== null ? labelOf(value) : String(value);
  const values =
    object.fields?.map(({ name, value }) => `${name} = ${shown(value)}`).join("\n") ??
    object.elements?.map(shown).join(", ");
  const steps = path.description.map((step, index) => (index === 0 ? step : `  → ${step}`));
  return html`${values && html`<pre class="path">${values}</pre>`}${
    steps.length > 0 ? html`<pre class="path">${steps.join("\n")}</pre>` : note("Nothing holds it strongly any more.")
  }`;
}

function instanceList(question: ClassQuestion): Html {
  if (question.instances === undefined) return note("Looking for instances…");
  const { instances, totalCount } = question.instances;
  const items = instances.map(
    (each, index) =>
      html`<button data-key="${each.id}">${index + 1}. <span class="link">${labelOf(each)}</span> <span class="faint">${formatBytes(each.size)}</span></button>${
        each.id === question.objectId && objectDetails(question)
      }`,
  );
  return html`${note(`${formatCount(instances.length)} of ${formatCount(totalCount)}. Choose one to see its values and what holds it.`)}${items}`;
}

export function classes(members: readonly ClassHeapStats[], filter: string, question: ClassQuestion | undefined): Html {
  const matches = members.filter((member) => member.class.name.toLowerCase().includes(filter.toLowerCase()));
  const listed = matches.filter((member, index) => index < LISTED_CLASSES || member.class.id === question?.classId);
  const rows = listed.map(({ class: { id, name }, instancesCurrent, bytesCurrent }) =>
    openableRow(
      id,
      [name, bar(bytesCurrent / members[0].bytesCurrent), formatCount(instancesCurrent), formatBytes(bytesCurrent)],
      id === question?.classId ? instanceList(question) : undefined,
    ),
  );
  const totalBytes = matches.reduce((total, { bytesCurrent }) => total + bytesCurrent, 0);
  const summary = `${formatBytes(totalBytes)} is reachable in ${counted(matches.length, "class", "classes")}.`;
  return html`${headRow("Class", "", "Instances", "Size")}${rows}${note(summary)}`;
}

function frameLine({ className, method, sourceFile, line, tier, bytes }: Frame): Html {
  const place = line < 0 ? sourceFile : `${sourceFile}:${line}`;
  return html`${className}.${method}(${place})  <span class="faint">${tier}${bytes > 0 && `, ${formatBytes(bytes)}`}</span>\n`;
}

function stackOf({ frames, frameCount }: Thread): Html {
  if (frameCount === 0) return note("It is in the VM's own code.");
  const rest = frameCount > frames.length && `… ${formatCount(frameCount - frames.length)} more`;
  return html`<pre class="path">${frames.map(frameLine)}${rest}</pre>`;
}

export const threadKey = (id: number): string => `threads/${id}`;

export function threads(all: readonly Thread[], openKeys: ReadonlySet<string>): Html {
  const rows = all.slice(0, LISTED_THREADS).map((thread) => {
    const { id, name, state, isDaemon, frameCount, stackUsedBytes: used, stackLimitBytes: limit } = thread;
    const title = html`${name} <span class="faint">${state}${isDaemon && ", daemon"}</span>`;
    const contents = [title, meter(used, limit), formatCount(frameCount), outOf(used, limit)];
    return openableRow(threadKey(id), contents, openKeys.has(threadKey(id)) ? stackOf(thread) : undefined);
  });
  const rest = all.length > rows.length && note(`And ${formatCount(all.length - rows.length)} more.`);
  return html`${headRow("Thread", "", "Frames", "Stack")}${rows}${rest}`;
}

export function isolates(all: readonly IsolateRef[]): Html {
  const rows = all.map(({ name, parentId, heapUsage, heapLimit }) => {
    const parent = all.find(({ id }) => id === parentId);
    const title = html`${name} ${parent && html`<span class="faint">from ${parent.name}</span>`}`;
    const contents = [
      title,
      meter(heapUsage, heapLimit),
      formatShare(heapUsage / heapLimit),
      outOf(heapUsage, heapLimit),
    ];
    return html`<div class="row">${cells(contents)}</div>`;
  });
  return html`${headRow("Isolate", "", "Full", "Heap")}${rows}`;
}
