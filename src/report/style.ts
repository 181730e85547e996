/** The series colours are Okabe and Ito's, which stay apart under colour blindness. */
export const PAGE_STYLE = `
:root { color-scheme: light dark; --ink: #1b1f24; --faint: #5b6470; --rule: #d9dde3; --panel: #f4f6f8; --paper: #fff;
  --series-0: #0072b2; --series-1: #d55e00; --series-2: #009e73; --series-3: #cc79a7; --series-4: #e69f00;
  --series-5: #56b4e9; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6e9ed; --faint: #9aa4b1; --rule: #363c45; --panel: #20252c; --paper: #14171b; }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1040px;
  margin: 0 auto; padding: 16px 24px 64px; overflow-wrap: anywhere; }
h1 { font-size: 1.5em; } h2 { font-size: 1.2em; margin-top: 2em; } h3 { font-size: 1em; margin-bottom: .3em; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { padding: 3px 10px; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; width: 1%; }
pre, code, .path { font: 13px/1.6 ui-monospace, monospace; white-space: pre-wrap; }
.path, .panel, .warning { background: var(--panel); padding: 8px 12px; border-radius: 4px; margin: 8px 0; }
.warning { border-left: 4px solid var(--series-4); }
.faint, figcaption { color: var(--faint); }
figure { margin: 16px 0; }
svg { width: 100%; height: auto; font-size: 12px; } svg text { fill: var(--faint); }
.legend span { margin-right: 1.2em; white-space: nowrap; }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .4em; border-radius: 2px; }
input[type=search] { font: inherit; width: 100%; box-sizing: border-box; padding: 6px 10px; margin: 8px 0; }
button { font: inherit; color: inherit; background: none; border: 0; padding: 0; cursor: pointer; text-align: left; }
.link { text-decoration: underline; }
.scroll { max-height: 480px; overflow: auto; }
.treemap { position: relative; height: 460px; }
.treemap button { position: absolute; overflow: hidden; box-sizing: border-box; padding: 1px 4px; font-size: 12px;
  display: flex; white-space: nowrap; box-shadow: inset 0 0 0 1px var(--paper); }
.tree, .tree ul { list-style: none; margin: 0; padding-left: 1.2em; font-size: 14px; }
.tree { padding-left: 0; white-space: nowrap; }
.tree .toggle { width: 1.2em; }
.tree b { display: inline-block; min-width: 5.5em; font-variant-numeric: tabular-nums; }
`;
