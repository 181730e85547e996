// The clock, the heap's figures, references, and the start and end of a run.
import { Access } from "../../formats/dex/access-flags.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { Address, Ref } from "../../heap/views.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { newStrings } from "./reflected.ts";

function totalBytes(vm: Vm): number {
  vm.options.onHeapQuery?.("usage");
  return vm.totalBytes;
}

function maxBytes({ heap, options }: Vm): number {
  options.onHeapQuery?.("limit");
  return Math.max(heap.limitBytes, heap.usedBytes);
}

function callMain(vm: Vm, mirror: Ref): undefined {
  const cls = vm.classOfMirror(mirror);
  vm.ensureInitialized(cls);
  for (let owner: typeof cls | undefined = cls; owner; owner = owner.superclass) {
    const main = owner.declaredMethod("main", "([Ljava/lang/String;)V");
    if (main?.isStatic && main.accessFlags & Access.Public) return vm.tailCall(main, [vm.argument(1)]);
  }
  throw new GuestError("java.lang.NoSuchMethodError", `no public static void main(String[]) in ${cls.name}`);
}

function internAndRemember({ strings, views }: Vm, string: Ref, entry: Address): Ref {
  const slot = strings.internedSlot(string);
  views.i32[entry >> 2] = slot;
  return views.loadRef(slot);
}

export const SYSTEM_NATIVES: NativeTable = {
  "java.lang.System.virtualClockMs": (vm, isWallClock: number) => (isWallClock ? vm.wallClockMs() : vm.now()),
  "dexheap.vm.Strings.internAndRemember": internAndRemember,

  "java.lang.Runtime.maxMemory": maxBytes,
  "java.lang.Runtime.totalMemory": totalBytes,
  "java.lang.Runtime.freeMemory": (vm) => totalBytes(vm) - vm.heap.usedBytes,
  "java.lang.Shutdown.halt0": (vm, status: number) => vm.scheduler.exit(status),

  "dexheap.vm.References.collectGarbage": (vm) => void vm.heap.collect("explicit"),
  "dexheap.vm.References.takeCleared": (vm) => vm.heap.takeClearedReference(),
  "dexheap.vm.References.takeFinalizable": (vm) => vm.heap.takeFinalizable(),
  "dexheap.vm.References.hasFinalizable": (vm) => vm.heap.hasFinalizable,

  "dexheap.vm.References.defersSystemGc": (vm) => vm.options.defersSystemGc === true,

  "dexheap.vm.Threads.noteUncaught": (vm, exception: Ref) => vm.options.onUncaught?.(exception),
  "dexheap.vm.Vm.callMain": callMain,
  "dexheap.vm.Vm.userProperties": (vm) => newStrings(vm, Object.entries(vm.options.properties).flat()),
  "java.lang.ProcessEnvironment.granted": (vm) => newStrings(vm, Object.entries(vm.options.environment ?? {}).flat()),
  "dexheap.vm.Vm.unsupported": (vm, feature: Ref) => {
    throw new UnsupportedError(vm.strings.read(feature));
  },
};
