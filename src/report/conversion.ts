import type { ConversionStats } from "../dexer/convert.ts";
import { textTable } from "./text-table.ts";
import { counted, formatCount, formatShare } from "./units.ts";

const MEASURES = { instructions: "Instructions", codeBytes: "Code bytes", poolBytes: "Pool bytes" } as const;

export function conversionText({ classes, methods, stack, register }: ConversionStats): string {
  const keys = Object.keys(MEASURES) as (keyof typeof MEASURES)[];
  const table = textTable<(typeof keys)[number]>(
    [
      { title: "", cell: (key) => MEASURES[key] },
      { title: "Stack (JVM)", cell: (key) => formatCount(stack[key]), isNumeric: true },
      { title: "Register (dex)", cell: (key) => formatCount(register[key]), isNumeric: true },
      {
        title: "Dex / JVM",
        cell: (key) => (stack[key] === 0 ? "-" : formatShare(register[key] / stack[key])),
        isNumeric: true,
      },
    ],
    keys,
  );
  return `${counted(classes, "class", "classes")}, ${counted(methods, "method")}\n\n${table}`;
}
