import { NULL } from "../heap/views.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import { ClassRecord } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";

/** Makes Class objects. They are immortal, so loading a class never collects and code may embed their addresses. */
export class Mirrors {
  recordOffset = 0;
  private classClass: RuntimeClass | undefined;
  /** Class and its supertypes are loaded before any Class object can be laid out. */
  private readonly early: RuntimeClass[] = [];

  constructor(private readonly vm: Vm) {}

  begin(classClass: RuntimeClass): void {
    this.classClass = classClass;
    this.recordOffset = classClass.field("record").offset;
    for (const cls of this.early) this.create(cls);
  }

  create(cls: RuntimeClass): void {
    const { classClass } = this;
    if (!classClass) return void this.early.push(cls);
    const { heap, views, objects } = this.vm;
    const mirror = objects.orOutOfMemory(heap.allocateImmortal(classClass.record, classClass.baseBytes));
    cls.setWord(ClassRecord.Mirror, mirror);
    views.i32[(mirror + this.recordOffset) >> 2] = cls.record;
    heap.storeRef(mirror + classClass.field("classLoader").offset, views.loadRef(cls.loader.slot));
    heap.storeRef(mirror + classClass.field("componentType").offset, cls.component?.mirror ?? NULL);
  }
}
