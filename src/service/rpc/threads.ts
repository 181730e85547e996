import { NULL } from "../../heap/views.ts";
import { framesInSource, objectAndNameOf } from "../../runtime/inspection.ts";
import { FixedCell } from "../../runtime/layout.ts";
import { isCompiledTag } from "../../runtime/stack.ts";
import { type GuestThread, ThreadState } from "../../runtime/threads/thread.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Frame, Thread } from "./protocol.ts";

const MAX_NAME_LENGTH = 200;

function stateOf({ state, wakeAtMs }: GuestThread): Thread["state"] {
  if (state === ThreadState.Runnable) return "runnable";
  if (state === ThreadState.Blocked) return "blocked";
  return Number.isFinite(wakeAtMs) ? "timed waiting" : "waiting";
}

function nameOf(vm: Vm, thread: GuestThread): string {
  const [, name] = objectAndNameOf(vm, thread);
  return name === NULL ? "" : vm.strings.read(name).slice(0, MAX_NAME_LENGTH);
}

/** With a mapping, one position may stand for several methods that R8 inlined. */
function framesAt(vm: Vm, position: Position, tier: Frame["tier"], bytes: number): Frame[] {
  return framesInSource(vm, position).map((frame, index, all) =>
    index < all.length - 1
      ? { ...frame, tier: "inlined", bytes: 0 }
      : { ...frame, tier: position.method.isNative ? "native" : tier, bytes },
  );
}

/** Leaves out what a stack trace does. */
export function describeThread(vm: Vm, thread: GuestThread, maxFrames: number): Thread {
  const { stack, scheduler } = vm;
  const frames: Frame[] = [];
  let frameCount = 0;
  for (let frame = scheduler.topOf(thread); stack.tagOf(frame) !== FixedCell.Bottom; frame = stack.callerOf(frame)) {
    const positions = stack.positionsOf(frame).filter(({ method }) => !method.owner.isHidden);
    const ownTier = isCompiledTag(stack.tagOf(frame)) ? "compiled" : "interpreted";
    for (const [index, position] of positions.entries()) {
      if (frameCount++ >= maxFrames) continue;
      if (index < positions.length - 1) frames.push(...framesAt(vm, position, "inlined", 0));
      else frames.push(...framesAt(vm, position, ownTier, stack.callerOf(frame) - frame));
    }
  }
  const { usedBytes: stackUsedBytes, limitBytes: stackLimitBytes } = scheduler.stackUseOf(thread);
  const { id, isDaemon } = thread;
  return {
    id,
    name: nameOf(vm, thread),
    state: stateOf(thread),
    isDaemon,
    stackUsedBytes,
    stackLimitBytes,
    frameCount,
    frames,
  };
}
