import type { ClassTotals } from "../graph/histogram.ts";

/** The classes whose count or size changed, each figure as later minus earlier. Those that grew most come first. */
export function classChanges(earlier: readonly ClassTotals[], later: readonly ClassTotals[]): ClassTotals[] {
  const [before, after] = [earlier, later].map((rows) => new Map(rows.map((row) => [row.name, row])));
  return [...new Set([...after.keys(), ...before.keys()])]
    .map((name) => {
      const change = (figure: Exclude<keyof ClassTotals, "name">): number =>
        (after.get(name)?.[figure] ?? 0) - (before.get(name)?.[figure] ?? 0);
      return {
        name,
        instances: change("instances"),
        shallowBytes: change("shallowBytes"),
        retainedBytes: change("retainedBytes"),
      };
    })
    .filter(({ instances, shallowBytes }) => instances !== 0 || shallowBytes !== 0)
    .sort((a, b) => b.shallowBytes - a.shallowBytes);
}
