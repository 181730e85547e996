// What the runtime is told about each place where compiled code can stop, and how its frame becomes interpreted ones.
import type { Address } from "../heap/views.ts";
import { codeOf } from "../linker/method-bodies.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { Frame } from "../runtime/layout.ts";
import { cellOf } from "../runtime/stack.ts";
import type { Position, Site } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import type { ExitReason } from "./ir/operator.ts";

/** One compiled function. */
export class Unit {
  frameBytes = 0;
  nodeCount = 0;
  /** How often a guess has sent it back to the interpreter. */
  failures = 0;
  /** An activation that has run this many loop iterations starts again, in case the engine has optimised the code. */
  restartIterations = 1 << 17;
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

/** Where one word of a register is to be found. */
export const enum Source {
  Constant,
  FrameOffset,
  Address,
}

/** A word's entry in a recipe: the position's index, the register, the `Source`, then its constant, offset or address. */
const RECIPE_STRIDE = 4;

export class CompiledSite implements Site {
  constructor(
    readonly unit: Unit,
    readonly positions: readonly Position[],
    readonly referenceOffsets: readonly number[],
    readonly recipe: readonly number[],
    readonly reason: ExitReason,
  ) {}

  get frameBytes(): number {
    return this.unit.frameBytes;
  }
}

export class SiteTable {
  private readonly sites: CompiledSite[] = [];

  /** Returns the tag that a frame has while it is at the site. */
  add(site: CompiledSite): number {
    return ((this.sites.push(site) - 1) << 1) | Frame.CompiledBit;
  }

  get(tag: number): CompiledSite {
    return this.sites[tag >> 1];
  }
}

/** Returns the innermost of the new frames. */
export function expandFrame({ views, stack }: Vm, site: CompiledSite, frame: Address): Address {
  const { recipe, positions } = site;
  // The new frames overwrite the old, so every word is read first.
  const words: number[] = [];
  for (let at = 0; at < recipe.length; at += RECIPE_STRIDE) {
    const [source, payload] = [recipe[at + 2], recipe[at + 3]];
    words.push(
      source === Source.Constant
        ? payload
        : views.i32[(source === Source.FrameOffset ? frame + payload : payload) >> 2],
    );
  }
  const frames: Address[] = [];
  let top = frame + site.frameBytes;
  for (let i = positions.length - 1; i >= 0; i--) {
    const { method } = positions[i];
    top = stack.writeFrame(top, cellOf(positions[i]), method.record, codeOf(method).registers);
    frames[i] = top;
  }
  for (let i = 0, at = 0; i < words.length; i++, at += RECIPE_STRIDE) {
    views.i32[((frames[recipe[at]] + Frame.Registers) >> 2) + recipe[at + 1]] = words[i];
  }
  return top;
}
