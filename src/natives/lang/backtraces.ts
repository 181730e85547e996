// Captured stacks, as guest/dexheap/vm/Backtrace.java describes them, and the questions asked about callers.
import { decodeCode } from "../../formats/dex/instructions.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";

/** Deeper frames are left out, so that a StackOverflowError stays small. */
const MAX_FRAMES = 1024;
/** Room for the frames that are constructing a throwable. */
const CONSTRUCTING_FRAMES = 32;
/** The caller is seldom deeper than this, so the whole stack is seldom walked. */
const NEAR_FRAMES = 3;

/** NULL if the heap is full. */
function tryEncode(vm: Vm, positions: readonly Position[], first: number): Ref {
  const count = Math.min(positions.length - first, MAX_FRAMES);
  const frames = vm.objects.tryAllocate(vm.linker.bootClass("[I"), 2 * count);
  if (frames === NULL) return NULL;
  const { i32 } = vm.views;
  for (let i = 0, at = (frames + ObjectLayout.Data) >> 2; i < count; i++, at += 2) {
    i32[at] = positions[first + i].method.record;
    i32[at + 1] = positions[first + i].index;
  }
  return frames;
}

function captureFor(vm: Vm, throwable: Ref): Ref {
  const cls = vm.classOf(throwable);
  const positions = vm.stack.capture(MAX_FRAMES + CONSTRUCTING_FRAMES);
  let first = 0;
  for (const name of ["fillInStackTrace", "<init>"]) {
    while (positions[first]?.method.name === name && cls.isSubtypeOf(positions[first].method.owner)) first++;
  }
  return tryEncode(vm, positions, first);
}

function captureThread(vm: Vm, id: number, isCurrent: number): Ref {
  const thread = isCurrent ? vm.scheduler.current : vm.scheduler.threads.get(id);
  const positions = thread ? vm.stack.capture(MAX_FRAMES, vm.scheduler.topOf(thread)) : [];
  return vm.objects.orOutOfMemory(tryEncode(vm, positions, 0));
}

const isReflectiveCall = ({ name, owner }: RuntimeMethod): boolean =>
  (name === "invoke" && owner.descriptor === "Ljava/lang/reflect/Method;") ||
  owner.descriptor.startsWith("Ljava/lang/invoke/");

/** The innermost frames are this native and the method that asks. Null if the VM itself made the call. */
function callerClass(vm: Vm): Ref {
  const callerWithin = (depth: number): Position | undefined =>
    vm.stack.capture(depth).find(({ method }, index) => index >= 2 && !isReflectiveCall(method));
  return (callerWithin(NEAR_FRAMES) ?? callerWithin(MAX_FRAMES))?.method.owner.mirror ?? NULL;
}

function pcOf(vm: Vm, record: Address, index: number): number {
  const { owner, def, isNative } = vm.linker.methodAt(record);
  return isNative ? -1 : decodeCode(owner.def!.dex.code(def.codeOffset))[Math.max(index, 0)].pc;
}

/** Names are literals: every trace shares them, and making one never collects. */
const literalOrNull = (vm: Vm, text: string | undefined): Ref => (text === undefined ? NULL : vm.strings.literal(text));

export const BACKTRACE_NATIVES: NativeTable = {
  "jdk.internal.reflect.Reflection.getCallerClass": callerClass,
  "dexheap.vm.Backtrace.captureFor": captureFor,
  "dexheap.vm.Backtrace.captureThread": captureThread,
  "dexheap.vm.Backtrace.ownerOf": (vm, method: Address) => vm.linker.methodAt(method).owner.mirror,
  "dexheap.vm.Backtrace.nameOf": (vm, method: Address) => vm.strings.literal(vm.linker.methodAt(method).name),
  "dexheap.vm.Backtrace.descriptorOf": (vm, method: Address) =>
    vm.strings.create(vm.linker.methodAt(method).proto.descriptor),
  "dexheap.vm.Backtrace.fileOf": (vm, method: Address) =>
    literalOrNull(vm, vm.linker.methodAt(method).owner.def?.sourceFile),
  "dexheap.vm.Backtrace.lineOf": (vm, method: Address, index: number) =>
    vm.linker.lineAt({ method: vm.linker.methodAt(method), index }),
  "dexheap.vm.Backtrace.pcOf": pcOf,
};
