// What the runtime is told about each place where compiled code can stop.
import type { Address } from "../heap/views.ts";
import { codeOf } from "../linker/method-bodies.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { type ExpandableSite, expandFrame, FIRST_RESTART_STRIDES, type Recipe } from "../runtime/expansion.ts";
import { Frame } from "../runtime/layout.ts";
import type { Position } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import type { ExitReason } from "./ir/operator.ts";

/** One compiled function. */
export class Unit {
  frameBytes = 0;
  nodeCount = 0;
  /** How often a guess has sent it back to the interpreter. */
  failures = 0;
  /** An activation that has polled this often starts again, in case the engine has optimised the code. */
  restartStrides = FIRST_RESTART_STRIDES;
  isValid = true;

  constructor(
    readonly id: number,
    readonly method: RuntimeMethod,
    readonly loopEntry: number | undefined,
  ) {}

  toString(): string {
    return this.method.qualifiedName + (this.loopEntry === undefined ? "" : `@${this.loopEntry}`);
  }
}

export class CompiledSite implements ExpandableSite {
  constructor(
    readonly unit: Unit,
    readonly positions: readonly Position[],
    readonly referenceOffsets: readonly number[],
    readonly recipe: Recipe | undefined,
    readonly reason: ExitReason,
  ) {}

  get frameBytes(): number {
    return this.unit.frameBytes;
  }
}

export class SiteTable {
  readonly all: CompiledSite[] = [];

  /** Returns the tag that a frame has while it is at the site. */
  add(site: CompiledSite): number {
    return ((this.all.push(site) - 1) << 1) | Frame.CompiledBit;
  }

  get(tag: number): CompiledSite {
    return this.all[tag >> 1];
  }
}

export const expandToInterpreted = (vm: Vm, site: CompiledSite, frame: Address): Address =>
  expandFrame(vm, site, frame, (method) => codeOf(method).registers);
