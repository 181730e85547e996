import assert from "node:assert/strict";
import { test } from "node:test";
import { elementSlot, KIB, LEFT, MIB, NODE_BYTES, RIGHT, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { arrayBytes } from "../../src/heap/shape.ts";
import { NULL } from "../../src/heap/views.ts";

const TABLE_LENGTH = 20_000;

/** Statics: 0 is a large table whose last element is a list, 1 a pinned array, 2 an immortal node. */
function bootedHeap(): TestHeap {
  const t = new TestHeap();
  t.heap.storeRef(t.staticSlot(0), t.references(TABLE_LENGTH));
  t.heap.storeRef(t.staticSlot(1), t.heap.allocatePinned(t.shapes.bytes, arrayBytes(0, 10), 10));
  t.heap.storeRef(t.staticSlot(2), t.heap.allocateImmortal(t.shapes.node, NODE_BYTES));
  const list = t.root(NULL);
  for (let value = 0; value < 1000; value++) {
    t.bytes(4 * KIB);
    t.prepend(list, value);
  }
  t.heap.storeRef(elementSlot(t.at(t.staticSlot(0)), TABLE_LENGTH - 1), t.at(list));
  t.release(list);
  return t;
}

test("freezing keeps pinned and immortal addresses, drops garbage and charges nothing", () => {
  const t = bootedHeap();
  const fixed = () => [t.at(t.staticSlot(1)), t.at(t.staticSlot(2))];
  const before = fixed();
  const ranges = t.heap.freeze();
  assert.deepEqual(fixed(), before);
  assert.equal(t.heap.usedBytes, 0);
  assert.ok(ranges.reduce((sum, { start, end }) => sum + end - start, 0) < 128 * KIB);
  t.heap.verify();
});

test("a heap of another size adopts an image, whose objects then keep new ones alive", () => {
  const original = bootedHeap();
  const ranges = original.heap.freeze();
  const t = new TestHeap(2 * MIB);
  for (const { start, end } of ranges) t.views.u8.set(original.views.u8.subarray(start, end), start);
  t.heap.adoptImage(ranges);
  t.fill(t.staticSlot(0), original.at(original.staticSlot(0)));

  const table = t.at(t.staticSlot(0));
  const list = t.at(elementSlot(table, TABLE_LENGTH - 1));
  assert.equal(t.heap.isImmortal(list), true);
  t.heap.storeRef(list + LEFT, t.node(-1));
  t.heap.storeRef(elementSlot(table, 15_000), t.node(-2));
  for (let round = 0; round < 50; round++) assert.notEqual(t.bytes(MIB), NULL);
  for (const kind of ["young", "full", "full"] as const) t.heap.collect("stress", kind);

  assert.equal(t.heap.usedBytes, 2 * NODE_BYTES);
  assert.deepEqual([t.valueOf(t.at(list + LEFT)), t.valueOf(t.at(elementSlot(table, 15_000)))], [-1, -2]);
  const values = [];
  for (let node = list; node !== NULL; node = t.at(node + RIGHT)) values.push(t.valueOf(node));
  assert.deepEqual(values, [...Array(1000).keys()].reverse());
});

test("an object that becomes immortal in a gap of the image is not taken for part of it", () => {
  const original = new TestHeap();
  original.bytes(100 * KIB);
  const kept = original.heap.allocateImmortal(original.shapes.node, NODE_BYTES);
  const ranges = original.heap.freeze();
  const t = new TestHeap();
  for (const { start, end } of ranges) t.views.u8.set(original.views.u8.subarray(start, end), start);
  t.heap.adoptImage(ranges);
  const later = t.heap.allocateImmortal(t.shapes.node, NODE_BYTES);
  assert.ok(later < ranges.at(-1)!.end, "the image has a gap");
  assert.deepEqual([t.heap.isInImage(kept), t.heap.isInImage(later)], [true, false]);
});
