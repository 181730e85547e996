import type { Linker } from "../runtime/classes/linker.ts";
import type { Loader } from "../runtime/classes/loader.ts";
import { typeNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";

/** Whether every name that `ancestor` resolves means the same to `loader`. */
function defersTo(loader: Loader, ancestor: Loader): boolean {
  return loader === ancestor || (loader.isStandard && loader.parent !== undefined && defersTo(loader.parent, ancestor));
}

/**
 * The verifier compares types by name. So where a value passes between two loaders, its type's name must mean one
 * class to both, or an object could be used as an instance of another class.
 */
export function checkSameTypes(linker: Linker, descriptors: readonly string[], user: Loader, definer: Loader): void {
  if (defersTo(user, definer)) return;
  for (const descriptor of descriptors) {
    const theirs = linker.findClass(descriptor, definer);
    if (theirs === undefined || theirs === (linker.findClass(descriptor, user) ?? theirs)) continue;
    throw new GuestError("java.lang.LinkageError", `Two class loaders disagree on the class ${typeNameOf(descriptor)}`);
  }
}
