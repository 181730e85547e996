import type { DumpAnalysis, HeldObject } from "../../analysis/dump/analyse-dump.ts";
import type { DeviceFit } from "../../analysis/dump/heap-use.ts";
import type { Leak, LeakReason } from "../../analysis/dump/leaks.ts";
import type { DumpFlaws } from "../../analysis/graph/heap-graph.ts";
import type { ClassTotals } from "../../analysis/graph/histogram.ts";
import { RUNTIME_TITLES } from "../../android/device.ts";
import { type Block, heading, listing, pageOnly, paragraph, subheading, tableBlock, warning } from "../blocks.ts";
import type { Column } from "../columns.ts";
import { type Html, html } from "../page.ts";
import { counted, formatBytes, formatCount, formatShare } from "../units.ts";

const RUNTIME_NAMES = { ...RUNTIME_TITLES, jvm: "a desktop JVM" };
const REASONS: Readonly<Record<LeakReason, string>> = {
  "destroyed-activity": "the activity was destroyed",
  "destroyed-fragment": "the fragment was removed",
  "destroyed-service": "the service was stopped",
  watched: "LeakCanary expected it to be collected",
  dominates: "it alone holds much of the heap",
};

/** How long each kind of list may be. */
export interface ListLengths {
  readonly classes: number;
  readonly objects: number;
}

export function dumpReport(analysis: DumpAnalysis, lengths: ListLengths): Block[] {
  const { classes, instances, holders, tree } = analysis;
  return [
    ...overview(analysis),
    ...leakBlocks(analysis, lengths.objects),
    ...differenceBlocks(analysis, lengths.classes),
    ...(instances ? [heading("Largest instances"), ...objectBlocks(instances, analysis)] : []),
    ...(tree ? [pageOnly(explorer)] : []),
    heading("Largest holders"),
    ...objectBlocks(holders.slice(0, lengths.objects), analysis),
    heading(
      `Classes (${classes.length > lengths.classes ? `${lengths.classes} of ` : ""}${formatCount(classes.length)})`,
    ),
    tableBlock(classColumns(formatCount, formatBytes), classes.slice(0, lengths.classes)),
    ...wasteBlocks(analysis, lengths.objects),
    ...deviceBlocks(analysis),
  ];
}

/** The script in ../browser fills these. */
const explorer = (): Html => html`<h2>Dominator tree</h2>
<p class="faint">An object is shown inside the one that alone keeps it alive. Choose one to see its path from a root.</p>
<nav id="crumbs" aria-label="Position in the treemap"></nav>
<div id="treemap" class="treemap"></div>
<div id="selection" aria-live="polite"></div>
<input id="search" type="search" placeholder="Search by class or field" aria-label="Search the dominator tree">
<div class="scroll"><ul id="tree" class="tree"></ul></div>`;

function overview(analysis: DumpAnalysis): Block[] {
  const { runtime, objects, totalBytes, reachableBytes, zygoteBytes, imageBytes } = analysis;
  const shared = [
    zygoteBytes > 0 && `${formatBytes(zygoteBytes)} in the zygote`,
    imageBytes > 0 && `${formatBytes(imageBytes)} in the boot image`,
  ].filter(Boolean);
  return [
    paragraph(
      `A heap from ${RUNTIME_NAMES[runtime]}: ${counted(objects, "object")} in ${formatBytes(totalBytes)}, of which ` +
        `${formatBytes(reachableBytes)} is strongly reachable${shared.length > 0 ? `, with ${shared.join(" and ")}` : ""}.`,
    ),
    ...describeFlaws(analysis.name, analysis.flaws).map(warning),
  ];
}

export function describeFlaws(name: string, flaws: DumpFlaws): string[] {
  const { isCutShort, damagedBytes, danglingReferences, objectsWithoutClass, hasLaterDump } = flaws;
  return [
    isCutShort &&
      `${name} is cut short (truncated). This covers the objects that are whole; where roots are missing, too little is reachable.`,
    damagedBytes > 0 && `${formatBytes(damagedBytes)} of ${name} is damaged, and was skipped.`,
    danglingReferences > 0 &&
      `${counted(danglingReferences, "reference points", "references point")} at nothing in ${name}.`,
    objectsWithoutClass > 0 &&
      `${counted(objectsWithoutClass, "object lacks", "objects lack")} a class record, so what they hold is unknown.`,
    hasLaterDump && `${name} holds more than one dump. Only the first was read.`,
  ].filter((text) => text !== false);
}

function leakBlocks({ leaks, leakCount }: DumpAnalysis, top: number): Block[] {
  if (leakCount === 0) {
    return [
      heading("Leak suspects"),
      paragraph("None: no destroyed component or watched object is held, and no one object dominates."),
    ];
  }
  const describe = ({ className, retainedBytes, reasons, watchKey, path, shorterPath }: Leak): Block[] => [
    subheading(
      `${className} retains ${formatBytes(retainedBytes)}: ${reasons.map((reason) => REASONS[reason]).join("; ")}` +
        (watchKey === undefined ? "" : ` (key ${watchKey})`),
    ),
    listing(path),
    ...(shorterPath ? [paragraph("It is also held by:"), listing(shorterPath)] : []),
  ];
  return [
    heading(`Leak suspects (${leakCount > top ? `${Math.min(top, leaks.length)} of ` : ""}${leakCount})`),
    ...leaks.slice(0, top).flatMap(describe),
  ];
}

function objectBlocks(objects: readonly HeldObject[], { reachableBytes }: DumpAnalysis): Block[] {
  if (objects.length === 0) return [paragraph("None is strongly reachable.")];
  return objects.flatMap(({ className, retainedBytes, path, values }) => [
    subheading(`${className} retains ${formatBytes(retainedBytes)} (${formatShare(retainedBytes / reachableBytes)})`),
    listing(values ? [...path, `  ${values}`] : path),
  ]);
}

type Format = (value: number) => string;

const classColumns = (count: Format, bytes: Format): Column<ClassTotals>[] => [
  { title: "instances", cell: (row) => count(row.instances), isNumeric: true },
  { title: "shallow", cell: (row) => bytes(row.shallowBytes), isNumeric: true },
  { title: "retained", cell: (row) => bytes(row.retainedBytes), isNumeric: true },
  { title: "class", cell: (row) => row.name },
];

function differenceBlocks({ difference }: DumpAnalysis, top: number): Block[] {
  if (difference === undefined) return [];
  const { earlier, flaws, chargedBytes, classes } = difference;
  const signed =
    (format: Format): Format =>
    (value) =>
      (value > 0 ? "+" : "") + format(value);
  const largest = new Set(
    classes.toSorted((a, b) => Math.abs(b.shallowBytes) - Math.abs(a.shallowBytes)).slice(0, top),
  );
  return [
    heading(`Since ${earlier}`),
    ...describeFlaws(earlier, flaws).map(warning),
    paragraph(
      `${signed(formatBytes)(chargedBytes)} reachable; ${counted(classes.length, "class", "classes")} changed.`,
    ),
    ...(classes.length > 0
      ? [
          tableBlock(
            classColumns(signed(formatCount), signed(formatBytes)),
            classes.filter((row) => largest.has(row)),
          ),
        ]
      : []),
  ];
}

function wasteBlocks({ duplicateStrings, duplicateBitmaps, sparseCollections }: DumpAnalysis, top: number): Block[] {
  const section = <Row extends { wastedBytes: number; path: string[] }>(
    title: string,
    waste: { wastedBytes: number; largest: Row[] },
    columns: Column<Row>[],
  ): Block[] => {
    if (waste.wastedBytes === 0) return [];
    const wasted: Column<Row> = { title: "wasted", cell: (row) => formatBytes(row.wastedBytes), isNumeric: true };
    const holder: Column<Row> = { title: "one is held by", cell: ({ path }) => path.at(-2) ?? "" };
    return [
      heading(`${title} waste ${formatBytes(waste.wastedBytes)}`),
      tableBlock([wasted, ...columns, holder], waste.largest.slice(0, top)),
    ];
  };
  const copies: Column<{ copies: number }> = {
    title: "copies",
    cell: (row) => formatCount(row.copies),
    isNumeric: true,
  };
  const showsText = duplicateStrings.largest.some(({ values }) => values !== undefined);
  const { withoutPixels } = duplicateBitmaps;
  return [
    ...section(
      "Duplicate strings",
      duplicateStrings,
      showsText ? [copies, { title: "text", cell: (row) => row.values ?? "" }] : [copies],
    ),
    ...section("Duplicate bitmaps", duplicateBitmaps, [
      copies,
      { title: "size", cell: (row) => `${row.width}x${row.height}` },
    ]),
    ...(withoutPixels > 0
      ? [
          heading("Bitmaps"),
          paragraph(
            `The pixels of ${counted(withoutPixels, "bitmap")} are not in the dump, so they are neither counted nor compared.`,
          ),
        ]
      : []),
    ...section("Half-empty collections", sparseCollections, [
      { title: "count", cell: (row) => formatCount(row.count), isNumeric: true },
      { title: "class", cell: (row) => row.className },
    ]),
  ];
}

function deviceBlocks({ devices, chargedBytes, runtime }: DumpAnalysis): Block[] {
  const tight = devices.filter(({ fits }) => !fits);
  const where = devices.length === 1 ? devices[0].name : `all ${devices.length} devices`;
  const verdict =
    tight.length === 0
      ? `fits on ${where}`
      : devices.length === 1
        ? `does not fit on ${where}`
        : `fits on ${devices.length - tight.length} of ${devices.length} devices`;
  const columns: Column<DeviceFit>[] = [
    { title: "limit", cell: (row) => formatBytes(row.growthLimitBytes), isNumeric: true },
    { title: "largeHeap", cell: (row) => formatBytes(row.heapSizeBytes), isNumeric: true },
    { title: "fits", cell: (row) => (row.fitsWithLargeHeap ? "only with largeHeap" : "no") },
    { title: "device", cell: (row) => row.name },
  ];
  const caveat = runtime === "jvm" ? " These are a JVM's sizes; Android's are somewhat smaller." : "";
  return [
    heading("Devices"),
    paragraph(
      `${formatBytes(chargedBytes)} counts against the limit. With nothing to spare for more work, it ${verdict}.${caveat}`,
    ),
    ...(tight.length > 0 ? [tableBlock(columns, tight)] : []),
  ];
}
