// The live page as it is served: its frame, which script.ts fills.
import type { HeapDumpFormat } from "../../analysis/dump/write-dump.ts";
import { html, page } from "../../report/page.ts";

/** Beside the page. */
export const DUMP_PATHS: Readonly<Record<HeapDumpFormat, string>> = {
  android: "heap.hprof",
  standard: "heap-standard.hprof",
  heapsnapshot: "heap.heapsnapshot",
};

const STYLE = `
h1 { margin-bottom: 8px; }
.toolbar { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
#status { margin-right: auto; color: var(--faint); font-variant-numeric: tabular-nums; }
#status::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 8px; border-radius: 50%;
  background: var(--good); }
.ended #status::before { background: var(--faint); }
.toolbar button, .toolbar select, #filter { font: inherit; font-size: 14px; height: 32px; padding: 0 12px; color: inherit;
  background: var(--panel); border: 1px solid var(--rule); border-radius: 6px; }
.toolbar button:enabled:hover { border-color: var(--series-0); }
:disabled { opacity: .5; cursor: default; }
.tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: 12px; margin-top: 16px; }
@media (width < 900px) { .tiles { grid-template-columns: repeat(2, 1fr); } }
.tile { background: var(--panel); border-radius: 8px; padding: 10px 14px; font-size: 13px; color: var(--faint); }
.tile b { display: block; font-size: 22px; color: var(--ink); font-variant-numeric: tabular-nums; }
.meter { display: block; height: 6px; margin: 6px 0; border-radius: 3px; background: var(--rule); overflow: hidden; }
.meter i { display: block; height: 100%; min-width: 2px; background: var(--tone, var(--series-0)); }
.rows { font-size: 14px; font-variant-numeric: tabular-nums; }
.row { display: grid; grid-template-columns: minmax(0, 5fr) minmax(40px, 3fr) 6em 11em; gap: 12px; width: 100%;
  box-sizing: border-box; align-items: center; padding: 4px 10px; border-bottom: 1px solid var(--rule); }
.row > :nth-child(n + 3) { text-align: right; white-space: nowrap; }
.row.head { color: var(--faint); font-weight: 700; }
button.row:hover, button.row[aria-expanded=true] { background: var(--panel); }
button.row > :first-child::before { content: "▸"; display: inline-block; width: 1.1em; color: var(--faint); }
button.row[aria-expanded=true] > :first-child::before { content: "▾"; }
.inside { padding: 4px 10px 8px 26px; border-bottom: 1px solid var(--rule); }
.inside .path { margin: 4px 0; }
.inside p { margin: 4px 0; }
.inside button { display: block; padding: 1px 0; }
@media (width < 640px) { .row { grid-template-columns: minmax(0, 1fr) auto auto; } .row > :nth-child(2) { display: none; } }
`;

export function livePage(subject: string, code: string): string {
  const body = html`<div class="toolbar">
<span id="status" role="status">Connecting&hellip;</span>
<button id="collect">Collect garbage</button>
<button id="dump">Dump the heap</button>
<select id="format" aria-label="The format of the dump">
<option value="${DUMP_PATHS.android}">for Android Studio</option>
<option value="${DUMP_PATHS.standard}">for MAT or VisualVM</option>
<option value="${DUMP_PATHS.heapsnapshot}">for Chrome DevTools</option>
</select>
</div>
<div id="tiles" class="tiles"></div>
<div id="heap"></div>
<h2>Collections</h2>
<div id="collections"></div>
<h2>Classes by size</h2>
<input id="filter" type="search" placeholder="Filter by name" aria-label="Filter classes by name">
<div id="classes" class="rows"></div>
<h2>Threads</h2>
<div id="threads" class="rows"></div>
<h2>Isolates</h2>
<div id="isolates" class="rows"></div>`;
  return page({ title: `${subject}, live`, body, style: STYLE, script: { code, data: null, isLive: true } });
}
