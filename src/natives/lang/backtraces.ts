// Captured stacks, as guest/dexheap/vm/Backtrace.java describes them, and the questions asked about callers.
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";

/** Deeper frames are left out, so that a StackOverflowError stays small. */
const MAX_FRAMES = 1024;

/**
 * Reflection, and some handlers, wrap a StackOverflowError anew at each of thousands of levels. With full traces that
 * chain would fill the heap, so those that are taken on the way down are short.
 */
const MAX_FRAMES_AFTER_OVERFLOW = 8;
const SHALLOW_STACK_BYTES = 16 << 10;

/** Reused by every capture. */
const scratch = new Int32Array(2 * MAX_FRAMES);

/** Starts at the first frame that `isSkipped` refuses. NULL if the heap is full. */
function tryCapture(vm: Vm, top: Address, isSkipped: (method: RuntimeMethod) => boolean, maxFrames = MAX_FRAMES): Ref {
  let length = 0;
  vm.stack.walk(top, (method, index) => {
    if (length === 0 && isSkipped(method)) return true;
    scratch[length++] = method.record;
    scratch[length++] = index;
    return length < 2 * maxFrames;
  });
  const frames = vm.objects.tryAllocate(vm.linker.bootClass("[I"), length);
  if (frames === NULL) return NULL;
  const { i32 } = vm.views;
  for (let i = 0, first = (frames + ObjectLayout.Data) >> 2; i < length; i++) i32[first + i] = scratch[i];
  return frames;
}

function captureFor(vm: Vm, throwable: Ref): Ref {
  const cls = vm.classOf(throwable);
  const isConstructing = ({ name, owner }: RuntimeMethod): boolean =>
    (name === "<init>" || name === "fillInStackTrace") && cls.isSubtypeOf(owner);
  const thread = vm.scheduler.current;
  thread.hasOverflowed &&= thread.stack.base - vm.stack.top > SHALLOW_STACK_BYTES;
  const isShort = thread.hasOverflowed && !thread.isOverflowing;
  return tryCapture(vm, vm.stack.top, isConstructing, isShort ? MAX_FRAMES_AFTER_OVERFLOW : MAX_FRAMES);
}

function captureThread(vm: Vm, id: number, isCurrent: number): Ref {
  const thread = isCurrent ? vm.scheduler.current : vm.scheduler.threads.get(id);
  if (!thread) return vm.objects.newInts([]);
  return vm.objects.orOutOfMemory(tryCapture(vm, vm.scheduler.topOf(thread), () => false));
}

const isReflectiveCall = ({ name, owner }: RuntimeMethod): boolean =>
  (name === "invoke" && owner.descriptor === "Ljava/lang/reflect/Method;") ||
  owner.descriptor.startsWith("Ljava/lang/invoke/");

/** The innermost frames are this native and the method that asks. Null if the VM itself made the call. */
function callerClass(vm: Vm): Ref {
  let caller = NULL;
  let depth = 0;
  vm.stack.walk(vm.stack.top, (method) => {
    if (depth++ >= 2 && !isReflectiveCall(method)) caller = method.owner.mirror;
    return caller === NULL;
  });
  return caller;
}

/** Names are literals: every trace shares them, and making one never collects. */
const literalOrNull = (vm: Vm, text: string | undefined): Ref => (text === undefined ? NULL : vm.strings.literal(text));

const linesByMethod = new WeakMap<RuntimeMethod, Map<number, number>>();

/** The same positions recur in trace after trace, and finding a line decodes all those of its method. */
function lineOf(vm: Vm, record: Address, index: number): number {
  const method = vm.linker.methodAt(record);
  if (!linesByMethod.has(method)) linesByMethod.set(method, new Map());
  const lines = linesByMethod.get(method)!;
  if (!lines.has(index)) lines.set(index, vm.linker.lineAt({ method, index }));
  return lines.get(index)!;
}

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
  "dexheap.vm.Backtrace.lineOf": lineOf,
};
