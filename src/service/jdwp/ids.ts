import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Handle } from "../../runtime/handles.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ErrorCode, refuse } from "./protocol.ts";

/** The VM needs handles too. */
const MAX_PINS = 1 << 16;

/** What a client calls things. It can name only what it has been told of, so no id is ever taken for an address. */
export class Ids {
  readonly classes = new IdTable<RuntimeClass>(ErrorCode.InvalidClass);
  readonly methods = new IdTable<RuntimeMethod>(ErrorCode.InvalidMethod);
  readonly fields = new IdTable<RuntimeField>(ErrorCode.InvalidField);
  readonly objects: ObjectIds;

  constructor(readonly vm: Vm) {
    this.objects = new ObjectIds(vm);
  }
}

class IdTable<Item> {
  private readonly items: Item[] = [];
  private readonly ids = new Map<Item, number>();

  constructor(private readonly unknown: ErrorCode) {}

  idOf(item: Item | undefined): number {
    if (item === undefined) return 0;
    if (!this.ids.has(item)) this.ids.set(item, this.items.push(item));
    return this.ids.get(item)!;
  }

  get(id: number): Item {
    return this.items[id - 1] ?? refuse(this.unknown);
  }
}

/** An id does not keep its object alive, so looking at a program does not change what it needs. */
class ObjectIds {
  /** The weak root of each id. */
  private readonly slots = new Map<number, Address>();
  private readonly freeSlots: Address[] = [];
  /** By address, so it lasts only until the next collection. */
  private ids: Map<Ref, number> | undefined;
  private lastId = 0;
  /** By id: the objects whose collection the client has disabled. */
  private readonly pins = new Map<number, { readonly handle: Handle; count: number }>();
  /** The ids of what the client has made or been handed since the program last ran. Nothing else may hold those. */
  private readonly fresh: number[] = [];

  constructor(private readonly vm: Vm) {
    vm.weakRootSources.push((visit) => {
      this.ids = undefined;
      for (const slot of this.slots.values()) visit(slot);
    });
  }

  idOf(object: Ref): number {
    if (object === NULL) return 0;
    this.ids ??= this.listSurvivors();
    if (!this.ids.has(object)) {
      const slot = this.freeSlots.pop() ?? this.vm.metadata.allocate(4);
      this.vm.views.i32[slot >> 2] = object;
      this.slots.set(++this.lastId, slot);
      this.ids.set(object, this.lastId);
    }
    return this.ids.get(object)!;
  }

  /** NULL once the object has been collected. */
  find(id: number): Ref {
    if (id < 1 || id > this.lastId) refuse(ErrorCode.InvalidObject);
    const slot = this.slots.get(id);
    return slot === undefined ? NULL : this.vm.views.loadRef(slot);
  }

  get(id: number): Ref {
    return this.find(id) || refuse(ErrorCode.InvalidObject);
  }

  pin(id: number): void {
    if (this.pins.size >= MAX_PINS) refuse(ErrorCode.OutOfMemory);
    const pin = this.pins.get(id) ?? { handle: this.vm.handles.create(this.get(id)), count: 0 };
    pin.count++;
    this.pins.set(id, pin);
  }

  unpin(id: number): void {
    const pin = this.pins.get(id);
    if (!pin || --pin.count > 0) return;
    this.pins.delete(id);
    this.vm.handles.release(pin.handle);
  }

  /** Returns the object, which then lives until `releaseFresh`. */
  keepFresh(object: Ref): Ref {
    if (object === NULL || this.pins.size >= MAX_PINS) return object;
    this.fresh.push(this.idOf(object));
    this.pin(this.idOf(object));
    return object;
  }

  releaseFresh(): void {
    for (const id of this.fresh.splice(0)) this.unpin(id);
  }

  /** The client has gone. */
  clear(): void {
    for (const { handle } of this.pins.values()) this.vm.handles.release(handle);
    for (const slot of this.slots.values()) this.freeSlots.push(slot);
    this.pins.clear();
    this.slots.clear();
    this.fresh.length = 0;
    this.ids = undefined;
  }

  private listSurvivors(): Map<Ref, number> {
    const ids = new Map<Ref, number>();
    for (const [id, slot] of this.slots) {
      const object = this.vm.views.loadRef(slot);
      if (object !== NULL) ids.set(object, id);
      else if (this.slots.delete(id)) this.freeSlots.push(slot);
    }
    return ids;
  }
}
