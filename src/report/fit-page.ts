import type { FitMeasured } from "../analysis/fit/fit.ts";
import { formatSize } from "../android/sizes.ts";
import { BYTES_AXIS, barChart, type LineChart, limitSeries, lineChart, type Series } from "./charts.ts";
import { CENSUS_TITLE, classColumns, deviceColumns, factsOf, siteColumns, verdictOf } from "./fit-text.ts";
import { factList, html, page, table } from "./page.ts";
import { formatBytes } from "./units.ts";

const CHARTED_CLASSES = 8;
/** Below this, an estimate from samples is mostly noise. */
const MIN_LISTED_SHARE = 0.001;

/** The limits that the curve comes nearest to: two below its peak and two above. */
function limitLines({ devices, peakLiveBytes, baselineBytes, allocatedBytes }: FitMeasured): Series[] {
  const limits = [...new Set(devices.flatMap((row) => [row.growthLimitBytes, row.heapSizeBytes]))].sort(
    (a, b) => a - b,
  );
  const below = limits.filter((limit) => limit < peakLiveBytes + baselineBytes);
  return [...below.slice(-2), ...limits.slice(below.length, below.length + 2)].map((limit) =>
    limitSeries(`limit ${formatSize(limit)}`, limit, allocatedBytes),
  );
}

export const fitChart = (result: FitMeasured): LineChart => ({
  title: "The heap over time",
  series: [
    { name: "in use after a collection", points: [[0, result.baselineBytes], ...result.timeline], style: "area" },
    ...limitLines(result),
  ],
  x: { ...BYTES_AXIS, label: "Allocated so far" },
  y: BYTES_AXIS,
});

export function fitPage(subject: string, result: FitMeasured): string {
  const isListed = ({ bytes }: { bytes: number }): boolean => bytes >= MIN_LISTED_SHARE * result.peakLiveBytes;
  const [classes, sites] = [result.classes.filter(isListed), result.sites.filter(isListed)];
  const bars = classes.slice(0, CHARTED_CLASSES).map(({ name, bytes }) => ({ name, value: bytes }));
  const body = html`<p class="verdict">${verdictOf(result)}</p>
${result.warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
${factList(factsOf(result))}
${lineChart(fitChart(result))}
<p class="faint">Away from the peak, the curve may include garbage that had not yet been collected.</p>
<h2>Devices</h2>
${table(deviceColumns(result), result.devices)}
<h2>${CENSUS_TITLE}</h2>
${barChart({ title: "The largest classes", bars, format: formatBytes })}
<h3>By allocation site</h3>
${table(siteColumns(result), sites)}
<h3>By class</h3>
${table(classColumns(result), classes)}
<p class="faint">Computed by Android's rules, not measured on a phone.</p>`;
  return page({ title: `Does ${subject} fit?`, body });
}
