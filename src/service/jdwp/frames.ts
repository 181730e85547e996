// A thread's frames as a client sees them: one for each method, inlined or not, and none for the VM's own code.
import type { Address } from "../../heap/views.ts";
import { FixedCell } from "../../runtime/layout.ts";
import { isCompiledTag, isDexTag } from "../../runtime/stack.ts";
import { OVERFLOW_RESERVE_BYTES } from "../../runtime/threads/stack-pool.ts";
import type { GuestThread } from "../../runtime/threads/thread.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ErrorCode, refuse } from "./protocol.ts";

export interface DebugFrame extends Position {
  /** The frame on the guest stack, which inlined methods share. */
  readonly address: Address;
}

/** Innermost first. A call that has not reached its first instruction is left out. */
export function* framesOf({ stack, scheduler }: Vm, thread: GuestThread): Generator<DebugFrame> {
  for (
    let address = scheduler.topOf(thread);
    stack.tagOf(address) !== FixedCell.Bottom;
    address = stack.callerOf(address)
  ) {
    for (const { method, index } of stack.positionsOf(address)) {
      if (!method.owner.isHidden && (index >= 0 || method.isNative)) yield { method, index, address };
    }
  }
}

/** A frame's id counts from the outermost, which is 1, so it outlasts calls and deoptimisation. */
export function interpretedFrame(vm: Vm, thread: GuestThread, id: number): DebugFrame {
  const find = (): DebugFrame => [...framesOf(vm, thread)].reverse()[id - 1] ?? refuse(ErrorCode.InvalidFrame);
  const frame = find();
  if (!isCompiledTag(vm.stack.tagOf(frame.address))) return frame;
  deoptimize(vm, thread, frame.address);
  return find();
}

export const hasRegisters = (vm: Vm, { address }: DebugFrame): boolean => isDexTag(vm.stack.tagOf(address));

/**
 * Replaces one compiled frame of a suspended thread, or all of them, by interpreted ones. Those have other sizes, so
 * the frames above move; no frame holds the address of another. A frame that the stack has no room for stays compiled.
 */
export function deoptimize({ stack, views, jit }: Vm, thread: GuestThread, only?: Address): void {
  const { top } = thread;
  const frames: Address[] = [];
  let end = top;
  for (; stack.tagOf(end) !== FixedCell.Bottom; end = stack.callerOf(end)) frames.push(end);
  const saved = views.u8.slice(top, end);
  let newTop = end;
  for (const frame of frames.reverse()) {
    newTop -= end - frame;
    views.u8.set(saved.subarray(frame - top, end - top), newTop);
    const hasRoom = newTop - (frame - top) >= thread.stack.limit - OVERFLOW_RESERVE_BYTES;
    if (hasRoom && (only ?? frame) === frame && isCompiledTag(stack.tagOf(newTop))) newTop = jit!.expand(newTop);
    end = frame;
  }
  thread.top = newTop;
}
