// The playground's markup, which the build writes out once.

import { builtInDevices } from "../android/catalog.ts";
import { DEFAULT_DEVICE, type Device } from "../android/device.ts";
import { formatSize } from "../android/sizes.ts";
import { COLLECTORS } from "../heap/collectors/index.ts";
import { PAGE_BYTES } from "../heap/layout.ts";
import { dataElement, type Html, html } from "../report/page.ts";
import { formatBytes } from "../report/units.ts";
import type { Example, Settings } from "./protocol.ts";

/** The page can reach its own host and no other. Inline code is for the reports, whose frame inherits this. */
const POLICY = "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; img-src data:; form-action 'none'";

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h4v4H0zM0 5h4v4H0z" fill="#0072b2"/><path d="M5 0h4v4H5z" fill="#009e73"/><path d="M5 7h4v2H5z" fill="#e69f00"/></svg>',
)}`;

type Choice = readonly [value: string, label: string];

const select = (id: keyof Settings, label: string, choices: readonly Choice[]): Html =>
  html`<label for="${id}">${label}</label><select id="${id}">${choices.map(([value, text]) => html`<option value="${value}">${text}</option>`)}</select>`;

const checkbox = (id: keyof Settings, label: string): Html =>
  html`<label class="wide"><input type="checkbox" id="${id}"> ${label}</label>`;

const field = (id: keyof Settings, label: string, placeholder: string): Html =>
  html`<label>${label}<input type="text" id="${id}" placeholder="${placeholder}" spellcheck="false" autocapitalize="off" autocomplete="off"></label>`;

const limitsOf = ({ heap }: Device): string =>
  [...new Set([heap.growthLimitBytes, heap.heapSizeBytes])].map(formatSize).join(" / ");

const settings = (): Html => html`<h2>Phone</h2>
<div class="fields">
${select("device", "Device", [
  ["", `${limitsOf(DEFAULT_DEVICE)}: the default`],
  ...builtInDevices().map((device): Choice => [device.name, `${limitsOf(device)}: ${device.name}`]),
])}
${select("largeHeap", "largeHeap", [
  ["", "As the manifest says"],
  ["on", "On"],
  ["off", "Off"],
])}
${select("runtime", "Runtime", [
  ["", "The device's"],
  ["art", "ART"],
  ["dalvik", "Dalvik"],
])}
${select("collector", "Collector", [["", "The runtime's"], ...COLLECTORS.map(({ name }): Choice => [name, name])])}
${checkbox("idleCollection", "Collect between frames")}
${checkbox("cycleCollection", "Collect cycles, with refcount")}
</div>`;

const programs = (examples: readonly Example[]): Html => html`<h2>Your own</h2>
<label class="drop"><input type="file" id="picker" multiple><b>Drop or choose files</b>
<span>An APK, dex or jar; a heap dump; a log</span></label>
<h2>Examples</h2>
<div id="examples">${examples.map(({ name, title, summary }) => html`<button id="example-${name}"><b>${title}</b><span>${summary}</span></button>`)}</div>`;

const results = (): Html => html`<div class="start">
${field("mainClass", "Main class", "found for you")}
${field("method", "Method", "com.example.Class.name")}
${field("args", "Arguments", "none")}
</div>
<div class="toolbar">
<button id="run" class="primary" title="Run the program and watch its heap (Ctrl+Enter)">Run</button>
<button id="stop" title="Stop (Escape)">Stop</button>
<button id="fit" title="Find the smallest heap, and the phones that have it">Fit</button>
<button id="call" title="Call the method and show what it returns">Call</button>
<button id="inspect" title="Say what holds the memory when the program runs out or ends">Inspect</button>
<p id="status" class="verdict" role="status">This page must be served over HTTP, with JavaScript on. Run: dexheap playground</p>
</div>
<div id="results">
<section id="frames" class="card" aria-label="Frames" hidden></section>
<section id="heap" class="card" aria-label="Heap" hidden>
<dl id="figures"></dl>
<div class="heading"><h3>Heap map</h3><span class="faint">Each square is a page of ${formatBytes(PAGE_BYTES)}. Its pale part holds no object.</span></div>
<canvas id="map" role="img" aria-label="The heap's pages" aria-describedby="spaces"></canvas>
<div id="spaces" class="legend"></div>
<div class="player"><button id="replay">Replay</button><input type="range" id="moment" min="0" aria-label="Moment"><span id="caption"></span></div>
</section>
<section id="heap-chart" class="card" aria-label="Heap chart" hidden></section>
<section id="printed" class="card" hidden>
<div class="heading"><h3>Output</h3><span id="output-cut" class="faint" hidden>Only the end is shown.</span><button id="save-output">Save</button></div>
<pre id="output" tabindex="0"></pre>
</section>
<section id="report" class="card" hidden>
<div class="heading"><h3>Report</h3><button id="save-report">Save</button></div>
<iframe id="report-page" title="Report" sandbox="allow-scripts"></iframe>
</section>
</div>
<details id="source-box" class="card" hidden><summary>Java source</summary><pre id="source"></pre></details>`;

export const indexPage = (examples: readonly (Example & { source: string })[]): string =>
  html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dexheap playground</title>
<link rel="icon" href="${ICON}">
<link rel="stylesheet" href="playground/style.css">
<script src="playground/page.js" defer></script>
</head>
<body>
<header><img src="${ICON}" alt=""><h1>dexheap <span>playground</span></h1>
<p>Android bytecode inside a phone's heap limit. It all runs in this tab.</p><button id="theme">Dark theme</button></header>
<nav aria-label="Program">${programs(examples)}</nav>
<aside aria-label="Settings">${settings()}</aside>
<main>
<h2 id="title"></h2>
<p id="guide"></p>
<div id="variations" role="group" aria-label="Ways to run this example"></div>
${results()}
</main>
${dataElement(examples)}
</body>
</html>
`.markup;
