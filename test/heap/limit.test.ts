import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_HEAP_BYTES, PAGE_BYTES } from "../../src/heap/layout.ts";
import { arrayBytes } from "../../src/heap/shape.ts";
import { FixedLimit } from "../../src/heap/sizing.ts";
import { NULL } from "../../src/heap/views.ts";
import { elementSlot, KIB, MIB, NODE_BYTES, RIGHT, TestHeap } from "./test-heap.ts";

function fillWithNodes(t: TestHeap): number {
  const list = t.root(NULL);
  let count = 0;
  while (t.prepend(list)) count++;
  return count;
}

for (const limitBytes of [64 * KIB, 2 * MIB, 5 * MIB + 8 * KIB]) {
  test(`a limit of ${limitBytes} bytes holds exactly that much, and all of it again once released`, () => {
    const t = new TestHeap(limitBytes);
    assert.equal(fillWithNodes(t), Math.floor(limitBytes / NODE_BYTES));
    assert.equal(t.heap.lastFailure?.cause, "limit");
    assert.equal(t.heap.lastFailure.requestedBytes, NODE_BYTES);
    t.handleCount = 0;
    assert.equal(fillWithNodes(t), Math.floor(limitBytes / NODE_BYTES));
  });
}

test("large primitive arrays are charged whole 4 KiB pages, and large reference arrays their size", () => {
  const t = new TestHeap();
  const chargeOf = (allocate: () => unknown): number => {
    const before = t.heap.allocatedBytes;
    allocate();
    return t.heap.allocatedBytes - before;
  };
  assert.deepEqual(
    [12267, 12277, MIB].map((length) => chargeOf(() => t.bytes(length))),
    [12280, 16384, 1052672],
  );
  assert.equal(
    chargeOf(() => t.references(5000)),
    20016,
  );
});

test("a request beyond any heap fails by the limit and harms nothing", () => {
  const t = new TestHeap();
  const kept = t.root(t.node(5));
  const length = 2 ** 31 - 1;
  assert.equal(t.heap.allocate(t.shapes.longs, arrayBytes(3, length), length), NULL);
  assert.equal(t.heap.lastFailure?.cause, "limit");
  assert.equal(t.valueOf(t.at(kept)), 5);
});

test("the policy may give up on an object that would fit", () => {
  const sizing = Object.assign(new FixedLimit(2 * MIB), { recoveredEnough: () => false });
  const t = new TestHeap(2 * MIB, { sizing });
  t.bytes(1.5 * MIB);
  assert.equal(t.bytes(1.5 * MIB), NULL);
  assert.equal(t.heap.lastFailure?.cause, "too-little-free");
});

test("an overdraft admits objects into a full heap without a collection, and only while it is granted", () => {
  const t = new TestHeap(2 * MIB);
  fillWithNodes(t);
  const collections = t.events.length;
  t.heap.overdraftBytes = 4 * KIB;
  t.root(t.bytes(KIB));
  assert.equal(t.events.length, collections);
  t.heap.overdraftBytes = 0;
  assert.equal(t.node(), NULL);
});

test("the space between scattered survivors serves one large object", () => {
  const t = new TestHeap(8 * MIB);
  const table = t.root(t.references(7000));
  for (let index = 0; index < 7000; index++) {
    const chunk = t.bytes(KIB);
    t.heap.storeRef(elementSlot(t.at(table), index), chunk);
  }
  t.heap.collect("explicit");
  for (let index = 0; index < 7000; index += 2) t.heap.storeRef(elementSlot(t.at(table), index), NULL);
  assert.notEqual(t.bytes(4 * MIB), NULL);
});

test("holes are reused, and compaction gives their pages back", () => {
  const t = new TestHeap();
  const count = 20_000;
  const table = t.root(t.references(count));
  const populate = (length: number): void => {
    for (let index = 0; index < count; index++) {
      if (t.at(elementSlot(t.at(table), index)) !== NULL) continue;
      const chunk = t.bytes(length);
      t.heap.storeRef(elementSlot(t.at(table), index), chunk);
    }
  };
  const thin = (): void => {
    for (let index = 0; index < count; index++) if (index % 8) t.heap.storeRef(elementSlot(t.at(table), index), NULL);
    t.heap.collect("explicit");
  };
  populate(400);
  t.heap.collect("explicit");
  const { footprintBytes } = t.heap;
  for (const length of [300, 100]) {
    thin();
    populate(length);
    t.heap.collect("explicit");
    assert.ok(t.heap.footprintBytes <= footprintBytes);
  }
  thin();
  assert.equal(t.heap.collect("stress").compacted, true);
  assert.ok(t.heap.footprintBytes <= 1.05 * t.heap.usedBytes + 2 * PAGE_BYTES);
});

test("the heap compacts before it reports that no run of pages is long enough", () => {
  const t = new TestHeap(MAX_HEAP_BYTES, { verifyHeap: false });
  // Large arrays that nothing touches cost no memory, and push each batch of old pages further up.
  const spacers = [];
  for (let round = 0; round < 4; round++) {
    spacers.push(t.root(t.bytes(240 * MIB)));
    for (let index = 0; index < 50; index++) t.root(t.bytes(10 * KIB));
    t.heap.collect("explicit");
  }
  for (const spacer of spacers) t.release(spacer);
  t.heap.collect("explicit");
  assert.equal(
    t.events.some((event) => event.compacted),
    false,
  );
  assert.notEqual(t.bytes(300 * MIB), NULL);
  assert.equal(t.events.at(-1)?.compacted, true);
});

test("short-lived objects, small or large, never cause a full collection or a growing footprint", () => {
  const t = new TestHeap(256 * MIB, { verifyHeap: false });
  for (let round = 0; round < 2000; round++) {
    t.bytes(50 * KIB);
    for (let index = 0; index < 100; index++) t.node();
  }
  assert.ok(t.events.length > 50 && t.events.every(({ kind }) => kind === "young"));
  assert.ok(t.heap.footprintBytes < 2 * MIB);
});

test("a list of millions, closed into a cycle, survives every kind of collection and is then freed", () => {
  const t = new TestHeap(128 * MIB, { verifyHeap: false });
  const count = 2_000_000;
  const [list, tail] = [t.root(t.node(0)), t.root(NULL)];
  t.fill(tail, t.at(list));
  for (let value = 1; value < count; value++) t.prepend(list, value);
  t.heap.storeRef(t.at(tail) + RIGHT, t.at(list));
  t.heap.collect("stress");
  let node = t.at(list);
  let inOrder = 0;
  for (; inOrder < count && t.valueOf(node) === count - 1 - inOrder; inOrder++) node = t.at(node + RIGHT);
  assert.deepEqual([inOrder, node], [count, t.at(list)]);
  t.handleCount = 0;
  assert.equal(t.heap.collect("explicit").usedBytes, 0);
});
