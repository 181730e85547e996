import assert from "node:assert/strict";
import { test } from "node:test";
import { NULL } from "../../src/heap/views.ts";
import { LEFT, MIB, RIGHT, TestHeap } from "./test-heap.ts";

for (const kind of ["young", "full"] as const) {
  for (const strength of ["weak", "phantom"] as const) {
    test(`${kind}: a ${strength} reference is cleared and queued only once nothing holds its referent`, () => {
      const t = new TestHeap();
      const target = t.root(t.node());
      const reference = t.reference(strength, target);
      t.heap.collect("explicit", kind);
      assert.equal(t.referentOf(reference), t.at(target));
      assert.equal(t.heap.takeClearedReference(), NULL);

      t.release(target);
      assert.equal(t.heap.collect("explicit", kind).hasPendingReferences, true);
      assert.equal(t.referentOf(reference), NULL);
      assert.equal(t.heap.takeClearedReference(), t.at(reference));
      assert.equal(t.heap.takeClearedReference(), NULL);
    });
  }

  test(`${kind}: weak references are cleared before finalization, and phantom ones after it`, () => {
    const t = new TestHeap();
    const target = t.root(t.node(7));
    const child = t.node(8);
    t.heap.storeRef(t.at(target) + LEFT, child);
    t.heap.registerFinalizer(t.at(target));
    const [weak, phantom] = [t.reference("weak", target), t.reference("phantom", target)];
    t.release(target);

    t.heap.collect("explicit", kind);
    assert.equal(t.referentOf(weak), NULL);
    assert.equal(t.heap.hasFinalizable, true);
    const revived = t.heap.takeFinalizable();
    assert.deepEqual([t.valueOf(revived), t.valueOf(t.at(revived + LEFT))], [7, 8]);
    assert.equal(t.referentOf(phantom), revived);

    t.heap.collect("explicit", kind);
    assert.equal(t.referentOf(phantom), NULL);
    assert.equal(t.heap.takeFinalizable(), NULL);
  });

  test(`${kind}: a weak handle follows its object and is zeroed when it dies`, () => {
    const t = new TestHeap();
    const kept = t.root(t.node());
    const [toKept, toDead] = [t.weakRoot(t.at(kept)), t.weakRoot(t.node())];
    t.heap.collect("stress", kind);
    assert.deepEqual([t.at(toKept), t.at(toDead)], [t.at(kept), NULL]);
  });
}

test("a weak table keeps its objects through young collections and loses them in a full one", () => {
  const t = new TestHeap();
  const kept = t.root(t.node(1));
  t.heap.storeRef(t.weakTableSlot(0), t.at(kept));
  t.heap.storeRef(t.weakTableSlot(1), t.node(2));
  t.heap.storeRef(t.staticSlot(299), t.node(3));
  for (let round = 0; round < 3; round++) t.heap.collect("explicit", "young");
  assert.equal(t.valueOf(t.at(t.weakTableSlot(1))), 2);
  t.heap.collect("stress");
  assert.deepEqual([t.at(t.weakTableSlot(0)), t.at(t.weakTableSlot(1))], [t.at(kept), NULL]);
  assert.equal(t.valueOf(t.at(t.staticSlot(299))), 3);
});

test("a soft reference is kept until the alternative is running out of memory", () => {
  const t = new TestHeap(8 * MIB);
  const cache = t.root(t.bytes(5 * MIB));
  const soft = t.reference("soft", cache);
  t.release(cache);
  for (let round = 0; round < 10; round++) assert.notEqual(t.bytes(2 * MIB), NULL);
  t.heap.collect("explicit");
  assert.notEqual(t.referentOf(soft), NULL);

  assert.notEqual(t.bytes(5 * MIB), NULL);
  assert.equal(t.referentOf(soft), NULL);
});

test("finalizable objects that hold each other are queued by one collection, and stay alive until taken", () => {
  const t = new TestHeap();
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
    values.push(t.valueOf(object));
    if (t.valueOf(object) > 0) assert.equal(t.valueOf(t.at(object + RIGHT)), t.valueOf(object) - 1);
    t.heap.collect("stress", values.length % 2 ? "young" : "full");
  }
  assert.deepEqual(values, [...Array(100).keys()]);
  t.heap.collect("explicit");
  assert.equal(t.heap.usedBytes, 0);
});

test("an unreachable reference object is not queued", () => {
  const t = new TestHeap();
  const target = t.root(t.node());
  t.release(t.reference("weak", target));
  t.release(target);
  assert.equal(t.heap.collect("explicit").hasPendingReferences, false);
});
