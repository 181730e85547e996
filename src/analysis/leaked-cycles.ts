import { groupCycles, type LeakedCycle, nameCycles } from "../heap/counting/cycles.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { Vm } from "../runtime/vm.ts";

const nameOf = (cls: RuntimeClass): string => (cls.component ? `${nameOf(cls.component)}[]` : cls.name);

function fieldAt(cls: RuntimeClass, offset: number): string {
  return (
    cls.fields.find((field) => !field.isStatic && field.offset === offset)?.name ?? fieldAt(cls.superclass!, offset)
  );
}

/** The unreachable cycles that the VM's collector can never free, by class and field. It collects first. */
export function leakedCyclesOf({ heap, views, linker }: Vm): LeakedCycle[] {
  return nameCycles(groupCycles(views, heap.leakedObjects()), {
    classOf: (shape) => nameOf(linker.classAt(shape)),
    fieldOf: (shape, offset) => fieldAt(linker.classAt(shape), offset),
  });
}
