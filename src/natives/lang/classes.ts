// The natives of java.lang.Class: a class's name, ancestry and place among its nest.
import { Access } from "../../formats/dex/access-flags.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { PRIMITIVE_NAMES } from "../../runtime/classes/names.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Native, NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { newMirrors, newMirrorsOfTypes } from "./reflected.ts";
import { asInteger, asSignature, asText, asType, asTypes, classValue } from "./system-annotations.ts";

/** Above the modifiers. These match guest/java/lang/ClassPatch.java. */
const enum Trait {
  Primitive = 1 << 17,
  PublicInDex = 1 << 18,
}

const VISIBILITY = Access.Public | Access.Protected | Access.Private;
/** Class files call 0x20 "super", which is no modifier. */
const CLASS_MODIFIERS = 0x7fff & ~Access.Synchronized;
const MAX_DIMENSIONS = 255;

/** A native whose first argument is a Class object. */
export const onClass =
  <Args extends unknown[]>(body: (vm: Vm, cls: RuntimeClass, ...args: Args) => ReturnType<Native>) =>
  (vm: Vm, mirror: Ref, ...args: Args): ReturnType<Native> =>
    body(vm, vm.classOfMirror(mirror), ...args);

function modifiersOf(cls: RuntimeClass): number {
  if (cls.component) return (modifiersOf(cls.component) & VISIBILITY) | Access.Final | Access.Abstract;
  // Whatever the annotation claims, it must not make an interface or an abstract class look instantiable.
  const kind = Access.Interface | Access.Abstract;
  const declared = asInteger(classValue(cls, "InnerClass", "accessFlags")) ?? cls.accessFlags;
  return ((declared & ~kind) | (cls.accessFlags & kind) | (cls.isInterface ? Access.Abstract : 0)) & CLASS_MODIFIERS;
}

const traitsOf = (cls: RuntimeClass): number =>
  modifiersOf(cls) |
  (cls.isPrimitive ? Trait.Primitive : 0) |
  (cls.accessFlags & Access.Public ? Trait.PublicInDex : 0);

function makeArrayClass(vm: Vm, cls: RuntimeClass): Ref {
  if (cls.descriptor === "V" || cls.descriptor.lastIndexOf("[") + 1 >= MAX_DIMENSIONS) {
    throw new GuestError("java.lang.IllegalArgumentException", `There is no array of ${cls.name}`);
  }
  return vm.linker.arrayOf(cls).mirror;
}

function primitiveClass(vm: Vm, name: Ref): Ref {
  const text = vm.strings.read(name);
  return vm.linker.bootClass(Object.keys(PRIMITIVE_NAMES).find((letter) => PRIMITIVE_NAMES[letter] === text)!).mirror;
}

const isAnonymous = (cls: RuntimeClass): boolean => classValue(cls, "InnerClass", "name")?.kind === "null";

/** The class, method name and descriptor; the last two are null for an anonymous class in an initialiser. */
function enclosingMethod(vm: Vm, cls: RuntimeClass): Ref {
  const found = classValue(cls, "EnclosingMethod");
  const method = found?.kind === "method" ? found.value : undefined;
  const owner = method?.owner ?? (isAnonymous(cls) ? asType(classValue(cls, "EnclosingClass")) : undefined);
  if (owner === undefined) return NULL;
  const parts = [vm.linker.loadClass(owner, cls.loader), method?.name, method?.proto.descriptor];
  return vm.objects.newArrayOf(vm.linker.bootClass("Ljava/lang/Object;"), parts, (part) =>
    typeof part === "object" ? part.mirror : vm.strings.create(part),
  );
}

function declaringClass(vm: Vm, cls: RuntimeClass): Ref {
  const owner = isAnonymous(cls) ? undefined : asType(classValue(cls, "EnclosingClass"));
  return owner === undefined ? NULL : vm.linker.loadClass(owner, cls.loader).mirror;
}

/** Those of the listed classes that a shrinker has left. */
const surviving = (vm: Vm, cls: RuntimeClass, descriptors: readonly string[]): RuntimeClass[] =>
  descriptors.flatMap((descriptor) => vm.linker.findClass(descriptor, cls.loader) ?? []);

const nestMembersOf = (host: RuntimeClass): string[] => asTypes(classValue(host, "NestMembers", "classes"));

function nestHostOf(vm: Vm, cls: RuntimeClass): RuntimeClass {
  if (cls.host) return nestHostOf(vm, cls.host);
  const descriptor = asType(classValue(cls, "NestHost", "host"));
  const host = descriptor === undefined ? undefined : vm.linker.findClass(descriptor, cls.loader);
  return host?.isInPackageOf(cls) ? host : cls;
}

function nestMembers(vm: Vm, cls: RuntimeClass): Ref {
  const host = nestHostOf(vm, cls);
  return newMirrors(vm, [host, ...surviving(vm, host, nestMembersOf(host))]);
}

function permittedSubclasses(vm: Vm, cls: RuntimeClass): Ref {
  const permitted = classValue(cls, "PermittedSubclasses");
  return permitted ? newMirrors(vm, surviving(vm, cls, asTypes(permitted))) : NULL;
}

export const CLASS_NATIVES: NativeTable = {
  "java.lang.Class.getPrimitiveClass": primitiveClass,
  "java.lang.Class.readName": onClass((vm, cls) => vm.strings.literal(cls.name)),
  "java.lang.Class.readTraits": onClass((_vm, cls) => traitsOf(cls)),
  "java.lang.Class.readSuperclass": onClass((_vm, cls) => cls.superclass?.mirror ?? NULL),
  "java.lang.Class.makeArrayClass": onClass(makeArrayClass),
  "java.lang.Class.getInterfaces0": onClass((vm, cls) => newMirrors(vm, cls.interfaces)),
  "java.lang.Class.getEnclosingMethod0": onClass(enclosingMethod),
  "java.lang.Class.getDeclaringClass0": onClass(declaringClass),
  "java.lang.Class.getDeclaredClasses0": onClass((vm, cls) =>
    newMirrorsOfTypes(vm, cls, asTypes(classValue(cls, "MemberClasses"))),
  ),
  "java.lang.Class.getSimpleBinaryName0": onClass((vm, cls) =>
    vm.strings.create(asText(classValue(cls, "InnerClass", "name"))),
  ),
  "java.lang.Class.getGenericSignature0": onClass((vm, cls) =>
    vm.strings.create(asSignature(classValue(cls, "Signature"))),
  ),
  "java.lang.Class.isRecord0": onClass((_vm, cls) => classValue(cls, "Record", "componentNames") !== undefined),
  "java.lang.Class.getNestHost0": onClass((vm, cls) => nestHostOf(vm, cls).mirror),
  "java.lang.Class.getNestMembers0": onClass(nestMembers),
  "java.lang.Class.getPermittedSubclasses0": onClass(permittedSubclasses),
  "dexheap.vm.Classes.initialize": onClass((vm, cls) => vm.ensureInitialized(cls)),
};
