import type { LeakedCycle } from "../heap/counting/cycles.ts";
import { oneLine } from "./text-table.ts";
import { counted, formatBytes } from "./units.ts";

export function leakedCyclesText(groups: readonly LeakedCycle[]): string {
  const total = groups.reduce((sum, { cycles }) => sum + cycles, 0);
  const lines = groups.flatMap(({ cycles, objects, bytes, references }) => [
    `  ${counted(cycles, "cycle")}, ${counted(objects, "object")}, ${formatBytes(bytes)}`,
    ...references.map((reference) => `    ${oneLine(reference)}`),
  ]);
  return [total === 0 ? "No cycle was leaked." : `${counted(total, "cycle")} leaked:`, ...lines].join("\n");
}
