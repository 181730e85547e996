// A running VM's classes, frames and threads as its user knows them: by the names from before R8, if it has a mapping.
import type { StackFrame } from "../formats/r8-mapping.ts";
import { NULL, type Ref } from "../heap/views.ts";
import type { RuntimeClass } from "./classes/class.ts";
import type { RuntimeField } from "./classes/members.ts";
import { typeNameOf } from "./classes/names.ts";
import type { GuestThread } from "./threads/thread.ts";
import type { Position } from "./tiers.ts";
import type { Vm } from "./vm.ts";

/** As in "com.example.Photo[]". */
export function classNameInSource({ options }: Vm, { descriptor }: RuntimeClass): string {
  const name = typeNameOf(descriptor);
  return options.mapping?.className(name) ?? name;
}

export const fieldNameInSource = ({ options }: Vm, { owner, name }: RuntimeField): string =>
  options.mapping?.fieldName(owner.name, name) ?? name;

/** Innermost first: several frames where R8 has inlined. */
export function framesInSource({ linker, options }: Vm, position: Position): StackFrame[] {
  const { owner, name } = position.method;
  const line = linker.lineAt(position);
  const shrunk = { className: owner.name, method: name, sourceFile: owner.def?.sourceFile ?? "", line };
  return options.mapping?.retrace(shrunk) ?? [shrunk];
}

/** Declared first, then inherited. */
export const instanceFieldsOf = (cls: RuntimeClass | undefined): RuntimeField[] =>
  cls === undefined ? [] : [...cls.fields.filter(({ isStatic }) => !isStatic), ...instanceFieldsOf(cls.superclass)];

/** Both are null until the thread has its Thread object. */
export function objectAndNameOf({ handles, objects, views }: Vm, thread: GuestThread): [object: Ref, name: Ref] {
  const object = handles.get(thread.object);
  return [object, object === NULL ? NULL : views.loadRef(objects.fieldOf(object, "name"))];
}
