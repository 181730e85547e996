import type { EncodedValue } from "../formats/dex/records.ts";
import { UnsupportedError } from "../formats/errors.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeField } from "../runtime/classes/members.ts";
import type { Vm } from "../runtime/vm.ts";

export function setStaticValues(vm: Vm, cls: RuntimeClass): void {
  const { instanceFields } = cls.def!;
  cls.def!.staticValues().forEach((value, position) => {
    store(vm, cls.fields[instanceFields.length + position], value);
  });
}

function store({ heap, strings, linker, values }: Vm, field: RuntimeField, constant: EncodedValue): void {
  switch (constant.kind) {
    case "null":
      return;
    case "string":
      return heap.storeRef(field.offset, strings.literal(constant.value));
    case "type":
      return heap.storeRef(field.offset, linker.loadClass(constant.value, field.owner.loader).mirror);
    case "boolean":
      return values.write("Z", field.offset, Number(constant.value));
    // A static has a whole word or two to itself, so a narrow one may be written as an int.
    case "byte":
    case "short":
    case "char":
    case "int":
    case "long":
    case "float":
    case "double":
      return values.write(field.type, field.offset, constant.value);
    default:
      throw new UnsupportedError(`a ${constant.kind} as the initial value of ${field}`);
  }
}
