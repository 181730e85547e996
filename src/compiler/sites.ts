// What the runtime is told about each place where compiled code can stop.

import type { Address } from "../heap/views.ts";
import { codeOf } from "../linker/method-bodies.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../runtime/classes/members.ts";
import { type ExpandableSite, expandFrame, FIRST_RESTART_STRIDES, type Recipe } from "../runtime/expansion.ts";
import { Frame } from "../runtime/layout.ts";
import type { Position } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import type { ExitReason } from "./ir/operator.ts";
import type { Referent } from "./ir/referent.ts";
import type { StoredUnit } from "./stored/stored-unit.ts";

/** One compiled function. */
export class Unit {
  frameBytes = 0;
  nodeCount = 0;
  /** How often a guess has sent it back to the interpreter. */
  failures = 0;
  /** An activation that has polled this often starts again, in case the engine has optimised the code. */
  restartStrides = FIRST_RESTART_STRIDES;
  isValid = true;
  /** What it was made from, if another VM compiled it. */
  stored: StoredUnit | undefined = undefined;
  /** Of code that this VM compiled. */
  readonly sites: CompiledSite[] = [];

  constructor(
    readonly id: number,
    readonly method: RuntimeMethod,
    readonly loopEntry: number | undefined,
  ) {}

  toString(): string {
    return this.method.qualifiedName + (this.loopEntry === undefined ? "" : `@${this.loopEntry}`);
  }
}

/** What the payload at a position of a recipe's `words` stands for. */
export interface WordReferent {
  readonly at: number;
  readonly referent: Referent;
}

export interface WrittenRecipe extends Recipe {
  readonly objects: readonly { readonly cls: RuntimeClass; readonly fields: readonly RuntimeField[] }[];
  readonly referents?: readonly WordReferent[] | undefined;
}

export class CompiledSite implements ExpandableSite {
  constructor(
    readonly unit: Unit,
    readonly positions: readonly Position[],
    readonly referenceOffsets: readonly number[],
    readonly recipe: WrittenRecipe | undefined,
    readonly reason: ExitReason,
  ) {}

  get frameBytes(): number {
    return this.unit.frameBytes;
  }
}

export const tagOfSite = (id: number): number => (id << 1) | Frame.CompiledBit;

export class SiteTable {
  private readonly sites: (CompiledSite | ((id: number) => CompiledSite))[] = [];

  get all(): CompiledSite[] {
    return this.sites.map((_, id) => this.get(tagOfSite(id)));
  }

  /** Returns the tag that a frame has while it is at the site. */
  add(site: CompiledSite): number {
    return tagOfSite(this.sites.push(site) - 1);
  }

  /** Makes room for sites that are each made when first needed, and returns the id of the first. */
  reserve(count: number, make: (index: number) => CompiledSite): number {
    const first = this.sites.length;
    const makeById = (id: number): CompiledSite => make(id - first);
    for (let i = 0; i < count; i++) this.sites.push(makeById);
    return first;
  }

  get(tag: number): CompiledSite {
    const entry = this.sites[tag >> 1];
    if (typeof entry !== "function") return entry;
    const site = entry(tag >> 1);
    this.sites[tag >> 1] = site;
    return site;
  }
}

export const expandToInterpreted = (vm: Vm, site: CompiledSite, frame: Address): Address =>
  expandFrame(vm, site, frame, (method) => codeOf(method).registers);
