// From reflection's objects to the VM's, and the arrays that its natives answer with.
import type { Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { Vm } from "../../runtime/vm.ts";

const offsetsByClass = new WeakMap<RuntimeClass, { owner: number; slot: number }>();

/** Field, Method and Constructor each name their owner, and an index into its fields or methods. */
function locate(vm: Vm, member: Ref): { owner: RuntimeClass; slot: number } {
  const cls = vm.classOf(member);
  let offsets = offsetsByClass.get(cls);
  if (!offsets) {
    offsets = { owner: cls.field("clazz").offset, slot: cls.field("slot").offset };
    offsetsByClass.set(cls, offsets);
  }
  const { views } = vm;
  return {
    owner: vm.classOfMirror(views.loadRef(member + offsets.owner)),
    slot: views.i32[(member + offsets.slot) >> 2],
  };
}

/** Of a Method or a Constructor. For a constructor of String, it is the static factory. */
export function methodOf(vm: Vm, executable: Ref): RuntimeMethod {
  const { owner, slot } = locate(vm, executable);
  return owner.methods[slot];
}

export function fieldOf(vm: Vm, field: Ref): RuntimeField {
  const { owner, slot } = locate(vm, field);
  return owner.fields[slot];
}

export function newMirrors(vm: Vm, classes: readonly RuntimeClass[]): Ref {
  return vm.objects.newArrayOf(vm.linker.bootClass("Ljava/lang/Class;"), classes, (cls) => cls.mirror);
}

/** Loads the types as `context` sees them, which may abandon the native. */
export function newMirrorsOfTypes(vm: Vm, context: RuntimeClass, descriptors: readonly string[]): Ref {
  const classes = descriptors.map((descriptor) => vm.linker.loadClass(descriptor, context.loader));
  return newMirrors(vm, classes);
}

export function newStrings(vm: Vm, texts: readonly (string | undefined)[]): Ref {
  return vm.objects.newArrayOf(vm.linker.bootClass(STRING_DESCRIPTOR), texts, (text) => vm.strings.create(text));
}
