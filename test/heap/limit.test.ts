import assert from "node:assert/strict";
import { test } from "node:test";
import { elementSlot, KIB, MIB, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { MAX_HEAP_BYTES, PAGE_BYTES } from "../../src/heap/layout.ts";
import { FixedLimit } from "../../src/heap/sizing.ts";
import { NULL } from "../../src/heap/views.ts";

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

test("the policy may give up on an object that would fit", () => {
  const sizing = Object.assign(new FixedLimit(2 * MIB), { recoveredEnough: () => false });
  const t = new TestHeap(2 * MIB, { sizing });
  t.bytes(1.5 * MIB);
  assert.equal(t.bytes(1.5 * MIB), NULL);
  assert.equal(t.heap.lastFailure?.cause, "too-little-free");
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
  assert.ok(t.events.length > 25 && t.events.every(({ kind }) => kind === "young"));
  assert.ok(t.heap.footprintBytes < 5 * MIB);
});
