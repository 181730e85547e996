// How a compiled frame becomes frames of dex registers.
import type { Address, Ref } from "../heap/views.ts";
import type { RuntimeClass } from "./classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "./classes/members.ts";
import { sizeShiftOf } from "./classes/names.ts";
import { Frame, Global } from "./layout.ts";
import { cellOf } from "./stack.ts";
import type { Site } from "./tiers.ts";
import type { Vm } from "./vm.ts";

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
  readonly cls: Pick<RuntimeClass, "record" | "baseBytes">;
  readonly fields: readonly Pick<RuntimeField, "type" | "offset">[];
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

export interface ExpandableSite extends Site {
  /** Absent where the frame is never expanded. */
  readonly recipe: Recipe | undefined;
}

/** How many polls an activation makes before it first starts again. */
export const FIRST_RESTART_STRIDES = 128;

/**
 * Ends a time slice in a compiled loop, and says whether the activation must leave. The engine starts with baseline
 * code, and swaps in its optimised code only when a function is entered, so a long one leaves now and then regardless.
 */
export function mustLeaveLoop(vm: Vm, unit: { restartStrides: number }, strides: number): boolean {
  vm.scheduler.poll();
  if (vm.views.i32[Global.Pending >> 2] !== 0) return true;
  if (strides < unit.restartStrides) return false;
  unit.restartStrides *= 2;
  return true;
}

/** Returns the innermost of the new frames. Never collects. */
export function expandFrame(
  vm: Vm,
  { recipe, positions, frameBytes }: ExpandableSite,
  frame: Address,
  registersOf: (method: RuntimeMethod) => number,
): Address {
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
    top = stack.writeFrame(top, cellOf(positions[i]), method.record, registersOf(method));
    frames[i] = top;
  }
  for (let at = 0; at < registers.length; at += 2) {
    views.i32[((frames[registers[at]] + Frame.Registers) >> 2) + registers[at + 1]] = words[next++];
  }
  return top;
}
