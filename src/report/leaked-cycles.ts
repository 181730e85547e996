import type { LeakedCycle } from "../heap/counting/cycles.ts";
import { oneLine } from "./text-table.ts";
import { counted, formatBytes } from "./units.ts";

const sizeText = (objects: number, bytes: number): string => `${counted(objects, "object")}, ${formatBytes(bytes)}`;

function heading({ cycles, objects, bytes, retainedObjects, retainedBytes }: LeakedCycle): string {
  const members = `${counted(cycles, "cycle")}, ${sizeText(objects, bytes)}`;
  if (retainedObjects === objects) return members;
  return `${members}; with what only they hold, ${sizeText(retainedObjects, retainedBytes)}`;
}

export function leakedCyclesText(groups: readonly LeakedCycle[]): string {
  const total = groups.reduce((sum, { cycles }) => sum + cycles, 0);
  const lines = groups.flatMap((group) => [
    `  ${heading(group)}`,
    ...group.references.map((reference) => `    ${oneLine(reference)}`),
  ]);
  return [total === 0 ? "No cycle was leaked." : `${counted(total, "cycle")} leaked:`, ...lines].join("\n");
}
