import { Access } from "../formats/dex/access-flags.ts";
import { type ClassParts, packageOf, type RuntimeClass } from "../runtime/classes/class.ts";
import { binaryNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";
import { isInternal } from "./platform.ts";

export function canAccessClass(caller: RuntimeClass, target: RuntimeClass): boolean {
  if (target.component) return canAccessClass(caller, target.component);
  return caller.isTrusted || (target.accessFlags & Access.Public) !== 0 || caller.isInPackageOf(target);
}

export function canAccessMember(caller: RuntimeClass, owner: RuntimeClass, accessFlags: number): boolean {
  if (caller.isTrusted || caller === owner) return true;
  if (isInternal(owner)) return false;
  const subject = caller.host ?? caller;
  if (accessFlags & Access.Public || subject === owner) return true;
  if (accessFlags & Access.Private) return subject.isInPackageOf(owner) && nestHostOf(subject) === nestHostOf(owner);
  return subject.isInPackageOf(owner) || ((accessFlags & Access.Protected) !== 0 && subject.isSubtypeOf(owner));
}

function nestHostOf({ def, descriptor }: RuntimeClass): string {
  const host = def?.annotations().find(({ type }) => type === "Ldalvik/annotation/NestHost;")?.elements[0]?.value;
  return host?.kind === "type" ? host.value : descriptor;
}

export function checkSupertypes({ descriptor, superclass, interfaces, loader }: ClassParts): void {
  const name = binaryNameOf(descriptor);
  const fail = (error: string, message: string): never => {
    throw new GuestError(`java.lang.${error}`, message);
  };
  if (!superclass) return fail("ClassFormatError", `Class ${name} has no superclass`);
  if (superclass.isInterface)
    fail("IncompatibleClassChangeError", `Superclass ${superclass.name} of ${name} is an interface`);
  if (superclass.accessFlags & Access.Final)
    fail("VerifyError", `Superclass ${superclass.name} of ${name} is declared final`);
  for (const type of interfaces) {
    if (!type.isInterface) fail("IncompatibleClassChangeError", `Class ${name} implements non-interface ${type.name}`);
  }
  for (const type of [superclass, ...interfaces]) {
    const isVisible =
      (type.accessFlags & Access.Public) !== 0 ||
      (type.loader === loader && packageOf(type.descriptor) === packageOf(descriptor));
    if (!isVisible || isInternal(type))
      fail("IllegalAccessError", `Class ${name} cannot access its supertype ${type.name}`);
  }
}
