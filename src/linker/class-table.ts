import type { Address } from "../heap/views.ts";
import { type ClassParts, RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { ClassRecord, MethodRecord } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";

/** The classes of an image, in the order of their ids. Their loader is the boot loader, unless they name another. */
export type SavedClasses = readonly (readonly [descriptor: string, record: Address, loaderId?: number])[];

/** Maps records to their views. A class of the boot image gets its view when it is first asked for. */
export class ClassTable {
  private readonly byId: (RuntimeClass | undefined)[];
  private readonly savedRecords: Map<string, Address>;

  constructor(
    private readonly vm: Vm,
    private readonly saved: SavedClasses,
    private readonly partsOfSaved: (descriptor: string, loaderId?: number) => ClassParts,
  ) {
    this.byId = new Array(saved.length).fill(undefined);
    this.savedRecords = new Map(saved as Iterable<readonly [string, Address]>);
  }

  classAt(record: Address): RuntimeClass {
    const id = this.vm.views.i32[(record + ClassRecord.Id) >> 2];
    this.byId[id] ??= new RuntimeClass(this.vm.views, record, this.partsOfSaved(this.saved[id][0], this.saved[id][2]));
    return this.byId[id];
  }

  methodAt(record: Address): RuntimeMethod {
    const { i32, u16 } = this.vm.views;
    return this.classAt(i32[(record + MethodRecord.Owner) >> 2]).methods[u16[(record + MethodRecord.Index) >> 1]];
  }

  savedClass(descriptor: string, loaderId: number): RuntimeClass | undefined {
    const record = this.savedRecords.get(descriptor);
    const cls = record === undefined ? undefined : this.classAt(record);
    return cls?.loader.id === loaderId ? cls : undefined;
  }

  add(cls: RuntimeClass): void {
    cls.setWord(ClassRecord.Id, this.byId.push(cls) - 1);
  }

  all(): RuntimeClass[] {
    return this.byId.map((cls, id) => cls ?? this.classAt(this.saved[id][1]));
  }
}
