// Writes a VM's heap as ART would. Ids are addresses, and only what the roots reach, weakly or strongly, is written.

import type { ByteSink } from "../../formats/byte-source.ts";
import { type ClassRecord, HeapId, type RootRecord, typeOfDescriptor, ValueType } from "../../formats/hprof/tags.ts";
import { type HprofOptions, HprofWriter } from "../../formats/hprof/writer.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField } from "../../runtime/classes/members.ts";
import { sizeShiftOf, typeNameOf } from "../../runtime/classes/names.ts";
import { instanceFieldsOf } from "../../runtime/inspection.ts";
import { FixedCell, Global, LockWord, ObjectLayout } from "../../runtime/layout.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { GuestThread } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ART_CLASS_FIELD } from "./heap-class.ts";
import { forEachReachable } from "./reachable.ts";

export interface VmHprofOptions extends Pick<HprofOptions, "dialect"> {
  /** The contents of larger primitive arrays and strings are left out. */
  readonly maxArrayBytes?: number;
  /** Writes just these objects, besides the classes. References to others dangle. */
  readonly only?: ReadonlySet<Ref> | undefined;
}

const HEADER_FIELDS = [
  { name: ART_CLASS_FIELD, type: ValueType.Object },
  { name: "shadow$_monitor_", type: ValueType.Int },
];
const STRING_FIELDS = [
  { name: "count", type: ValueType.Int },
  { name: "hash", type: ValueType.Int },
  { name: "value", type: ValueType.Object },
];
const MAX_TRACE_FRAMES = 1024;

export function writeVmHprof(vm: Vm, sink: ByteSink, options: VmHprofOptions): void {
  new VmDumper(vm, sink, options).write();
}

/** Where an instance's values are, in the order of the file. */
interface Slots {
  readonly offsets: readonly number[];
  readonly widths: readonly number[];
  readonly bytes: number;
}

class VmDumper {
  private readonly writer: HprofWriter;
  private readonly stringClass: RuntimeClass;
  private readonly classClass: RuntimeClass;
  private readonly slotsByClass = new Map<RuntimeClass, Slots>();

  constructor(
    private readonly vm: Vm,
    sink: ByteSink,
    private readonly options: VmHprofOptions,
  ) {
    this.writer = new HprofWriter(sink, { dialect: options.dialect, timeMs: vm.host.wallClockMs() });
    this.stringClass = vm.linker.bootClass(STRING_DESCRIPTOR);
    this.classClass = vm.linker.bootClass("Ljava/lang/Class;");
  }

  write(): void {
    const { vm, writer } = this;
    const classes = new Map(vm.linker.allClasses().map((cls) => [cls, this.recordOf(cls)]));
    for (const [cls, record] of classes) writer.declareClass(this.nameOf(cls), record);
    const roots = [...this.threadRoots(), ...this.globalRoots(classes)];
    for (const root of roots) writer.root(root);
    for (const [cls, record] of classes) {
      this.setHeapOf(cls.mirror);
      writer.classDump(record);
    }
    const statics = [...classes.values()]
      .flatMap((record) => record.statics)
      .filter(({ type }) => type === ValueType.Object);
    const ids = [...roots.map(({ id }) => id), ...statics.map(({ value }) => value as number)];
    if (this.options.only) for (const object of this.options.only) this.writeObject(object);
    else forEachReachable(vm.views, ids, (object) => this.writeObject(object));
    writer.end();
  }

  private nameOf({ descriptor }: RuntimeClass): string {
    if (this.options.dialect === "android" || descriptor.length === 1) return typeNameOf(descriptor);
    return descriptor[0] === "L" ? descriptor.slice(1, -1) : descriptor;
  }

  private recordOf(cls: RuntimeClass): ClassRecord {
    const { views, values } = this.vm;
    const valued = (name: string, { type }: RuntimeField, address: Address) => {
      const shift = sizeShiftOf(type);
      const value =
        shift === 0 ? views.i8[address] : shift === 1 ? views.i16[address >> 1] : values.read(type[0], address);
      return { name, type: typeOfDescriptor(type), value };
    };
    const statics = [
      ...cls.fields.filter((field) => field.isStatic).map((field) => valued(field.name, field, field.offset)),
      ...declaredFieldsOf(this.classClass).map((field) =>
        valued(`$class$${field.name}`, field, cls.mirror + field.offset),
      ),
    ];
    const declared = declaredFieldsOf(cls).map(({ name, type }) => ({ name, type: typeOfDescriptor(type) }));
    const isObject = cls.descriptor === "Ljava/lang/Object;";
    return {
      id: cls.mirror,
      superId: cls.superclass?.mirror ?? NULL,
      loaderId: cls.loader.isBoot ? NULL : views.loadRef(cls.loader.slot),
      instanceBytes: cls === this.stringClass ? 16 : cls.def ? cls.baseBytes : 0,
      statics,
      fields: isObject ? HEADER_FIELDS : cls === this.stringClass ? STRING_FIELDS : declared,
    };
  }

  private threadRoots(): RootRecord[] {
    const { scheduler } = this.vm;
    return [...scheduler.threads.values()].flatMap((thread) => this.rootsOf(thread)).filter(({ id }) => id !== NULL);
  }

  /** Also writes the thread's stack trace. A root in a frame that traces hide is given to the frame's caller. */
  private rootsOf(thread: GuestThread): RootRecord[] {
    const { stack, scheduler, views, linker, handles } = this.vm;
    const threadSerial = thread.id;
    const top = scheduler.topOf(thread);
    const frames = stack.capture(MAX_TRACE_FRAMES, top).map((position) => ({
      className: this.nameOf(position.method.owner),
      method: position.method.name,
      signature: position.method.proto.descriptor,
      sourceFile: position.method.owner.def?.sourceFile ?? "",
      line: linker.lineAt(position),
    }));
    const trace = this.writer.stackTrace(threadSerial, frames);
    const roots: RootRecord[] = [{ kind: "thread", id: handles.get(thread.object), threadSerial, detail: trace }];
    let [frame, depth] = [top, 0];
    stack.visitRoots(top, (slot) => {
      while (stack.tagOf(frame) !== FixedCell.Bottom && slot >= stack.callerOf(frame)) {
        depth += stack.positionsOf(frame).filter(({ method }) => !method.owner.isHidden).length;
        frame = stack.callerOf(frame);
      }
      roots.push({
        kind: "local variable",
        id: views.loadRef(slot),
        threadSerial,
        detail: depth < frames.length ? depth : -1,
      });
    });
    return roots;
  }

  /** The table of roots also holds the static fields, which belong to their classes. */
  private globalRoots(classes: ReadonlyMap<RuntimeClass, ClassRecord>): RootRecord[] {
    const { views, roots: table, handles, strings } = this.vm;
    const roots: RootRecord[] = [...classes.values()].map(({ id }) => ({ kind: "class", id }));
    const staticSlots = new Set(
      [...classes.keys()].flatMap((cls) => cls.fields.filter((field) => field.isStatic).map((field) => field.offset)),
    );
    const literalSlots = new Set(strings.literals.all().map(([, slot]) => slot));
    const add = (slot: Address): void => {
      const id = views.loadRef(slot);
      if (id !== NULL) roots.push({ kind: literalSlots.has(slot) ? "interned string" : "VM internal", id });
    };
    for (let slot = table.start; slot < table.top; slot += 4) if (!staticSlots.has(slot)) add(slot);
    handles.forEach(add);
    add(Global.Exception);
    return roots;
  }

  private setHeapOf(object: Ref): void {
    this.writer.setHeap(this.vm.heap.isInImage(object) ? HeapId.Image : HeapId.App);
  }

  private writeObject(object: Ref): void {
    const { vm, writer } = this;
    const cls = vm.classOf(object);
    if (cls === this.classClass) return;
    this.setHeapOf(object);
    if (cls === this.stringClass) return this.writeString(object);
    if (cls.component === undefined) {
      const { offsets, widths, bytes } = this.slotsOf(cls);
      writer.instance(object, cls.mirror, bytes + ObjectLayout.HeaderBytes);
      for (let i = 0; i < offsets.length; i++) writer.littleEndian(vm.views.u8, object + offsets[i], widths[i], 1);
      return this.writeHeader(cls);
    }
    if (!cls.component.isPrimitive) return writer.objectArray(object, cls.mirror, vm.objects.intsOf(object));
    const [shift, length] = [cls.elementShift, vm.objects.lengthOf(object)];
    if (!this.beginArray(object, typeOfDescriptor(cls.component.descriptor), length, length * (1 << shift))) return;
    writer.littleEndian(vm.views.u8, object + arrayDataOffset(shift), 1 << shift, length);
  }

  /** ART has bytes only for ASCII. Our Latin-1 strings are charged as its two-byte ones, and are written so. */
  private writeString(string: Ref): void {
    const { writer } = this;
    const { i32, u8 } = this.vm.views;
    const flags = i32[(string + ObjectLayout.Lock) >> 2] & LockWord.StringFlags;
    const [data, byteLength] = [string + ObjectLayout.Data, this.vm.objects.lengthOf(string)];
    const width = flags & LockWord.Utf16 ? 2 : 1;
    const length = byteLength / width;
    const arrayId = string + (length === 0 ? 8 : 16);
    writer.instance(string, this.stringClass.mirror, 20);
    for (const word of [length, i32[(data + byteLength + 3) >> 2], arrayId]) writer.value(ValueType.Int, word);
    this.writeHeader(this.stringClass);
    if (!this.beginArray(arrayId, flags === 0 ? ValueType.Byte : ValueType.Char, length, byteLength)) return;
    if (flags === LockWord.Padded) for (let i = 0; i < length; i++) writer.value(ValueType.Char, u8[data + i]);
    else writer.littleEndian(u8, data, width, length);
  }

  private beginArray(id: number, type: ValueType, length: number, bytes: number): boolean {
    const hasContents = bytes <= (this.options.maxArrayBytes ?? bytes);
    this.writer.primitiveArray(id, type, length, hasContents);
    return hasContents;
  }

  private writeHeader(cls: RuntimeClass): void {
    this.writer.value(ValueType.Object, cls.mirror);
    this.writer.value(ValueType.Int, 0);
  }

  private slotsOf(cls: RuntimeClass): Slots {
    let slots = this.slotsByClass.get(cls);
    if (slots === undefined) {
      const fields = instanceFieldsOf(cls);
      const widths = fields.map(({ type }) => 1 << sizeShiftOf(type));
      slots = { offsets: fields.map(({ offset }) => offset), widths, bytes: widths.reduce((a, b) => a + b, 0) };
      this.slotsByClass.set(cls, slots);
    }
    return slots;
  }
}

const declaredFieldsOf = (cls: RuntimeClass): RuntimeField[] => cls.fields.filter((field) => !field.isStatic);
