// What sets each collector apart. The conformance suite has what they share.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Pause } from "../../src/heap/binding.ts";
import { COPYING } from "../../src/heap/collectors/copying.ts";
import { MARK_COMPACT } from "../../src/heap/collectors/mark-compact.ts";
import { MARK_SWEEP } from "../../src/heap/collectors/mark-sweep.ts";
import { REFCOUNT } from "../../src/heap/collectors/refcount.ts";
import { elementSlot, KIB, LEFT, MIB, NODE_BYTES, RIGHT, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { NULL } from "../../src/heap/views.ts";

test("copying: every collection moves all that lives, and only that", () => {
  const t = new TestHeap(MIB, { collector: COPYING });
  const kept = t.root(t.node());
  for (let round = 0; round < 3; round++) {
    const before = t.at(kept);
    t.node();
    assert.equal(t.heap.collect("explicit").copiedBytes, NODE_BYTES);
    assert.notEqual(t.at(kept), before);
  }
});

test("mark-compact: survivors of any small size stay in the order of their birth, across collections", () => {
  const t = new TestHeap(2 * MIB, { collector: MARK_COMPACT });
  const kept: number[] = [];
  for (let index = 0; index < 3000; index++) {
    const object = t.bytes(index % 100 === 0 ? 40 * KIB : (index * 37) % 5000);
    if (index % 10 === 3) kept.push(t.root(object));
  }
  t.heap.collect("explicit");
  const addresses = kept.map((handle) => t.at(handle));
  assert.ok(t.events.length > 3);
  assert.deepEqual(
    addresses,
    addresses.toSorted((a, b) => a - b),
  );
  assert.ok(t.heap.footprintBytes < 1.2 * t.heap.usedBytes);
});

test("mark-sweep: marking goes on in slices between two pauses, while the program rewires the graph", () => {
  const pauses: Pause["kind"][] = [];
  const t = new TestHeap(8 * MIB, { collector: MARK_SWEEP, onPause: ({ kind }) => pauses.push(kind) });
  const [from, still, to] = [t.root(NULL), t.root(NULL), t.root(t.node())];
  const count = 200_000;
  for (let value = 0; value < count; value++) t.prepend(value % 10 === 0 ? from : still, value);
  while (pauses.length === 0) t.node();
  let moved = 0;
  for (; t.events.length === 0; moved++) {
    // Each node leaves a list that the marker may not have reached for one that it has passed.
    const node = t.at(from);
    t.fill(from, t.at(node + RIGHT));
    t.heap.storeRef(node + RIGHT, t.at(t.at(to) + RIGHT));
    t.heap.storeRef(t.at(to) + RIGHT, node);
    const child = t.node(moved);
    t.heap.storeRef(node + LEFT, child);
  }
  assert.match(pauses.join(), /^(step,){3,}full$/);
  assert.equal(t.events[0].isConcurrent, true);
  assert.equal(t.heap.collect("explicit").usedBytes, (count + 1 + moved) * NODE_BYTES);
});

test("mark-sweep: holes count against the limit, serve what fits them, and are named when nothing does", () => {
  const t = new TestHeap(2 * MIB, { collector: MARK_SWEEP });
  const handles: number[] = [];
  for (let chunk = t.bytes(KIB - 16); chunk !== NULL; chunk = t.bytes(KIB - 16)) handles.push(t.root(chunk));
  for (const handle of handles.filter((_, index) => index % 2 === 1)) t.release(handle);
  for (const length of [2 * KIB, 100 * KIB]) {
    assert.equal(t.bytes(length), NULL);
    assert.deepEqual([t.heap.lastFailure?.cause, t.heap.lastFailure?.largestFreeRunBytes], ["fragmentation", KIB]);
  }
  assert.notEqual(t.bytes(KIB - 16), NULL);
});

/** Fills a mark-sweep heap of 4 MiB with chunks of 1 KiB, and keeps one after each gap. */
function heapWithGaps(gapKib: number, chunks: number): TestHeap {
  const t = new TestHeap(4 * MIB, { collector: MARK_SWEEP });
  const handles = Array.from({ length: chunks }, () => t.root(t.bytes(KIB - 16)));
  for (const handle of handles.filter((_, index) => index % (gapKib + 1) !== gapKib)) t.release(handle);
  return t;
}

test("mark-sweep: a gap serves as many large objects as fit it, even across the end of a page", () => {
  const cases = [
    { gapKib: 31, objectKib: 12, perGap: 2 },
    { gapKib: 31, objectKib: 32, perGap: 0 },
    { gapKib: 29, objectKib: 28, perGap: 1 },
  ];
  for (const { gapKib, objectKib, perGap } of cases) {
    const t = heapWithGaps(gapKib, 4096);
    let count = 0;
    while (t.at(t.root(t.bytes(objectKib * KIB - 16))) !== NULL) count++;
    assert.equal(count, perGap * Math.floor(4096 / (gapKib + 1)));
    assert.equal(t.heap.lastFailure?.cause, "fragmentation");
    assert.ok(t.heap.lastFailure.largestFreeRunBytes < objectKib * KIB);
  }
});

test("mark-sweep: large objects that fit gaps leave the untouched end of the heap to a larger one", () => {
  const t = heapWithGaps(31, 3072);
  for (let count = 0; count < 50; count++) t.root(t.bytes(16 * KIB - 16));
  assert.notEqual(t.at(t.root(t.bytes(MIB - 16))), NULL);
  assert.equal(t.bytes(32 * KIB), NULL);
});

test("refcount: counts alone free an old chain, and a cycle waits for trial deletion", () => {
  const t = new TestHeap(MIB, { collector: REFCOUNT });
  const [chain, cycle] = [t.root(NULL), t.root(t.node())];
  for (let count = 0; count < 100; count++) t.prepend(chain);
  t.heap.storeRef(t.at(cycle) + LEFT, t.at(cycle));
  t.heap.collect("explicit", "young");
  t.handleCount = 0;
  assert.equal(t.heap.collect("explicit", "young").usedBytes, NODE_BYTES);
  assert.equal(t.heap.collect("explicit", "full").usedBytes, 0);
});

test("refcount: a count stays exact beyond the bits that its table has", () => {
  const t = new TestHeap(MIB, { collector: REFCOUNT });
  const table = t.root(t.references(500));
  const shared = t.node();
  const weak = t.weakRoot(shared);
  for (let index = 0; index < 500; index++) t.heap.storeRef(elementSlot(t.at(table), index), shared);
  for (let index = 0; index < 500; index++) {
    if (index % 25 === 24) t.heap.collect("explicit", "young");
    assert.equal(t.at(weak), shared);
    t.heap.storeRef(elementSlot(t.at(table), index), NULL);
  }
  t.heap.collect("explicit", "young");
  assert.equal(t.at(weak), NULL);
});

test("the verifier reports a store that hides an object from a concurrent mark", () => {
  const t = new TestHeap(MIB, { collector: MARK_SWEEP });
  const holder = t.root(t.node());
  t.heap.collect("stress");
  t.fill(t.at(holder) + LEFT, t.node());
  assert.throws(() => t.heap.verify(), { name: "HeapCorruptionError", message: /card is not dirty/ });
});

test("the verifier reports a store that the counts missed, even of null", () => {
  for (const [isNull, message] of [
    [true, /count of 1, but 0/],
    [false, /without the barrier/],
  ] as const) {
    const t = new TestHeap(MIB, { collector: REFCOUNT });
    const list = t.root(t.node());
    t.prepend(list);
    t.heap.collect("explicit");
    t.fill(t.at(list) + RIGHT, isNull ? NULL : t.node());
    assert.throws(() => t.heap.verify(), { name: "HeapCorruptionError", message });
  }
});

test("the verifier poisons a dead object even where its page lives on", () => {
  for (const collector of [MARK_SWEEP, REFCOUNT]) {
    const t = new TestHeap(MIB, { collector });
    t.root(t.node());
    const stale = t.node(7);
    t.heap.collect("explicit");
    assert.equal(t.valueOf(stale) >>> 0, 0xbdbdbdbd);
  }
});
