// Checks a stored unit's premises against this run, and links its code to this run's addresses.
import { stampOf } from "../../linker/stamps.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { MethodRecord } from "../../runtime/layout.ts";
import { relink } from "../../wasm/encoder.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import type { Batch } from "../batch.ts";
import { tagOfSite, type Unit } from "../sites.ts";
import type { Names } from "./names.ts";
import { restoreSite, type SiteResolver, type StoredSite } from "./stored-sites.ts";
import type { Name, StoredUnit } from "./stored-unit.ts";

export const enum Standing {
  Holds,
  /** The program has yet to load, initialise or run something. Nothing is done early for stored code's sake. */
  NotYet,
  NoLonger,
  /** A class or a constant has changed since it was stored. */
  Stale,
}

export function standingOf(stored: StoredUnit, names: Names): Standing {
  for (const [descriptor, stamp, isInitialized] of stored.classes) {
    const cls = names.classNamed(descriptor);
    if (cls && stampOf(cls) !== stamp) return Standing.Stale;
    if (!cls || (isInitialized && !cls.isInitialized)) return Standing.NotYet;
  }
  // A method that has run is verified, and has the cells that an exit goes on in.
  for (const name of stored.methods) {
    const method = names.methodNamed(name);
    if (method.hook) return Standing.NoLonger;
    if (method.word(MethodRecord.Code) === method.record) return Standing.NotYet;
  }
  for (const name of stored.assumedFinal) if (names.methodNamed(name).isOverridden) return Standing.NoLonger;
  for (const [fields, value] of stored.constants) {
    const path = fields.map((name) => names.fieldNamed(name));
    if (path[0].isRewritten || String(names.ofValueAt(path)) !== String(value)) return Standing.Stale;
  }
  const hasMoved = (name: Name): boolean => name[0] === "literal" && names.addressNamed(name) === undefined;
  return stored.names.some(hasMoved) ? Standing.NoLonger : Standing.Holds;
}

/** The premises must hold. Returns the methods that the code takes to have no override. */
export function restoreUnit(stored: StoredUnit, unit: Unit, batch: Batch, names: Names): RuntimeMethod[] {
  unit.stored = stored;
  unit.frameBytes = stored.frameBytes;
  unit.nodeCount = stored.nodeCount;
  const find: SiteResolver = {
    method: (name) => names.methodNamed(stored.names[name]),
    field: (name) => names.fieldNamed(stored.names[name]),
    cls: (name) => names.classNamed(stored.names[name][1])!,
    value: (name) => names.addressNamed(stored.names[name])!,
  };
  let sites: StoredSite[] | undefined;
  const firstSite = batch.sites.reserve(stored.siteCount, (index) => {
    sites ??= JSON.parse(new TextDecoder().decode(stored.sites)) as StoredSite[];
    return restoreSite(sites[index], unit, find);
  });

  const code = batch.declare(unit);
  const { links } = stored;
  const bytes = new Uint8Array(stored.body);
  const values: number[] = [];
  for (let at = 0; at < links.length; at += 2) {
    values[links[at + 1]] ??= valueNamed(stored.names[links[at + 1]], code);
    relink(bytes, links[at], values[links[at + 1]]);
  }
  code.encoded = { bytes, hints: stored.hints };
  return stored.assumedFinal.map((name) => names.methodNamed(name));

  function valueNamed(name: Name, itself: WasmFunction): number {
    const [kind, text, number] = name;
    if (kind === "site") return tagOfSite(firstSite + number);
    if (kind === "unit") return unit.id;
    if (kind === "itself") return itself.index;
    if (kind === "bridge") return batch.stubs.bridgeOf(text);
    if (kind === "signature") {
      return batch.module.indirectType({ parameters: text.split(",").map(Number), result: number || undefined });
    }
    if (kind === "method") batch.stubs.makeCallable(names.methodNamed(name));
    return names.addressNamed(name)!;
  }
}
