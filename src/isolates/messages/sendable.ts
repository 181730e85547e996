// Which objects are copied, which stand for the receiver's own, and which cannot leave their isolate.
import { isReferenceType } from "../../formats/classfile/descriptors.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField } from "../../runtime/classes/members.ts";
import { ClassRecord, ObjectLayout } from "../../runtime/layout.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { stableHashOf } from "../../runtime/threads/stable-hashes.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Recipe } from "./graph.ts";

export const TRANSFERABLE_BYTES = "Ldexheap/isolate/TransferableBytes;";

/** These and their subclasses hold an address, a handle or a thread, which would mean nothing in another VM. */
const BOUND_CLASSES = [
  /^L(dexheap\/(?!isolate\/)|dexheap\/isolate\/(ReceivePort|Isolate|IsolatePool);|jdk\/internal\/|libcore\/|sun\/nio\/ch\/)/,
  /^Ljava\/lang\/(ref|reflect|invoke)\/(?!\w*(Exception|Error);)/,
  /^Ljava\/lang\/(Thread|ThreadGroup|ThreadLocal|ClassLoader|Module|Runtime|StackFrameInfo);/,
  /^Ljava\/(io\/FileDescriptor;|nio\/(Direct|Mapped)|util\/zip\/(In|De)flater;)/,
  /^Landroid\/(content\/Context|graphics\/Bitmap|os\/(Looper|MessageQueue)|view\/Choreographer);/,
];

/** Why the receiver could not find this class, if it could not. */
export function whyUnknown(vm: Vm, cls: RuntimeClass): string | undefined {
  if (cls.component) return whyUnknown(vm, cls.component);
  if (cls.host) return "its class was generated while the program ran";
  return cls.loader.isBoot || cls.loader === vm.linker.appLoader ? undefined : "its class is not on the class path";
}

export function whyUnsendable(vm: Vm, cls: RuntimeClass): string | undefined {
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) {
    const { loader, descriptor } = each;
    if (loader.isBoot && BOUND_CLASSES.some((pattern) => pattern.test(descriptor))) return "it belongs to its isolate";
  }
  if (isEnum(cls)) return "it is none of its enum's constants";
  return cls.isFinalizable ? "it has a finalizer, which would run for both copies" : whyUnknown(vm, cls);
}

const isEnum = (cls: RuntimeClass | undefined): boolean =>
  cls !== undefined && (cls.descriptor === "Ljava/lang/Enum;" || isEnum(cls.superclass));

/** The static final fields that the code of an object of this class is likely to compare references with. */
export function constantFieldsNear(cls: RuntimeClass): RuntimeField[] {
  const owners = new Set<RuntimeClass | undefined>();
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) {
    owners.add(each).add(each.loader.classes.get(each.descriptor.replace(/\$.*;/, ";")));
  }
  const isConstant = ({ isStatic, accessFlags, type }: RuntimeField): boolean =>
    isStatic && (accessFlags & Access.Final) !== 0 && isReferenceType(type) && type !== STRING_DESCRIPTOR;
  return [...owners].flatMap((owner) => owner?.fields.filter(isConstant) ?? []);
}

/** Calls `add` for what the field holds that must keep its identity: `HashSet.PRESENT`, an enum, a Kotlin object. */
export function findConstants(
  vm: Vm,
  field: RuntimeField,
  hashOf: (object: Ref) => number,
  add: (constant: Ref, recipe: Recipe) => void,
): void {
  const value = vm.views.loadRef(field.offset);
  if (value === NULL) return;
  const { owner } = field;
  const cls = vm.classOf(value);
  const recipe = { kind: "constant", descriptor: owner.descriptor, field: field.name } as const;
  // R8 removes the fields of constants that only `values()` reaches.
  if (cls.component === owner && isEnum(owner)) {
    for (const [element, constant] of vm.objects.elementsOf(value).entries())
      if (constant !== NULL) add(constant, { ...recipe, element });
  } else if (owner.loader.isBoot || isEnum(cls) || isSentinel(vm, cls, value, hashOf(value))) add(value, recipe);
}

/** It has no state to lose. One that may be filed under a hash that the receiver's would not have is copied instead. */
function isSentinel(vm: Vm, cls: RuntimeClass, value: Ref, hash: number): boolean {
  const isEmpty = cls.isArray
    ? vm.objects.lengthOf(value) === 0
    : cls.descriptor !== STRING_DESCRIPTOR && cls.word(ClassRecord.InstanceBytes) === ObjectLayout.HeaderBytes;
  return isEmpty && (hash === 0 || hash === stableHashOf(vm, value));
}
