import { NULL, type Ref } from "../heap/views.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { Loader } from "../runtime/classes/loader.ts";
import { binaryNameOf } from "../runtime/classes/names.ts";
import { Global } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";
import { recordLoaded } from "./loader-constraints.ts";

/** Calls the guest's `loadClass` and notes its answer, which the retried instruction then finds. */
export function askGuestLoader(vm: Vm, loader: Loader, descriptor: string): RuntimeClass | undefined {
  if (loader.missing.has(descriptor)) return undefined;
  const returned = (): void => {
    const mirror = vm.views.loadRef(Global.Result);
    const cls = mirror === NULL ? undefined : vm.classOfMirror(mirror);
    if (cls?.descriptor !== descriptor) loader.missing.add(descriptor);
    else recordLoaded(loader, cls);
  };
  const threw = (exception: Ref): void => {
    const notFound = vm.linker.bootClass("Ljava/lang/ClassNotFoundException;");
    if (vm.classOf(exception).isSubtypeOf(notFound)) loader.missing.add(descriptor);
    else vm.exceptions.throwObject(exception);
  };
  const name = vm.strings.literal(binaryNameOf(descriptor));
  return vm.stack.callThenRetry(vm.guestEntry("loadClass"), [vm.views.loadRef(loader.slot), name], { returned, threw });
}
