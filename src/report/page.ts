// The shell of every report: one file that loads nothing. Text becomes markup only through `html`, which escapes it.

import type { Column } from "./columns.ts";
import { PAGE_STYLE, SHARED_STYLE } from "./style.ts";

/** Trusted markup. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(render).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes what it interpolates, unless that came from `html` too. Attribute values must be quoted. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.map((part, index) => part + render(contents[index])).join(""));
}

/** A longer cell may wrap. A shorter one makes its table scroll instead. */
const MAX_UNWRAPPED_LENGTH = 28;

export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Html {
  const head = columns.map(({ title, isNumeric }) => html`<th class="${isNumeric && "number"}">${title}</th>`);
  const cellsOf = (row: Row): Html[] =>
    columns.map(({ cell, isNumeric, isGood }) => {
      const text = cell(row);
      const layout = isNumeric ? "number" : text.length > MAX_UNWRAPPED_LENGTH ? "prose" : "word";
      return html`<td class="${layout}${isGood && (isGood(row) ? " good" : " bad")}">${text}</td>`;
    });
  return html`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows.map((row) => html`<tr>${cellsOf(row)}</tr>`)}</tbody></table></div>`;
}

export const factList = (facts: readonly (readonly [label: string, text: string])[]): Html =>
  html`<dl class="facts">${facts.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;

/** JSON for a page's script, which finds it under the id "data". */
export const dataElement = (data: unknown): Html =>
  new Html(`<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`);

export interface PageParts {
  readonly title: string;
  readonly body: Content;
  /** Rules of this page's own. */
  readonly style?: string;
  /** Our own code, and what it reads. A live one may ask its server. */
  readonly script?: { readonly code: string; readonly data: unknown; readonly isLive?: boolean };
}

export function page({ title, body, style = "", script }: PageParts): string {
  const connections = script?.isLive ? "; connect-src 'self'" : "";
  const policy = `default-src 'none'; style-src 'unsafe-inline'${script ? "; script-src 'unsafe-inline'" : ""}${connections}`;
  const scripts = script && html`${dataElement(script.data)}\n<script>${new Html(script.code)}</script>`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html(SHARED_STYLE + PAGE_STYLE + style)}</style>
</head>
<body>
<h1>${title}</h1>
${body}
${scripts}
</body>
</html>
`.markup;
}
