// Turns a unit that has just been compiled into plain data.
import { BUILT_IN, stampOf } from "../../linker/stamps.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Signature, WasmFunction } from "../../wasm/module.ts";
import type { Compilation } from "../compilation.ts";
import type { Referent } from "../ir/referent.ts";
import type { Unit } from "../sites.ts";
import { Names, NO_NAME } from "./names.ts";
import { type SiteNamer, storeSite } from "./stored-sites.ts";
import type { Name, StoredUnit } from "./stored-unit.ts";

/** Undefined if the code rests on anything that another run could not check. */
export function storeUnit(unit: Unit, compilation: Compilation, code: WasmFunction): StoredUnit | undefined {
  const { vm, premises, method, inlined, assumedFinal } = compilation;
  if (!premises.areComplete) return undefined;
  const seen = new Set([...premises.classes, ...premises.initialized]);
  const naming = new Names(vm, (cls) => seen.add(cls));
  const table = new NameTable(naming);
  const body = code.encodeForLinking();
  const links: number[] = [];
  for (const { offset, subject } of body.links) {
    links.push(
      offset,
      subject === code ? table.add(["itself", "", 0]) : table.subject(subject as Referent | Signature),
    );
  }
  const sites = new TextEncoder().encode(JSON.stringify(unit.sites.map((site) => storeSite(site, table))));
  const methods = [...new Set([method, ...inlined])].map((each) => naming.ofMethod(each));
  const finals = [...assumedFinal].map((each) => naming.ofMethod(each));
  const constants = [...premises.constants.values()].map(
    (path) => [path.map((field) => naming.ofField(field)), naming.ofValueAt(path)] as const,
  );
  if (table.names.includes(NO_NAME) || constants.some(([, value]) => value === NO_NAME)) return undefined;

  const classes: StoredUnit["classes"][number][] = [];
  // The set grows as it is read, until it holds every supertype that could differ in another run.
  for (const cls of seen) {
    const stamp = naming.classNamed(cls.descriptor) === cls ? stampOf(cls) : undefined;
    if (stamp === undefined) return undefined;
    const isInitialized = premises.initialized.has(cls);
    for (const other of typesBeneath(cls)) if (stampOf(other) !== BUILT_IN || other.isArray) seen.add(other);
    classes.push([cls.descriptor, stamp, isInitialized]);
  }
  const { frameBytes, nodeCount } = unit;
  const { names } = table;
  const written = { links, hints: body.hints, body: body.bytes, sites, siteCount: unit.sites.length };
  return { classes, methods, assumedFinal: finals, constants, names, frameBytes, nodeCount, ...written };
}

const typesBeneath = ({ superclass, component, interfaces }: RuntimeClass): RuntimeClass[] =>
  interfaces.concat(superclass ?? [], component ?? []);

class NameTable implements SiteNamer {
  readonly names: Name[] = [];
  private readonly positions = new Map<string, number>();
  private readonly methods = new Map<RuntimeMethod, number>();

  constructor(private readonly naming: Names) {}

  add(name: Name): number {
    const key = `${name[0]} ${name[2]} ${name[1]}`;
    const position = this.positions.get(key) ?? this.names.push(name) - 1;
    this.positions.set(key, position);
    return position;
  }

  subject(subject: Referent | Signature): number {
    if ("kind" in subject) return this.referent(subject);
    return this.add(["signature", subject.parameters.join(), subject.result ?? 0]);
  }

  readonly method: SiteNamer["method"] = (method) => {
    const position = this.methods.get(method) ?? this.add(this.naming.ofMethod(method));
    this.methods.set(method, position);
    return position;
  };

  readonly field: SiteNamer["field"] = (field) => this.add(this.naming.ofField(field));

  referent(referent: Referent): number {
    return referent.kind === "site"
      ? this.names.push(this.naming.ofReferent(referent)) - 1
      : this.add(this.naming.ofReferent(referent));
  }
}
