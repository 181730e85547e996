// A copy that is sent to another isolate keeps its identity hash, so a table of such keys still works there. Classes,
// enum constants and stateless singletons are not copied, so theirs must be the same in every VM.
import type { Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../classes/class.ts";
import { ClassRecord, ObjectLayout } from "../layout.ts";
import type { Vm } from "../vm.ts";

/** Enum's fields are `name` and `ordinal`. */
const ORDINAL_OFFSET = ObjectLayout.HeaderBytes + 4;
const FNV_PRIME = 0x0100_0193;
const GOLDEN_RATIO = 0x9e37_79b1;

/** Undefined for any other object. It has 28 bits, and is never 0. */
export function stableHashOf(vm: Vm, object: Ref): number | undefined {
  const cls = vm.classOf(object);
  if (cls.descriptor === "Ljava/lang/Class;") return hashOf(vm.classOfMirror(object), -1);
  const base = cls.superclass;
  if (base?.descriptor === "Ljava/lang/Enum;" || base?.superclass?.descriptor === "Ljava/lang/Enum;") {
    return hashOf(cls, vm.views.i32[(object + ORDINAL_OFFSET) >> 2]);
  }
  if (!base || cls.word(ClassRecord.InstanceBytes) !== ObjectLayout.HeaderBytes) return undefined;
  const isSingleton = cls.fields.some(({ type, offset }) => type.length > 1 && vm.views.loadRef(offset) === object);
  return isSingleton ? hashOf(cls, 0) : undefined;
}

function hashOf({ descriptor }: RuntimeClass, ordinal: number): number {
  let hash = 0;
  for (let i = 0; i < descriptor.length; i++) hash = Math.imul(hash ^ descriptor.charCodeAt(i), FNV_PRIME);
  return Math.imul(hash + ordinal, GOLDEN_RATIO) >>> 4 || 1;
}
