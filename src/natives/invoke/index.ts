// The natives behind method handles.
import type { Ref } from "../../heap/views.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { isVisible } from "../lang/hidden-members.ts";

const NO_FIELD = -1n;

function declaredField(vm: Vm, ownerMirror: Ref, name: Ref, typeMirror: Ref): bigint {
  const owner = vm.classOfMirror(ownerMirror);
  const type = vm.classOfMirror(typeMirror);
  const field = owner.declaredField(vm.strings.read(name), type.descriptor);
  if (!field || !isVisible(field) || vm.linker.loadClass(field.type, owner.loader) !== type) return NO_FIELD;
  vm.linker.checkReadable?.(field);
  return (BigInt(field.accessFlags) << 32n) | BigInt(field.offset);
}

/** Only reflection reaches these two as natives. */
function refuseUntypedCall(): never {
  throw new GuestError("java.lang.UnsupportedOperationException", "A MethodHandle cannot be invoked reflectively");
}

export const INVOKE_NATIVES: NativeTable = {
  "java.lang.invoke.MethodHandle.invoke": refuseUntypedCall,
  "java.lang.invoke.MethodHandle.invokeExact": refuseUntypedCall,
  "java.lang.invoke.Target.declaredField": declaredField,
};
