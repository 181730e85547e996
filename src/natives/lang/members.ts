// The natives of dexheap.vm.Members, which builds Field, Method, Constructor, Parameter and RecordComponent objects.
import { Access } from "../../formats/dex/access-flags.ts";
import type { EncodedValue } from "../../formats/dex/records.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Native, NativeTable } from "../../runtime/natives.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { Vm } from "../../runtime/vm.ts";
import { onClass } from "./classes.ts";
import { isVisible } from "./hidden-members.ts";
import { fieldOf, methodOf, newMirrorsOfTypes, newStrings } from "./reflected.ts";
import {
  asAnnotation,
  asInteger,
  asList,
  asSignature,
  asText,
  asType,
  asTypes,
  classValue,
  systemValue,
} from "./system-annotations.ts";

const MODIFIERS = 0xffff;

const onField = (body: (vm: Vm, field: RuntimeField) => ReturnType<Native>): Native =>
  onClass((vm, cls, slot: number) => body(vm, cls.fields[slot]));

const onMethod = (body: (vm: Vm, method: RuntimeMethod) => ReturnType<Native>): Native =>
  onClass((vm, cls, slot: number) => body(vm, cls.methods[slot]));

const isStringFactory = ({ owner, name }: RuntimeMethod): boolean =>
  name === "create" && owner.descriptor === STRING_DESCRIPTOR;

function isConstructor(method: RuntimeMethod): boolean {
  return method.owner.descriptor === STRING_DESCRIPTOR ? isStringFactory(method) : method.name === "<init>";
}

function slotsOf<Member extends RuntimeField | RuntimeMethod>(
  members: readonly Member[],
  isPublicOnly: number,
  isWanted: (member: Member) => boolean = () => true,
): number[] {
  const isListed = (member: Member): boolean =>
    (!isPublicOnly || (member.accessFlags & Access.Public) !== 0) && isWanted(member) && isVisible(member);
  const slots: number[] = [];
  for (let slot = 0; slot < members.length; slot++) if (isListed(members[slot])) slots.push(slot);
  return slots;
}

const isMethod = (method: RuntimeMethod): boolean => !method.name.startsWith("<") && !isStringFactory(method);

/** A null name stands for the constructors. */
function executableSlotsNamed(vm: Vm, cls: RuntimeClass, name: Ref, arity: number, isPublicOnly: number): Ref {
  const text = name === NULL ? undefined : vm.strings.read(name);
  const isWanted = (method: RuntimeMethod): boolean =>
    (text === undefined ? isConstructor(method) : method.name === text && isMethod(method)) &&
    method.proto.parameters.length === arity;
  return vm.objects.newInts(slotsOf(cls.methods, isPublicOnly, isWanted));
}

function fieldSlotNamed(vm: Vm, cls: RuntimeClass, name: Ref, isPublicOnly: number): number {
  const text = vm.strings.read(name);
  return slotsOf(cls.fields, isPublicOnly, (field) => field.name === text)[0] ?? -1;
}

function executableSlots(vm: Vm, cls: RuntimeClass, isPublicOnly: number, constructors: number): Ref {
  return vm.objects.newInts(slotsOf(cls.methods, isPublicOnly, constructors ? isConstructor : isMethod));
}

function modifiersOf(method: RuntimeMethod): number {
  const flags = method.accessFlags & ~(isStringFactory(method) ? Access.Static : 0);
  return (flags & MODIFIERS) | (flags & Access.DeclaredSynchronized ? Access.Synchronized : 0);
}

function methodValue({ owner, def }: RuntimeMethod, type: string, element?: string): EncodedValue | undefined {
  return systemValue(owner.def!.methodAnnotations(def), type, element);
}

function parameterNames(vm: Vm, executable: Ref): Ref {
  const names = methodValue(methodOf(vm, executable), "MethodParameters", "names");
  return names ? newStrings(vm, asList(names).map(asText)) : NULL;
}

function parameterModifiers(vm: Vm, executable: Ref, index: number): number {
  return asInteger(asList(methodValue(methodOf(vm, executable), "MethodParameters", "accessFlags"))[index]) ?? 0;
}

function offsetOfNamed(vm: Vm, cls: RuntimeClass, name: Ref): number {
  const field = cls.declaredField(vm.strings.read(name));
  if (!field) throw new GuestError("java.lang.InternalError", `${cls.name} has no field ${vm.strings.read(name)}`);
  return offsetOf(vm, field);
}

function offsetOf({ linker }: Vm, field: RuntimeField): number {
  linker.checkReadable?.(field);
  return field.offset;
}

const componentValues = (cls: RuntimeClass, element: string): readonly EncodedValue[] =>
  asList(classValue(cls, "Record", element));

function componentType(vm: Vm, cls: RuntimeClass, index: number): Ref {
  const type = asType(componentValues(cls, "componentTypes")[index]);
  if (type === undefined) throw new GuestError("java.lang.ClassFormatError", `A component of ${cls.name} has no type`);
  return vm.linker.loadClass(type, cls.loader).mirror;
}

function componentSignature(vm: Vm, cls: RuntimeClass, index: number): Ref {
  const annotation = asAnnotation(componentValues(cls, "componentSignatures")[index]);
  return vm.strings.create(annotation && asSignature(systemValue([annotation], "Signature")));
}

export const MEMBER_NATIVES: NativeTable = {
  "dexheap.vm.Members.offsetOf": (vm, field: Ref) => offsetOf(vm, fieldOf(vm, field)),
  "dexheap.vm.Members.offsetOfNamed": onClass(offsetOfNamed),

  "dexheap.vm.Members.fieldSlots": onClass((vm, cls, isPublicOnly: number) =>
    vm.objects.newInts(slotsOf(cls.fields, isPublicOnly)),
  ),
  "dexheap.vm.Members.fieldSlotNamed": onClass(fieldSlotNamed),
  "dexheap.vm.Members.fieldModifiers": onField((_vm, field) => field.accessFlags & MODIFIERS),
  "dexheap.vm.Members.fieldName": onField((vm, field) => vm.strings.literal(field.name)),
  "dexheap.vm.Members.fieldType": onField((vm, field) => vm.linker.loadClass(field.type, field.owner.loader).mirror),
  "dexheap.vm.Members.fieldSignature": onField((vm, { owner, def }) =>
    vm.strings.create(asSignature(systemValue(owner.def!.fieldAnnotations(def), "Signature"))),
  ),

  "dexheap.vm.Members.executableSlots": onClass(executableSlots),
  "dexheap.vm.Members.executableSlotsNamed": onClass(executableSlotsNamed),
  "dexheap.vm.Members.executableModifiers": onMethod((_vm, method) => modifiersOf(method)),
  "dexheap.vm.Members.methodName": onMethod((vm, method) => vm.strings.literal(method.name)),
  "dexheap.vm.Members.parameterTypes": onMethod((vm, { owner, proto }) =>
    newMirrorsOfTypes(vm, owner, proto.parameters),
  ),
  "dexheap.vm.Members.returnType": onMethod(
    (vm, { owner, proto }) => vm.linker.loadClass(proto.returnType, owner.loader).mirror,
  ),
  "dexheap.vm.Members.exceptionTypes": onMethod((vm, method) =>
    newMirrorsOfTypes(vm, method.owner, asTypes(methodValue(method, "Throws"))),
  ),
  "dexheap.vm.Members.executableSignature": onMethod((vm, method) =>
    vm.strings.create(asSignature(methodValue(method, "Signature"))),
  ),
  "dexheap.vm.Members.parameterNames": parameterNames,
  "dexheap.vm.Members.parameterModifiers": parameterModifiers,

  "dexheap.vm.Members.componentNames": onClass((vm, cls) =>
    newStrings(vm, componentValues(cls, "componentNames").map(asText)),
  ),
  "dexheap.vm.Members.componentType": onClass(componentType),
  "dexheap.vm.Members.componentSignature": onClass(componentSignature),
};
