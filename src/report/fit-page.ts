import type { FitMeasured } from "../analysis/fit/fit.ts";
import { formatSize } from "../android/sizes.ts";
import { barChart, lineChart, type Series } from "./charts.ts";
import { CENSUS_TITLE, classColumns, deviceColumns, factsOf, siteColumns, verdictOf } from "./fit-text.ts";
import { html, page, table } from "./page.ts";
import { formatBytes } from "./units.ts";

const CHARTED_CLASSES = 8;

/** The limits that the curve comes nearest to: two below its peak and two above. */
function limitLines({ devices, peakLiveBytes, baselineBytes, allocatedBytes }: FitMeasured): Series[] {
  const limits = [...new Set(devices.flatMap((row) => [row.growthLimitBytes, row.heapSizeBytes]))].sort(
    (a, b) => a - b,
  );
  const below = limits.filter((limit) => limit < peakLiveBytes + baselineBytes);
  return [...below.slice(-2), ...limits.slice(below.length, below.length + 2)].map((limit) => ({
    name: `limit ${formatSize(limit)}`,
    points: [
      [0, limit],
      [allocatedBytes, limit],
    ],
    style: "dashed",
  }));
}

export function fitPage(subject: string, result: FitMeasured): string {
  const bytesAxis = { format: formatBytes, isBytes: true };
  const heapChart = lineChart({
    title: "The heap over time. Away from the peak it may include garbage that had not yet been collected.",
    series: [
      { name: "in use after a collection", points: [[0, result.baselineBytes], ...result.timeline] },
      ...limitLines(result),
    ],
    x: { ...bytesAxis, label: "Allocated so far" },
    y: bytesAxis,
  });
  const bars = result.classes.slice(0, CHARTED_CLASSES).map(({ name, bytes }) => ({ name, value: bytes }));
  const body = html`<p class="panel"><strong>${verdictOf(result)}</strong></p>
${result.warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
<table>${factsOf(result).map(([label, text]) => html`<tr><th style="white-space:nowrap">${label}</th><td>${text}</td></tr>`)}</table>
${heapChart}
<h2>Devices</h2>
${table(deviceColumns(result), result.devices)}
<h2>${CENSUS_TITLE}</h2>
${barChart({ title: "The largest classes", bars, format: formatBytes })}
<h3>By allocation site</h3>
${table(siteColumns(result), result.sites)}
<h3>By class</h3>
${table(classColumns(result), result.classes)}
<p class="faint">Computed by Android's rules, not measured on a phone.</p>`;
  return page({ title: `Does ${subject} fit?`, body });
}
