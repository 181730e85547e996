import { groupCycles, type LeakedCycle, nameCycles } from "../heap/counting/cycles.ts";
import { classNameInSource, fieldNameInSource, instanceFieldsOf } from "../runtime/inspection.ts";
import type { Vm } from "../runtime/vm.ts";

/** The unreachable cycles that the VM's collector can never free, by class and field. It collects first. */
export function leakedCyclesOf(vm: Vm): LeakedCycle[] {
  const { heap, views, linker } = vm;
  return nameCycles(groupCycles(views, heap.leakedObjects()), (shape) => ({
    name: classNameInSource(vm, linker.classAt(shape)),
    fields: instanceFieldsOf(linker.classAt(shape)).map((field) => ({
      name: fieldNameInSource(vm, field),
      offset: field.offset,
    })),
  }));
}
