import { NULL, type Ref } from "../../heap/views.ts";
import type { Vm } from "../../runtime/vm.ts";
import { RpcError, refuse } from "./parameters.ts";
import type { Sentinel } from "./protocol.ts";

/** Well above what one answer holds. */
const RING_SLOTS = 1 << 14;

/** Ids follow their objects without keeping them alive. As in Dart, the oldest expire as new ones are given. */
export class ObjectIds {
  private readonly firstSlot: number;
  private given = 0;

  constructor(private readonly vm: Vm) {
    this.firstSlot = vm.metadata.allocate(4 * RING_SLOTS) >> 2;
    vm.weakRootSources.push((visit) => {
      for (let slot = this.firstSlot, end = slot + Math.min(this.given, RING_SLOTS); slot < end; slot++) {
        if (vm.views.i32[slot] !== NULL) visit(4 * slot);
      }
    });
  }

  idOf(object: Ref): string {
    this.vm.views.i32[this.firstSlot + (this.given % RING_SLOTS)] = object;
    return `objects/${this.given++}`;
  }

  find(id: string): Ref | Sentinel {
    const number = Number(/^objects\/(\d+)$/.exec(id)?.[1]);
    if (!(number < this.given))
      refuse(RpcError.InvalidParams, "No object has had that id. Take one from getInstances.");
    if (number < this.given - RING_SLOTS) return { type: "Sentinel", kind: "Expired" };
    const object = this.vm.views.i32[this.firstSlot + (number % RING_SLOTS)] as Ref;
    return object === NULL ? { type: "Sentinel", kind: "Collected" } : object;
  }
}
