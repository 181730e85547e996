// The natives that read dex code or generate it. A release build has others in their place.
import { classNameOf } from "../formats/classfile/descriptors.ts";
import { type MethodHandleRef, ReferenceKind } from "../formats/classfile/model.ts";
import { Access } from "../formats/dex/access-flags.ts";
import { decodeCode } from "../formats/dex/instructions.ts";
import { type Address, NULL, type Ref } from "../heap/views.ts";
import { convertGenerated, defineBeside, ensureEntryShape, freshName } from "../linker/dynamic/define.ts";
import { entryClass, handleDescriptorOf } from "../linker/dynamic/entries.ts";
import { proxyClass } from "../linker/dynamic/proxy-class.ts";
import { verifyClass } from "../linker/method-bodies.ts";
import type { NativeTable } from "../runtime/natives.ts";
import type { Vm } from "../runtime/vm.ts";
import { onClass } from "./lang/classes.ts";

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

function pcOf(vm: Vm, record: Address, index: number): number {
  const { owner, def, isNative } = vm.linker.methodAt(record);
  return isNative ? -1 : decodeCode(owner.def!.dex.code(def.codeOffset))[Math.max(index, 0)].pc;
}

export const DEX_NATIVES: NativeTable = {
  "java.lang.invoke.DirectHandle.defineEntry": defineEntry,
  "dexheap.vm.ProxyClass.define": defineProxy,
  "dexheap.vm.Backtrace.pcOf": pcOf,
  "dexheap.vm.Classes.verify": onClass((vm, cls) => verifyClass(vm.linker, cls)),
};
