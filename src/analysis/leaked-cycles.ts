import { groupCycles, type LeakedCycle, nameCycles } from "../heap/counting/cycles.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeField } from "../runtime/classes/members.ts";
import type { Vm } from "../runtime/vm.ts";

const nameOf = (cls: RuntimeClass): string => (cls.component ? `${nameOf(cls.component)}[]` : cls.name);

const fieldsOf = (cls: RuntimeClass | undefined): RuntimeField[] =>
  cls === undefined ? [] : [...cls.fields.filter((field) => !field.isStatic), ...fieldsOf(cls.superclass)];

/** The unreachable cycles that the VM's collector can never free, by class and field. It collects first. */
export function leakedCyclesOf({ heap, views, linker }: Vm): LeakedCycle[] {
  return nameCycles(groupCycles(views, heap.leakedObjects()), (shape) => ({
    name: nameOf(linker.classAt(shape)),
    fields: fieldsOf(linker.classAt(shape)),
  }));
}
