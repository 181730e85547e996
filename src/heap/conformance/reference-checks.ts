/** References, finalizers and each kind of root. */
import type { GcEvent } from "../binding.ts";
import { NULL } from "../views.ts";
import { type Checks, expect, expectEqual } from "./check.ts";
import { elementSlot, LEFT, MIB, RIGHT } from "./test-heap.ts";

const clearing = (kind: GcEvent["kind"], strength: "weak" | "phantom"): Checks => ({
  [`${kind}: a ${strength} reference is cleared and queued only once nothing holds its referent`](newHeap) {
    const t = newHeap();
    const target = t.root(t.node());
    const reference = t.reference(strength, target);
    t.heap.collect("explicit", kind);
    expectEqual(t.referentOf(reference), t.at(target), "the referent");
    expectEqual(t.heap.takeClearedReference(), NULL, "the queue's head");

    t.release(target);
    expect(t.heap.collect("explicit", kind).hasPendingReferences, "the collection reports a pending reference");
    expectEqual(t.referentOf(reference), NULL, "the dead referent");
    expectEqual([t.heap.takeClearedReference(), t.heap.takeClearedReference()], [t.at(reference), NULL], "the queue");
  },
});

const ofKind = (kind: GcEvent["kind"]): Checks => ({
  ...clearing(kind, "weak"),
  ...clearing(kind, "phantom"),

  [`${kind}: weak references are cleared before finalization, and phantom ones after it`](newHeap) {
    const t = newHeap();
    const target = t.root(t.node(7));
    const child = t.node(8);
    t.heap.storeRef(t.at(target) + LEFT, child);
    t.heap.registerFinalizer(t.at(target));
    const [weak, phantom] = [t.reference("weak", target), t.reference("phantom", target)];
    t.release(target);

    t.heap.collect("explicit", kind);
    expectEqual(t.referentOf(weak), NULL, "the weak referent");
    const revived = t.heap.takeFinalizable();
    expect(revived !== NULL, "the object is queued for finalization");
    expectEqual([t.valueOf(revived), t.valueOf(t.at(revived + LEFT))], [7, 8], "what the finalizer sees");
    expectEqual(t.referentOf(phantom), revived, "the phantom referent");

    t.heap.collect("explicit", kind);
    expectEqual([t.referentOf(phantom), t.heap.takeFinalizable()], [NULL, NULL], "what is left after finalization");
  },

  [`${kind}: a weak handle follows its object and is zeroed when it dies`](newHeap) {
    const t = newHeap();
    const toDead = t.weakRoot(t.node());
    const kept = t.root(t.node());
    const toKept = t.weakRoot(t.at(kept));
    t.heap.collect("stress", kind);
    expectEqual([t.at(toKept), t.at(toDead)], [t.at(kept), NULL], "the weak handles");
  },
});

export const REFERENCE_CHECKS: Checks = {
  ...ofKind("young"),
  ...ofKind("full"),

  "a weak table keeps its objects through young collections and loses them in a full one"(newHeap) {
    const t = newHeap();
    const kept = t.root(t.node(1));
    t.heap.storeRef(t.weakTableSlot(0), t.at(kept));
    t.heap.storeRef(t.weakTableSlot(1), t.node(2));
    t.heap.storeRef(t.staticSlot(299), t.node(3));
    const kinds = [0, 1, 2].map(() => t.heap.collect("explicit", "young").kind);
    if (!kinds.includes("full")) expectEqual(t.valueOf(t.at(t.weakTableSlot(1))), 2, "the weakly held value");
    t.heap.collect("stress");
    expectEqual([t.at(t.weakTableSlot(0)), t.at(t.weakTableSlot(1))], [t.at(kept), NULL], "the weak table");
    expectEqual(t.valueOf(t.at(t.staticSlot(299))), 3, "the static's value");
  },

  "references that are copied in bulk into an old array keep their new objects alive"(newHeap) {
    const t = newHeap();
    const old = t.root(t.references(1000));
    // Under stress, a concurrent collector is left half-way through a mark.
    t.heap.collect("stress");
    const source = t.root(t.references(1));
    const element = t.node(5);
    t.heap.storeRef(elementSlot(t.at(source), 0), element);
    t.heap.rememberRange(elementSlot(t.at(old), 500), 4);
    t.fill(elementSlot(t.at(old), 500), element);
    t.release(source);
    t.heap.collect("explicit", "young");
    expectEqual(t.valueOf(t.at(elementSlot(t.at(old), 500))), 5, "the copied element's value");
  },

  "a soft reference is kept until the alternative is running out of memory"(newHeap) {
    const t = newHeap(8 * MIB);
    const cache = t.root(t.bytes(5 * MIB));
    const soft = t.reference("soft", cache);
    t.release(cache);
    for (let round = 0; round < 10; round++) expect(t.bytes(2 * MIB) !== NULL, "garbage makes room");
    t.heap.collect("explicit");
    expect(t.referentOf(soft) !== NULL, "the soft reference holds");

    expect(t.bytes(5 * MIB) !== NULL, "the soft referent makes room");
    expectEqual(t.referentOf(soft), NULL, "the soft referent");
  },

  "finalizable objects that hold each other are queued by one collection, and stay alive until taken"(newHeap) {
    const t = newHeap();
    const list = t.root(NULL);
    for (let value = 0; value < 100; value++) {
      t.prepend(list, value);
      t.heap.registerFinalizer(t.at(list));
      if (value === 50) t.heap.collect("explicit");
    }
    t.release(list);
    t.heap.collect("explicit");
    const values: number[] = [];
    for (let object = t.heap.takeFinalizable(); object !== NULL; object = t.heap.takeFinalizable()) {
      const value = t.valueOf(object);
      values.push(value);
      if (value > 0) expectEqual(t.valueOf(t.at(object + RIGHT)), value - 1, "the next node's value");
      t.heap.collect("stress", values.length % 2 ? "young" : "full");
    }
    expectEqual(values, [...Array(100).keys()], "the order of finalization");
    expectEqual(t.heap.collect("explicit").usedBytes, 0, "what is left");
  },

  "a cleared reference stays alive in its queue until taken"(newHeap) {
    const t = newHeap();
    const target = t.root(t.node());
    const reference = t.reference("weak", target);
    t.release(target);
    t.heap.collect("explicit");
    t.release(reference);
    for (const kind of ["young", "full"] as const) t.heap.collect("stress", kind);
    expectEqual(t.views.i32[t.heap.takeClearedReference() >> 2], t.shapes.weak, "the queued object's shape");
  },

  "an unreachable reference object is not queued"(newHeap) {
    const t = newHeap();
    const target = t.root(t.node());
    t.release(t.reference("weak", target));
    t.release(target);
    expect(!t.heap.collect("explicit").hasPendingReferences, "nothing is pending");
  },
};
