// Walks over a live VM's objects that leave the heap and its collector's marks alone.
import { forEachSlot, isReferentSlot, lowestBit } from "../../heap/shape.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../../heap/views.ts";
import type { Vm } from "../../runtime/vm.ts";

/** A set of objects, as one bit for every 8 bytes of memory. */
class Marks {
  private readonly words: Int32Array;
  private highest = 0;

  constructor(views: MemoryViews) {
    this.words = new Int32Array(views.u8.length >>> 8);
  }

  has(object: number): boolean {
    return (this.words[object >> 8] & (1 << (object >> 3))) !== 0;
  }

  /** Returns whether it is an object, and new. */
  add(object: number): boolean {
    if (object === NULL || this.has(object)) return false;
    this.words[object >> 8] |= 1 << (object >> 3);
    this.highest = Math.max(this.highest, object);
    return true;
  }

  forEach(visit: (object: Ref) => void): void {
    for (let word = 0; word <= this.highest >> 8; word++) {
      for (let bits = this.words[word]; bits !== 0; bits &= bits - 1)
        visit((((word << 5) + lowestBit(bits)) << 3) as Ref);
    }
  }
}

/** Some may be null. */
export function rootsOf(vm: Vm): number[] {
  const roots: number[] = vm.linker.allClasses().map(({ mirror }) => mirror);
  const add = (slot: Address): void => void roots.push(vm.views.loadRef(slot));
  for (let slot = vm.roots.start; slot < vm.roots.top; slot += 4) add(slot);
  vm.visitRoots(add);
  return roots;
}

/** Visits what the roots reach, weakly or strongly, in the order of addresses. */
export function forEachReachable(views: MemoryViews, roots: readonly number[], visit: (object: Ref) => void): void {
  const marks = new Marks(views);
  const pending = roots.filter((root) => marks.add(root)) as Ref[];
  const reachSlot = (slot: Address): void => {
    if (marks.add(views.loadRef(slot))) pending.push(views.loadRef(slot));
  };
  while (pending.length > 0) forEachSlot(views, pending.pop()!, reachSlot);
  marks.forEach(visit);
}

/** The objects on a shortest strong path from a root to `target`, that one first. Empty if there is none. */
export function strongPathTo(views: MemoryViews, roots: readonly number[], target: Ref): Ref[] {
  const marks = new Marks(views);
  const queue = roots.filter((root) => marks.add(root)) as Ref[];
  const holders = queue.map(() => -1);
  let head = 0;
  const reachSlot = (slot: Address): void => {
    if (isReferentSlot(views, queue[head], slot) || !marks.add(views.loadRef(slot))) return;
    queue.push(views.loadRef(slot));
    holders.push(head);
  };
  for (; head < queue.length && !marks.has(target); head++) forEachSlot(views, queue[head], reachSlot);
  const path: Ref[] = [];
  for (let at = queue.lastIndexOf(target); at >= 0; at = holders[at]) path.push(queue[at]);
  return path;
}
