// What the runtime is told about each place where compiled code can stop, and how its frame becomes interpreted ones.
import type { Address, Ref } from "../heap/views.ts";
import { codeOf } from "../linker/method-bodies.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../runtime/classes/members.ts";
import { sizeShiftOf } from "../runtime/classes/names.ts";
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
  /** An activation that has polled this often starts again, in case the engine has optimised the code. */
  restartStrides = 128;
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

/** Where one word of a register or a field is to be found. */
export const enum Source {
  Constant,
  FrameOffset,
  Address,
  /** One of the site's virtual objects. */
  Object,
}

/** An object that the code has not allocated. */
export interface ObjectShape {
  readonly cls: RuntimeClass;
  readonly fields: readonly RuntimeField[];
}

export interface Recipe {
  readonly objects: readonly ObjectShape[];
  /**
   * Pairs of a `Source` and its constant, offset, address or index: one for each word of the objects' fields, and then
   * one for each of `registers`.
   */
  readonly words: readonly number[];
  /** Pairs of a position's index and a register. */
  readonly registers: readonly number[];
}

export class CompiledSite implements Site {
  constructor(
    readonly unit: Unit,
    readonly positions: readonly Position[],
    readonly referenceOffsets: readonly number[],
    /** Absent where the frame is never expanded. */
    readonly recipe: Recipe | undefined,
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

/** Returns the innermost of the new frames. Never collects. */
export function expandFrame(vm: Vm, { recipe, positions, frameBytes }: CompiledSite, frame: Address): Address {
  const { views, stack, heap } = vm;
  const { objects: shapes, words: sources, registers } = recipe!;
  const objects = shapes.map(({ cls }) => heap.allocateWithoutCollecting(cls.record, cls.baseBytes));
  // The new frames overwrite the old, so every word is read first.
  const words: number[] = [];
  for (let at = 0; at < sources.length; at += 2) {
    const [source, payload] = [sources[at], sources[at + 1]];
    if (source === Source.Constant || source === Source.Object)
      words.push(source === Source.Object ? objects[payload] : payload);
    else words.push(views.i32[(source === Source.FrameOffset ? frame + payload : payload) >> 2]);
  }
  let next = 0;
  shapes.forEach(({ fields }, i) => {
    for (const { type, offset } of fields) {
      const [address, shift] = [objects[i] + offset, sizeShiftOf(type)];
      if (type.length > 1) heap.storeRef(address, words[next++] as Ref);
      else if (shift < 2) (shift === 0 ? views.u8 : views.u16)[address >> shift] = words[next++];
      else for (let half = 0; half < shift - 1; half++) views.i32[(address >> 2) + half] = words[next++];
    }
  });
  const frames: Address[] = [];
  let top = frame + frameBytes;
  for (let i = positions.length - 1; i >= 0; i--) {
    const { method } = positions[i];
    top = stack.writeFrame(top, cellOf(positions[i]), method.record, codeOf(method).registers);
    frames[i] = top;
  }
  for (let at = 0; at < registers.length; at += 2) {
    views.i32[((frames[registers[at]] + Frame.Registers) >> 2) + registers[at + 1]] = words[next++];
  }
  return top;
}
