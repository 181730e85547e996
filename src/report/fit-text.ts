// The answer of `fit` in words and columns, for a terminal and for the page.

import type { DeviceFit, FitMeasured } from "../analysis/fit/fit.ts";
import type { CodeLocation } from "../analysis/fit/locator.ts";
import type { LiveClass, LiveSite } from "../analysis/fit/site-sampler.ts";
import { RUNTIME_TITLES } from "../android/device.ts";
import { formatSize } from "../android/sizes.ts";
import type { Column } from "./columns.ts";
import { oneLine, textTable } from "./text-table.ts";
import { formatBytes, formatCount, formatShare } from "./units.ts";

const LISTED_ROWS = 6;
const LISTED_CLASSES = 3;
const MIN_LISTED_SHARE = 0.005;

function locationText({ method, file, line, calledFrom }: CodeLocation): string {
  const place = file === null ? method : `${method}(${file}${line === null ? "" : `:${line}`})`;
  return oneLine(calledFrom ? `${place} from ${locationText(calledFrom)}` : place);
}

const atText = (site: CodeLocation | undefined): string => (site ? ` at ${locationText(site)}` : "");

/** One sentence. */
export function verdictOf(result: FitMeasured): string {
  const { devices, minHeapBytes } = result;
  const judged = devices.filter(({ failure }) => failure === undefined);
  if (minHeapBytes === null && !devices.some((device) => device.fitsWithLargeHeap)) {
    return "Does not fit: it needs more than 1024m, which is above every phone's limit.";
  }
  if (devices.length === 1) return deviceVerdict(devices[0], result);
  const highest = (rows: DeviceFit[], limit: "growthLimitBytes" | "heapSizeBytes"): string =>
    formatSize(Math.max(...rows.map((row) => row[limit])));
  const rescued = judged.filter((device) => !device.fits && device.fitsWithLargeHeap);
  const lost = judged.filter((device) => !device.fits && !device.fitsWithLargeHeap);
  if (lost.length === judged.length) return "Does not fit on any device, even with largeHeap.";
  const fitting = judged.filter((device) => device.fits).map((device) => device.growthLimitBytes);
  const rest =
    rescued.length > 0
      ? `Needs largeHeap where the limit is ${highest([...rescued, ...lost], "growthLimitBytes")} or less`
      : `Fits without largeHeap where the limit is ${formatSize(Math.min(...fitting))} or more`;
  if (lost.length > 0)
    return `${rest}; does not fit where even largeHeap gives ${highest(lost, "heapSizeBytes")} or less.`;
  if (rescued.length > 0) return `${rest}.`;
  return `Fits on every device${judged.length < devices.length ? " that it runs on" : ""}, without largeHeap.`;
}

function deviceVerdict(device: DeviceFit, { largeHeap, outcome }: FitMeasured): string {
  const name = oneLine(device.name === "custom" ? "this heap" : device.name);
  const [limit, largeLimit] = [device.growthLimitBytes, device.heapSizeBytes].map(formatSize);
  if (device.failure !== undefined) return `Fails on ${name}, and not for want of memory: ${oneLine(device.failure)}`;
  if (outcome === "fits" && device.fits) return `Fits on ${name} (${limit}), without largeHeap.`;
  if (outcome === "fits") return `Fits on ${name} only because it has largeHeap (${largeLimit}, not ${limit}).`;
  if (device.fitsWithLargeHeap) return `Does not fit on ${name} (${limit}): it needs largeHeap (${largeLimit}).`;
  if (limit === largeLimit || largeHeap) return `Does not fit on ${name} (${largeLimit}).`;
  return `Does not fit on ${name} (${limit}), even with largeHeap (${largeLimit}).`;
}

export function factsOf(result: FitMeasured): [label: string, text: string][] {
  const { minHeapBytes, limitBytes, baselineBytes, peakNativeBytes, peakRequest, failedRequest, scale } = result;
  const where = `${oneLine(result.device)} (${formatSize(limitBytes)}${result.largeHeap ? " with largeHeap" : ""})`;
  const facts: [string, string][] = [];
  if (scale) {
    const largest = `${inputText(result.largestInput, result)} on ${where}`;
    facts.push(["Largest input", `${largest}; the figures here are for ${formatCount(result.inputSize!)}`]);
  }
  if (minHeapBytes !== null) {
    const rules = `${RUNTIME_TITLES[result.runtime]}, API ${result.apiLevel}`;
    const spareBytes = limitBytes - minHeapBytes;
    facts.push(["Smallest heap", `${formatBytes(minHeapBytes)} (-Xmx${formatSize(minHeapBytes)}; ${rules})`]);
    facts.push([
      "Headroom",
      `${spareBytes < 0 ? `${formatBytes(-spareBytes)} short` : formatBytes(spareBytes)} on ${where}`,
    ]);
  }
  facts.push([
    "Live at peak",
    `${formatBytes(result.peakLiveBytes)}, of ${formatBytes(result.allocatedBytes)} allocated`,
  ]);
  const noBaseline = "none: the rest of the app is taken to hold nothing (--baseline SIZE)";
  facts.push([
    "Baseline",
    baselineBytes > 0 ? `${formatBytes(baselineBytes)}, held by the rest of the app` : noBaseline,
  ]);
  if (peakNativeBytes > 0) {
    facts.push([
      "Native memory",
      `${formatBytes(peakNativeBytes)} at most, outside the heap: largeHeap does not govern it`,
    ]);
  }
  facts.push([
    "Peak request",
    `${formatBytes(peakRequest.bytes)} for ${oneLine(peakRequest.className)}${atText(peakRequest.site)}`,
  ]);
  if (failedRequest) {
    const { requestedBytes, site, message } = failedRequest;
    const survived = result.outcome === "fits" ? ", which the program survives" : "";
    facts.push(["Failed request", `${formatCount(requestedBytes)} bytes${atText(site)}${survived}`]);
    facts.push(["", `java.lang.OutOfMemoryError${message === undefined ? "" : `: ${message}`}`]);
  }
  if (result.isAdaptive)
    facts.push(["Method", "it acts on its limit or catches OutOfMemoryError, so it was run at each limit"]);
  return facts;
}

function inputText(size: number | null | undefined, { scale }: FitMeasured): string {
  if (size === null || size === undefined) return "none";
  return `${formatCount(size)}${size === scale?.high ? "+" : ""}`;
}

export function deviceColumns(result: FitMeasured): Column<DeviceFit>[] {
  const answer = (fits: boolean, { failure }: DeviceFit): string =>
    fits ? "yes" : failure === undefined ? "NO" : "fails";
  const pair = (
    limit: string,
    bytes: (row: DeviceFit) => number,
    fits: (row: DeviceFit) => boolean,
    size: (row: DeviceFit) => number | null | undefined,
  ): Column<DeviceFit>[] => [
    { title: limit, cell: (row) => formatSize(bytes(row)), isNumeric: true },
    result.scale
      ? { title: "Largest input", cell: (row) => inputText(size(row), result), isNumeric: true }
      : { title: "Fits", cell: (row) => answer(fits(row), row), isGood: fits },
  ];
  const headroom: Column<DeviceFit> = {
    title: "Headroom",
    cell: ({ headroomBytes, fits }) => (fits && headroomBytes !== null ? formatBytes(Math.max(0, headroomBytes)) : ""),
    isNumeric: true,
  };
  return [
    { title: "Device", cell: (row) => row.name },
    ...pair(
      "Limit",
      (row) => row.growthLimitBytes,
      (row) => row.fits,
      (row) => row.largestInput,
    ),
    ...(result.scale ? [] : [headroom]),
    ...pair(
      "largeHeap",
      (row) => row.heapSizeBytes,
      (row) => row.fitsWithLargeHeap,
      (row) => row.largestInputWithLargeHeap,
    ),
    { title: "", cell: (row) => row.failure ?? "" },
  ];
}

function amountColumns({ peakLiveBytes }: FitMeasured): Column<LiveClass | LiveSite>[] {
  return [
    { title: "Size", cell: ({ bytes }) => formatBytes(bytes), isNumeric: true },
    { title: "Share", cell: ({ bytes }) => formatShare(Math.min(1, bytes / peakLiveBytes)), isNumeric: true },
    { title: "Objects", cell: ({ objects }) => formatCount(objects), isNumeric: true },
  ];
}

export const classColumns = (result: FitMeasured): Column<LiveClass>[] => [
  ...amountColumns(result),
  { title: "Class", cell: ({ name }) => name },
];

export function siteColumns(result: FitMeasured): Column<LiveSite>[] {
  const simpleNames = ({ classes }: LiveSite): string[] =>
    classes.slice(0, LISTED_CLASSES).map((name) => name.replace(/.*\./, ""));
  return [
    ...amountColumns(result),
    { title: "Allocated at", cell: (site) => `${locationText(site)}: ${simpleNames(site).join(", ")}` },
  ];
}

export const CENSUS_TITLE = "Live at the peak, estimated from sampled allocations";

export function fitText(result: FitMeasured): string {
  const listed = <Row extends { bytes: number }>(rows: Row[]): Row[] =>
    rows.filter(({ bytes }) => bytes >= MIN_LISTED_SHARE * result.peakLiveBytes).slice(0, LISTED_ROWS);
  return [
    `${verdictOf(result)}\n`,
    factsOf(result)
      .map(([label, text]) => `  ${label.padEnd(16)}${text}\n`)
      .join(""),
    textTable(deviceColumns(result), result.devices),
    `${CENSUS_TITLE}\n${textTable(classColumns(result), listed(result.classes))}`,
    textTable(siteColumns(result), listed(result.sites)),
  ].join("\n");
}
