// Turns what an instruction names into a class, field or method, with the checks that the verifier leaves to us.
import { Access } from "../formats/dex/access-flags.ts";
import type { Operation } from "../formats/dex/opcodes.ts";
import type { FieldId, MethodId } from "../formats/dex/records.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { Linker } from "../runtime/classes/linker.ts";
import { describeMethod, type RuntimeField, type RuntimeMethod } from "../runtime/classes/members.ts";
import { binaryNameOf, typeNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";
import { canAccessClass, canAccessMember } from "./access.ts";
import { checkSameTypes } from "./loader-constraints.ts";
import { missingMember } from "./platform.ts";
import { mostSpecificMethods } from "./vtables.ts";

/** How a call site finds its target. All but "static" check the receiver for null. */
export interface Call {
  readonly kind: "static" | "direct" | "virtual" | "interface";
  readonly method: RuntimeMethod;
}

const incompatible = (message: string): GuestError => new GuestError("java.lang.IncompatibleClassChangeError", message);

const inaccessible = (what: string, caller: RuntimeClass): GuestError =>
  new GuestError("java.lang.IllegalAccessError", `${what} is inaccessible to class '${caller.name}'`);

export function resolveType(linker: Linker, caller: RuntimeClass, descriptor: string): RuntimeClass {
  const cls = linker.loadClass(descriptor, caller.loader);
  if (!canAccessClass(caller, cls)) throw inaccessible(`Class '${cls.name}'`, caller);
  return cls;
}

export function resolveInstantiable(linker: Linker, caller: RuntimeClass, descriptor: string): RuntimeClass {
  const cls = resolveType(linker, caller, descriptor);
  if (cls.accessFlags & (Access.Abstract | Access.Interface))
    throw new GuestError("java.lang.InstantiationError", cls.name);
  if (descriptor === "Ljava/lang/Class;") throw inaccessible(`Class '${cls.name}'`, caller);
  return cls;
}

export function resolveField(linker: Linker, caller: RuntimeClass, id: FieldId, operation: Operation): RuntimeField {
  const owner = resolveType(linker, caller, id.owner);
  const field = findField(owner, id);
  if (!field)
    throw missingMember(caller, owner, "Field", `${typeNameOf(id.type)} ${binaryNameOf(id.owner)}.${id.name}`);
  if (!canAccessMember(caller, field.owner, field.accessFlags)) throw inaccessible(`Field '${field}'`, caller);
  if (field.isStatic !== (operation[0] === "s")) {
    throw incompatible(`Expected '${field}' to be ${field.isStatic ? "an instance" : "a static"} field`);
  }
  if (operation[1] === "p" && field.accessFlags & Access.Final && field.owner !== caller && !caller.isTrusted) {
    throw new GuestError(
      "java.lang.IllegalAccessError",
      `Final field '${field}' cannot be written to by '${caller.name}'`,
    );
  }
  checkSameTypes(linker, [id.type], caller.loader, field.owner.loader);
  return field;
}

export function findField(cls: RuntimeClass, id: FieldId): RuntimeField | undefined {
  let field = cls.declaredField(id.name, id.type);
  for (const type of cls.interfaces) field ??= findField(type, id);
  return field ?? (cls.superclass && findField(cls.superclass, id));
}

export function resolveCall(linker: Linker, caller: RuntimeClass, id: MethodId, operation: Operation): Call {
  const owner = resolveType(linker, caller, id.owner);
  if (operation === (owner.isInterface ? "invoke-virtual" : "invoke-interface")) {
    throw incompatible(`Found ${owner.isInterface ? "interface" : "class"} ${owner.name}, but the other was expected`);
  }
  const method = findMethod(owner, id);
  if (!method) throw missingMember(caller, owner, "Method", describeMethod(id.owner, id.name, id.proto));
  if (!canCall(caller, owner, method)) throw inaccessible(`Method '${method}'`, caller);
  if (method.isStatic !== (operation === "invoke-static") || (method.isVirtual && operation === "invoke-direct")) {
    throw incompatible(`The method '${method}' cannot be called by ${operation}`);
  }
  checkSameTypes(linker, [id.proto.returnType, ...id.proto.parameters], caller.loader, method.owner.loader);
  if (!method.isVirtual) return { kind: method.isStatic ? "static" : "direct", method };
  if (operation === "invoke-super") return { kind: "direct", method: superMethod(linker, caller, owner, method) };
  if (method.owner.isInterface) return { kind: "interface", method };
  const isFinal = (method.accessFlags & Access.Final) !== 0 || owner.isExact;
  return { kind: isFinal ? "direct" : "virtual", method };
}

export function findMethod(
  cls: RuntimeClass,
  { name, proto }: Pick<MethodId, "name" | "proto">,
): RuntimeMethod | undefined {
  if (name[0] === "<") return name === "<init>" ? findConstructor(cls, proto.descriptor) : undefined;
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) {
    const declared = each.declaredMethod(name, proto.descriptor);
    // An interface has only the public methods of Object.
    if (declared && (each === cls || !cls.isInterface || declared.accessFlags & Access.Public)) return declared;
  }
  const inherited = mostSpecificMethods(cls, name, proto);
  return inherited.find((method) => !method.isAbstract) ?? inherited[0];
}

/** As on ART, an app's class inherits the constructors that a shrinker has removed from it. */
function findConstructor(cls: RuntimeClass, descriptor: string): RuntimeMethod | undefined {
  const declared = cls.declaredMethod("<init>", descriptor);
  return declared ?? (cls.loader.isBoot || cls.isInterface ? undefined : findConstructor(cls.superclass!, descriptor));
}

function canCall(caller: RuntimeClass, owner: RuntimeClass, method: RuntimeMethod): boolean {
  if (canAccessMember(caller, method.owner, method.accessFlags)) return true;
  // An array's `clone` is public, and the converter leaves calls of `unsupported` in place of what it cannot express.
  return (owner.isArray && method.name === "clone") || method.qualifiedName === "dexheap.vm.Vm.unsupported";
}

/** Unless it names an interface, the search starts at the caller's superclass, even if it names the caller itself. */
function superMethod(linker: Linker, caller: RuntimeClass, owner: RuntimeClass, method: RuntimeMethod): RuntimeMethod {
  const subject = caller.host ?? caller;
  const { superclass } = subject;
  if (subject.isSubtypeOf(owner) && superclass) {
    if (owner.isInterface) return method.owner.isInterface ? linker.selectMethod(owner, method) : method;
    const inherited = superclass.isSubtypeOf(method.owner) ? method : findMethod(superclass, method);
    if (inherited?.isVirtual) return linker.selectMethod(superclass, inherited);
  }
  throw missingMember(caller, owner, "Method", `super ${method}`);
}
