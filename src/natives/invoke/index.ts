// The natives behind method handles and proxies.
import { classNameOf } from "../../formats/classfile/descriptors.ts";
import { type MethodHandleRef, ReferenceKind } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import { convertGenerated, defineBeside, ensureEntryShape, freshName } from "../../linker/dynamic/define.ts";
import { entryClass, handleDescriptorOf } from "../../linker/dynamic/entries.ts";
import { proxyClass } from "../../linker/dynamic/proxy-class.ts";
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
  return (BigInt(field.accessFlags) << 32n) | BigInt(field.offset);
}

function defineEntry(vm: Vm, kind: ReferenceKind, ownerMirror: Ref, name: Ref, descriptor: Ref): Ref {
  const owner = vm.classOfMirror(ownerMirror);
  const member = {
    owner: classNameOf(owner.descriptor),
    name: vm.strings.read(name),
    descriptor: vm.strings.read(descriptor),
    ownerIsInterface: owner.isInterface,
  };
  const writesFinal =
    kind === ReferenceKind.PutField && owner.declaredField(member.name, member.descriptor)!.accessFlags & Access.Final;
  if (kind === ReferenceKind.InvokeSpecial || writesFinal) return NULL;
  const target: MethodHandleRef = { kind, member };
  ensureEntryShape(vm, handleDescriptorOf(target));
  const entry = defineBeside(vm, owner, entryClass(freshName(owner, "Entry"), target), { trusted: true });
  return entry.mirror;
}

function defineProxy(
  vm: Vm,
  loader: Ref,
  name: Ref,
  isPublic: number,
  interfaces: Ref,
  signatures: Ref,
  exceptions: Ref,
): Ref {
  const { objects, strings, linker } = vm;
  const namesOf = (mirrors: Ref): string[] =>
    objects.elementsOf(mirrors).map((mirror) => classNameOf(vm.classOfMirror(mirror).descriptor));
  const thrown = objects.elementsOf(exceptions).map(namesOf);
  const file = proxyClass({
    name: strings.read(name).replaceAll(".", "/"),
    isPublic: isPublic !== 0,
    interfaces: namesOf(interfaces),
    methods: objects
      .elementsOf(signatures)
      .map((text, index) => ({ signature: strings.read(text), exceptions: thrown[index] })),
  });
  // Not through defineGenerated: a proxy has no host, and programs see it in traces and by reflection.
  const cls = linker.defineClass(convertGenerated(file), linker.loaderOf(loader));
  cls.isTrusted = true;
  return cls.mirror;
}

/** Only reflection reaches these two as natives. */
function refuseUntypedCall(): never {
  throw new GuestError("java.lang.UnsupportedOperationException", "A MethodHandle cannot be invoked reflectively");
}

export const INVOKE_NATIVES: NativeTable = {
  "java.lang.invoke.MethodHandle.invoke": refuseUntypedCall,
  "java.lang.invoke.MethodHandle.invokeExact": refuseUntypedCall,
  "java.lang.invoke.Target.declaredField": declaredField,
  "java.lang.invoke.DirectHandle.defineEntry": defineEntry,
  "dexheap.vm.ProxyClass.define": defineProxy,
};
