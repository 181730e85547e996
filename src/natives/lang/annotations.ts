import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { AnnotationTable, Target } from "./annotation-table.ts";
import { onClass } from "./classes.ts";

const tables = new WeakMap<RuntimeClass, AnnotationTable>();

function tableOf(cls: RuntimeClass): AnnotationTable {
  if (!tables.has(cls)) tables.set(cls, new AnnotationTable(cls));
  return tables.get(cls)!;
}

function annotationsOf(vm: Vm, cls: RuntimeClass, target: Target, slot: number): Ref {
  const bytes = tableOf(cls).bytesOf(target, slot);
  return bytes ? vm.objects.newBytes(bytes) : NULL;
}

export const ANNOTATION_NATIVES: NativeTable = {
  "java.lang.Class.getRawAnnotations": onClass((vm, cls) => annotationsOf(vm, cls, Target.Class, 0)),
  "dexheap.vm.Members.annotationsOf": onClass(annotationsOf),
  "jdk.internal.reflect.ConstantPool.numberAt": onClass((_vm, cls, at: number) => tableOf(cls).constants[at] as number),
  "jdk.internal.reflect.ConstantPool.longAt": onClass((_vm, cls, at: number) => tableOf(cls).constants[at] as bigint),
  "jdk.internal.reflect.ConstantPool.stringAt": onClass((vm, cls, at: number) =>
    vm.strings.create(tableOf(cls).constants[at] as string),
  ),
};
