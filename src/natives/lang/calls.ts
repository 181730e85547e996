// The natives of dexheap.vm.Calls. They differ only in their declared result, which is the callee's own.
import type { Ref } from "../../heap/views.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { NativeTable, Value } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { methodOf } from "./reflected.ts";

/** A box has one field, which is aligned to its size and so always follows the header. */
function unbox({ values }: Vm, kind: string, box: Ref): Value {
  return kind === "L" ? box : values.readStored(kind, box + ObjectLayout.HeaderBytes);
}

function call(vm: Vm, executable: Ref, receiver: Ref, boxes: Ref, isVirtual: number): undefined {
  const named = methodOf(vm, executable);
  const method = isVirtual && named.isVirtual ? vm.linker.selectMethod(vm.classOf(receiver), named) : named;
  const { shorty } = method.proto;
  const args: Value[] = method.isStatic ? [] : [receiver];
  for (let i = 1; i < shorty.length; i++) {
    args.push(unbox(vm, shorty[i], vm.views.loadRef(vm.objects.slotOf(boxes, i - 1))));
  }
  return vm.tailCall(method, args);
}

export const CALL_NATIVES: NativeTable = {
  "dexheap.vm.Calls.callVoid": call,
  "dexheap.vm.Calls.callInt": call,
  "dexheap.vm.Calls.callLong": call,
  "dexheap.vm.Calls.callFloat": call,
  "dexheap.vm.Calls.callDouble": call,
  "dexheap.vm.Calls.callObject": call,
};
