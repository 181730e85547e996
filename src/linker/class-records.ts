// Lays a new class out in memory: its shape, display, statics, method records and vtable.
import { isReferenceType } from "../formats/classfile/descriptors.ts";
import { Access } from "../formats/dex/access-flags.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import type { MethodDef } from "../formats/dex/records.ts";
import { type ShapeDescription, writeShape } from "../heap/shape.ts";
import { padClass } from "../runtime/classes/charges.ts";
import { type ClassParts, RuntimeClass, STATIC_PRIMITIVE_BYTES } from "../runtime/classes/class.ts";
import { argumentWordsOf, type RuntimeMethod } from "../runtime/classes/members.ts";
import { sizeShiftOf } from "../runtime/classes/names.ts";
import {
  ClassRecord,
  ClassState,
  DISPLAY_DEPTH,
  MethodRecord,
  NEVER_INLINE_BYTES,
  NO_VTABLE_INDEX,
  ObjectLayout,
} from "../runtime/layout.ts";
import { STRING_DESCRIPTOR } from "../runtime/strings.ts";
import type { Vm } from "../runtime/vm.ts";
import type { VtablePlan } from "./vtables.ts";

const RETURN_VOID = 0x0e;

const REFERENCE_KINDS: Readonly<Record<string, ShapeDescription["kind"]>> = {
  "Ljava/lang/ref/SoftReference;": "soft",
  "Ljava/lang/ref/WeakReference;": "weak",
  "Ljava/lang/ref/PhantomReference;": "phantom",
};

/** Returns the class, and the methods that it is the first to override. It has no id and no mirror yet. */
export function writeClassRecord(vm: Vm, parts: ClassParts, plan: VtablePlan): [RuntimeClass, RuntimeMethod[]] {
  const cls = new RuntimeClass(vm.views, vm.metadata.allocate(ClassRecord.Vtable + 4 * plan.length), parts);
  const { def, superclass, component } = parts;
  cls.setWord(ClassRecord.Superclass, superclass?.record ?? 0);
  writeDisplay(cls);
  if (def) {
    writeMethods(vm, cls, def.methods);
    writeFields(vm, cls, def);
  } else {
    cls.setWord(ClassRecord.State, ClassState.Initialized);
  }
  if (component) {
    cls.setWord(ClassRecord.Component, component.record);
    cls.setWord(ClassRecord.ElementShift, sizeShiftOf(component.descriptor));
    component.setWord(ClassRecord.ArrayClass, cls.record);
  }
  writeShape(vm.views, cls.record, shapeOf(cls), (bytes) => vm.metadata.allocate(bytes));
  if (def) cls.setWord(ClassRecord.AllocationBytes, cls.isFinalizable ? NEVER_INLINE_BYTES : cls.baseBytes);
  padClass(cls, vm.options.charges);
  return [cls, writeVtable(cls, plan)];
}

function writeDisplay(cls: RuntimeClass): void {
  const { superclass, component, record } = cls;
  const depth = superclass ? superclass.word(ClassRecord.Depth) + 1 : 0;
  cls.setWord(ClassRecord.Depth, depth);
  if (superclass) copyWords(cls, superclass, ClassRecord.Display, DISPLAY_DEPTH);
  if (cls.isInterface || depth >= DISPLAY_DEPTH || (component && !component.isPrimitive)) return;
  cls.setWord(ClassRecord.DisplayOffset, ClassRecord.Display + 4 * depth);
  cls.setWord(ClassRecord.Display + 4 * depth, record);
}

function writeMethods({ metadata, views }: Vm, cls: RuntimeClass, methods: readonly MethodDef[]): void {
  const first = metadata.allocate(methods.length * MethodRecord.Bytes);
  cls.setWord(ClassRecord.Methods, first);
  methods.forEach((def, index) => {
    const record = first + index * MethodRecord.Bytes;
    views.i32[(record + MethodRecord.Code) >> 2] = record;
    views.i32[(record + MethodRecord.Owner) >> 2] = cls.record;
    views.u16[(record + MethodRecord.Index) >> 1] = index;
    views.u16[(record + MethodRecord.VtableIndex) >> 1] = NO_VTABLE_INDEX;
    views.u16[(record + MethodRecord.ArgumentWords) >> 1] = argumentWordsOf(def);
  });
}

function writeFields({ metadata, roots }: Vm, cls: RuntimeClass, { staticFields }: ClassDef): void {
  const references = staticFields.filter(({ id }) => isReferenceType(id.type)).length;
  cls.setWord(ClassRecord.StaticReferences, roots.allocate(4 * references));
  cls.setWord(ClassRecord.StaticData, metadata.allocate(STATIC_PRIMITIVE_BYTES * (staticFields.length - references)));
  let end = cls.superclass?.word(ClassRecord.InstanceBytes) ?? ObjectLayout.HeaderBytes;
  for (const { isStatic, offset, type } of cls.fields) {
    if (!isStatic) end = Math.max(end, offset + (1 << sizeShiftOf(type)));
  }
  cls.setWord(ClassRecord.InstanceBytes, end);
  cls.setWord(ClassRecord.IsFinalizable, Number(needsFinalizing(cls)));
}

/** An empty `finalize`, such as Object's or Enum's, is not worth a call. */
function needsFinalizing(cls: RuntimeClass): boolean {
  const finalize = cls.declaredMethod("finalize", "()V");
  if (!finalize?.isVirtual) return cls.superclass?.isFinalizable ?? false;
  if (finalize.def.codeOffset === 0) return (finalize.accessFlags & Access.Native) !== 0;
  const { dex, unitsOffset } = cls.def!.dex.code(finalize.def.codeOffset);
  return dex.bytes[unitsOffset] !== RETURN_VOID;
}

function shapeOf(cls: RuntimeClass): ShapeDescription {
  if (cls.component?.isPrimitive) return { kind: "primitive-array", elementShift: cls.elementShift };
  if (cls.component) return { kind: "reference-array" };
  if (cls.loader.isBoot && cls.descriptor === STRING_DESCRIPTOR) return { kind: "string" };
  const referenceOffsets: number[] = [];
  let strength: Pick<ShapeDescription, "kind" | "referentOffset"> = { kind: "instance" };
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) {
    for (const field of each.fields)
      if (!field.isStatic && isReferenceType(field.type)) referenceOffsets.push(field.offset);
    const kind = each.loader.isBoot ? REFERENCE_KINDS[each.descriptor] : undefined;
    if (kind) strength = { kind, referentOffset: each.field("referent").offset };
  }
  return { ...strength, instanceBytes: cls.word(ClassRecord.InstanceBytes), referenceOffsets };
}

function writeVtable(cls: RuntimeClass, { length, entries }: VtablePlan): RuntimeMethod[] {
  const { superclass, views } = cls;
  cls.setWord(ClassRecord.VtableLength, length);
  if (superclass) copyWords(cls, superclass, ClassRecord.Vtable, superclass.word(ClassRecord.VtableLength));
  const firstOverridden: RuntimeMethod[] = [];
  for (const { position, indices, overridden } of entries) {
    const { record } = cls.methods[position];
    views.u16[(record + MethodRecord.VtableIndex) >> 1] = indices[0];
    for (const index of indices) cls.setWord(ClassRecord.Vtable + 4 * index, record);
    for (const method of overridden) {
      if (!method.isOverridden) firstOverridden.push(method);
      views.u8[method.record + MethodRecord.IsOverridden] = 1;
    }
  }
  return firstOverridden;
}

function copyWords(to: RuntimeClass, from: RuntimeClass, offset: number, count: number): void {
  const source = (from.record + offset) >> 2;
  to.views.i32.copyWithin((to.record + offset) >> 2, source, source + count);
}
