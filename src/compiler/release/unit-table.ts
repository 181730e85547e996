// What the runtime is told of an optimised function's sites.
import type { SavedSite, UnitTable } from "../../runtime/precompiled/format.ts";
import { ExitReason } from "../ir/operator.ts";
import type { CompiledSite, Unit } from "../sites.ts";

export function unitTableOf({ frameBytes, sites }: Unit, firstSite: number): UnitTable {
  const lists: (readonly unknown[])[] = [];
  const known = new Map<string, number>();
  function share(list: readonly unknown[]): number {
    const text = JSON.stringify(list);
    return known.get(text) ?? known.set(text, lists.push(list) - 1).get(text)!;
  }
  function save({ positions, referenceOffsets, recipe }: CompiledSite): SavedSite {
    const where = [
      share(positions.flatMap(({ method, index }) => [method.record, index])),
      share(referenceOffsets),
    ] as const;
    if (!recipe) return where;
    const objects = recipe.objects.map(({ cls: { record, baseBytes }, fields }) => ({
      cls: { record, baseBytes },
      fields: fields.map(({ type, offset }) => ({ type, offset })),
    }));
    return [...where, share(recipe.words), share(recipe.registers), share(objects)];
  }
  const hoisted = sites.flatMap(({ reason }, i) => (reason === ExitReason.Hoisting ? [firstSite + i] : []));
  return { frameBytes, lists, sites: sites.map(save), hoisted };
}
