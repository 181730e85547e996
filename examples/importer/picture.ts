// Remakes the README's picture from a real `fit` of the importer, with the words and the chart of its report.
//   node scripts/run.js examples/importer/picture.ts

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { group } from "d3-array";
import { writeAtomically } from "../../scripts/support/files.ts";
import { DIST } from "../../scripts/support/product.ts";
import type { DeviceFit, FitMeasured } from "../../src/analysis/fit/fit.ts";
import { formatSize } from "../../src/android/sizes.ts";
import { fit } from "../../src/api/fit.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { WORKING_DIRECTORY } from "../../src/natives/io/files/name-tree.ts";
import { colourOf, linePlot } from "../../src/report/charts.ts";
import { fitChart } from "../../src/report/fit-page.ts";
import { factsOf, verdictOf } from "../../src/report/fit-text.ts";
import { type Html, html } from "../../src/report/page.ts";
import { COLOURS } from "../../src/report/style.ts";
import { counted } from "../../src/report/units.ts";
import { APK, EXPORT, IMPORTER, prepareImporter } from "./prepare.ts";

const PICTURE = "docs/fit.svg";
const METHOD = `${IMPORTER}.importWhole`;
const [WIDTH, HEIGHT, MARGIN, TILE_GAP] = [900, 560, 28, 8];
const INNER_WIDTH = WIDTH - 2 * MARGIN;
const SHOWN_FACTS = ["Smallest heap", "Headroom", "Live at peak"];

const STYLE = `${COLOURS}
svg { font: 14px system-ui, sans-serif; } text { fill: var(--ink); } .faint, .plot text { fill: var(--faint); }
.plot, .small { font-size: 12px; } .bold { font-weight: 600; }`;

function heading(result: FitMeasured): Html {
  const facts = factsOf(result).filter(([label]) => SHOWN_FACTS.includes(label));
  return html`<text y="44" font-size="20" class="bold">Does Importer.importWhole fit?</text>
<rect y="60" width="${INNER_WIDTH}" height="40" rx="6" fill="var(--panel)"/><rect y="60" width="4" height="40" fill="${colourOf(0)}"/>
<text x="16" y="85" font-size="13" class="bold">${verdictOf(result)}</text>
${facts.map(([label, text], row) => html`<text y="${128 + 22 * row}" class="faint">${label}</text><text x="124" y="${128 + 22 * row}">${text}</text>`)}`;
}

function chart(result: FitMeasured): Html {
  const plot = { ...fitChart(result), height: 200 };
  const lefts = plot.series.map((_, index) => (index === 0 ? 180 : 270 + 110 * index));
  const keys = plot.series.map(
    ({ name }, index) =>
      html`<rect x="${lefts[index]}" y="198" width="10" height="10" rx="2" fill="${colourOf(index)}"/><text x="${lefts[index] + 15}" y="207" class="small faint">${name}</text>`,
  );
  return html`<text y="208" class="bold">${plot.title}</text>${keys}
<svg x="56" y="228" width="${INNER_WIDTH - 80}" overflow="visible">${linePlot(plot)}</svg>`;
}

/** The table of devices, as a tile for each answer. */
function devices(result: FitMeasured): Html[] {
  const colours = { "Does not fit": "var(--bad)", "Needs largeHeap": colourOf(4), Fits: "var(--good)" };
  const answerOf = ({ fits, fitsWithLargeHeap }: DeviceFit): keyof typeof colours =>
    fits ? "Fits" : fitsWithLargeHeap ? "Needs largeHeap" : "Does not fit";
  const groups = [...group(result.devices, answerOf)];
  const width = (INNER_WIDTH - TILE_GAP * (groups.length - 1)) / groups.length;
  return groups.map(([answer, rows], index) => {
    const limits = [rows[0], rows.at(-1)!].map(({ growthLimitBytes }) => formatSize(growthLimitBytes));
    return html`<g transform="translate(${index * (width + TILE_GAP)} 482)"><rect width="${width}" height="54" rx="6" fill="${colours[answer]}" opacity=".18"/>
<text x="14" y="23" class="bold">${answer}</text><text x="14" y="42" class="small">${counted(rows.length, "device")}, with limits of ${limits.join(" to ")}</text></g>`;
  });
}

await prepareImporter();
const result = await fit({
  inputs: [readInput(APK)],
  method: METHOD,
  args: [EXPORT],
  files: new Map([[`${WORKING_DIRECTORY}/${EXPORT}`, new Uint8Array(readFileSync(EXPORT))]]),
  host: nodeHost(),
  library: new Directory(join(DIST, "library")),
});
if (result.outcome === "failed") throw new Error(result.reason);
const picture = html`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}">
<title>${verdictOf(result)}</title><style>${STYLE}</style>
<rect x=".5" y=".5" width="${WIDTH - 1}" height="${HEIGHT - 1}" rx="10" fill="var(--paper)" stroke="var(--rule)"/>
<g transform="translate(${MARGIN})">${heading(result)}${chart(result)}${devices(result)}</g>
</svg>
`;
writeAtomically(PICTURE, picture.markup);
console.log(`${PICTURE}: ${verdictOf(result)}`);
