/** The series colours are Okabe and Ito's, which stay apart under colour blindness. */
export const COLOURS = `
:root { color-scheme: light dark; --ink: light-dark(#1b1f24, #e6e9ed); --faint: light-dark(#59626e, #9aa4b1);
  --rule: light-dark(#dde1e6, #333a44); --panel: light-dark(#f3f5f8, #1e232a); --paper: light-dark(#fff, #14171b);
  --good: light-dark(#00734f, #4cc9a0); --bad: light-dark(#b93c0b, #ff9260);
  --series-0: light-dark(#0072b2, #3d9be0); --series-1: light-dark(#d55e00, #ef7a2b); --series-2: #009e73;
  --series-3: #cc79a7; --series-4: #e69f00; --series-5: light-dark(#56b4e9, #a5d8f6); }
`;

/** What reports and the playground share. */
export const SHARED_STYLE = `${COLOURS}body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--series-0); outline-offset: 2px; }
pre, code, .path { font: 13px/1.6 ui-monospace, monospace; white-space: pre-wrap; }
.path, .panel, .warning { background: var(--panel); padding: 8px 12px; border-radius: 6px; margin: 8px 0; }
.warning { border-left: 4px solid var(--series-4); }
.verdict { background: var(--panel); padding: 10px 14px; border-radius: 6px; font-weight: 600;
  border-left: 4px solid var(--tone, var(--series-0)); }
.good { --tone: var(--good); } .bad { --tone: var(--bad); }
.faint { color: var(--faint); }
figure { margin: 20px 0; container-type: inline-size; }
figcaption { font-weight: 600; font-size: 14px; }
svg { font-size: 12px; } svg text { fill: var(--faint); }
svg:not(.plot, .plot *) { width: 100%; }
.plot { display: block; width: calc(100% - 88px); margin: 16px 24px 44px 64px; overflow: visible; }
@container (width < 560px) { .plot .ticks :nth-child(even) { display: none; } }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.2em; font-size: 13px; color: var(--faint); }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .4em; border-radius: 2px; }
.legend .dots { border-radius: 50%; }
.legend .dashed { width: 16px; height: 2px; vertical-align: middle;
  mask: linear-gradient(90deg, #000 40%, transparent 0 60%, #000 0); }
`;

export const PAGE_STYLE = `
body { max-width: 1040px; margin: 0 auto; padding: 16px clamp(12px, 3vw, 24px) 64px; }
h1 { font-size: 1.5em; } h2 { font-size: 1.2em; margin-top: 2em; } h3 { font-size: 1em; margin-bottom: .3em; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
thead th { position: sticky; top: 0; background: var(--panel); color: var(--faint); white-space: nowrap; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; width: 1%; }
.word { white-space: nowrap; } .prose { min-width: 16em; }
td.good, td.bad { color: var(--tone); font-weight: 600; }
.scroll { max-height: 600px; overflow: auto; border: 1px solid var(--rule); border-radius: 6px; }
tr:last-child td { border-bottom: 0; }
pre.path { text-indent: 2ch hanging each-line; }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: 4px 20px; margin: 16px 0; }
.facts dt { color: var(--faint); } .facts dd { margin: 0; }
@media (width < 560px) { .facts { display: block; } .facts dd { margin-bottom: 8px; } }
.bars { display: grid; grid-template-columns: fit-content(45%) 1fr max-content; gap: 4px 12px; align-items: center;
  font-size: 14px; margin-top: 8px; font-variant-numeric: tabular-nums; }
.bars i { display: block; height: 14px; min-width: 1px; border-radius: 2px; background: var(--series-0); }
.bars :nth-child(3n) { text-align: right; }
input[type=search] { font: inherit; width: 100%; box-sizing: border-box; padding: 6px 10px; margin: 8px 0;
  color: inherit; background: none; border: 1px solid var(--faint); border-radius: 6px; }
button { font: inherit; color: inherit; background: none; border: 0; padding: 0; cursor: pointer; text-align: left; }
.link { text-decoration: underline; }
.treemap { position: relative; height: 460px; }
.treemap button { position: absolute; overflow: hidden; box-sizing: border-box; padding: 1px 4px; font-size: 12px;
  display: grid; align-content: start; white-space: nowrap; box-shadow: inset 0 0 0 1px var(--paper); }
.treemap span { overflow: hidden; text-overflow: ellipsis; }
.tree, .tree ul { list-style: none; margin: 0; padding-left: 1.2em; font-size: 14px; }
.tree { padding: 6px 10px; white-space: nowrap; }
.tree .toggle { width: 1.2em; }
.tree b { display: inline-block; min-width: 6em; font-variant-numeric: tabular-nums; }
`;
