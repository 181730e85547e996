// A report as a list of blocks, which is written once and shown both in a terminal and in a page.

import type { Column } from "./columns.ts";
import { type Html, html, table } from "./page.ts";
import { oneLine, textTable } from "./text-table.ts";

export interface Block {
  readonly text: () => string;
  readonly html: () => Html;
}

const WIDTH = 100;
const INDENT = "  ";

/** Breaks only at spaces, so a long name stays whole. */
function wrapped(text: string, indent: string): string {
  const line = new RegExp(`(\\S.{0,${WIDTH - indent.length - 1}}|\\S+)(?: +|$)`, "gs");
  return oneLine(text).replace(line, (_, words: string) => `${indent}${words}\n`);
}

export const heading = (title: string): Block => ({
  text: () => `\n${oneLine(title)}\n`,
  html: () => html`<h2>${title}</h2>`,
});

export const subheading = (title: string): Block => ({
  text: () => `\n${wrapped(title, INDENT)}`,
  html: () => html`<h3>${title}</h3>`,
});

export const paragraph = (text: string): Block => ({
  text: () => wrapped(text, INDENT),
  html: () => html`<p>${text}</p>`,
});

export const warning = (text: string): Block => ({
  text: () => wrapped(`Warning: ${text}`, INDENT),
  html: () => html`<p class="warning">${text}</p>`,
});

/** Lines that are never wrapped: a path, a trace, a quotation. */
export const listing = (lines: readonly string[]): Block => ({
  text: () => lines.map((line) => `${INDENT}${INDENT}${oneLine(line)}\n`).join(""),
  html: () => html`<pre class="path">${lines.map(oneLine).join("\n")}</pre>`,
});

export const tableBlock = <Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Block => ({
  text: () => textTable(columns, rows),
  html: () => table(columns, rows),
});

export const pageOnly = (markup: () => Html): Block => ({ text: () => "", html: markup });

export const textOf = (blocks: readonly Block[]): string => blocks.map((block) => block.text()).join("");

export const htmlOf = (blocks: readonly Block[]): Html[] => blocks.map((block) => block.html());
