// A unit's sites as JSON, in which methods, classes and addresses are positions in the unit's list of names.

import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Referent } from "../ir/referent.ts";
import { CompiledSite, type Unit, type WrittenRecipe } from "../sites.ts";

type Numbers = readonly number[];

/** `objects` has a class and then its fields for each; `links` has pairs of a position in `words` and a name. */
type StoredRecipe = readonly [objects: readonly Numbers[], words: Numbers, registers: Numbers, links: Numbers];

/** `positions` has pairs of a method and an index. */
export type StoredSite = readonly [
  positions: Numbers,
  referenceOffsets: Numbers,
  reason: number,
  recipe?: StoredRecipe,
];

export interface SiteNamer {
  method(method: RuntimeMethod): number;
  field(field: RuntimeField): number;
  referent(referent: Referent): number;
}

export interface SiteResolver {
  method(name: number): RuntimeMethod;
  field(name: number): RuntimeField;
  cls(name: number): RuntimeClass;
  value(name: number): number;
}

export function storeSite({ positions, referenceOffsets, reason, recipe }: CompiledSite, name: SiteNamer): StoredSite {
  const places: number[] = [];
  for (const { method, index } of positions) places.push(name.method(method), index);
  if (!recipe) return [places, referenceOffsets, reason];
  const objects = recipe.objects.map(({ cls, fields }) => [
    name.referent({ kind: "class", cls }),
    ...fields.map(name.field),
  ]);
  const links: number[] = [];
  for (const { at, referent } of recipe.referents ?? []) links.push(at, name.referent(referent));
  return [places, referenceOffsets, reason, [objects, recipe.words, recipe.registers, links]];
}

export function restoreSite(
  [places, offsets, reason, recipe]: StoredSite,
  unit: Unit,
  find: SiteResolver,
): CompiledSite {
  const positions: Position[] = [];
  for (let at = 0; at < places.length; at += 2)
    positions.push({ method: find.method(places[at]), index: places[at + 1] });
  return new CompiledSite(unit, positions, offsets, recipe && restoreRecipe(recipe, find), reason);
}

function restoreRecipe([objects, storedWords, registers, links]: StoredRecipe, find: SiteResolver): WrittenRecipe {
  const words = [...storedWords];
  for (let at = 0; at < links.length; at += 2) words[links[at]] = find.value(links[at + 1]);
  const shapes = objects.map(([cls, ...fields]) => ({ cls: find.cls(cls), fields: fields.map(find.field) }));
  return { objects: shapes, words, registers };
}
