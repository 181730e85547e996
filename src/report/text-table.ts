import type { Column } from "./columns.ts";

/** Aligned columns without borders. Put names of unknown width last. A cell never spans lines. */
export function textTable<Row>(columns: readonly Column<Row>[], rows: readonly Row[], indent = "  "): string {
  const lines = [
    columns.map(({ title }) => title),
    ...rows.map((row) => columns.map(({ cell }) => oneLine(cell(row)))),
  ];
  const widths = columns.map((_, index) => lines.reduce((width, line) => Math.max(width, line[index].length), 0));
  const pad = (text: string, index: number): string =>
    columns[index].isNumeric ? text.padStart(widths[index]) : text.padEnd(widths[index]);
  return lines.map((line) => `${indent}${line.map(pad).join("  ").trimEnd()}\n`).join("");
}

/** Keeps text from a file from posing as further lines of a report. */
export const oneLine = (text: string): string => text.replace(/[\r\n\t]/g, (c) => JSON.stringify(c).slice(1, -1));
