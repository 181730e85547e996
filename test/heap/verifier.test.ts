import assert from "node:assert/strict";
import { test } from "node:test";
import { LEFT, NODE_BYTES, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import type { Ref } from "../../src/heap/views.ts";

function oldNode(t: TestHeap): Ref {
  const handle = t.root(t.node());
  t.heap.collect("explicit");
  return t.at(handle);
}

const FAULTS: [title: string, commit: (t: TestHeap) => unknown, message: RegExp][] = [
  ["a store into an old object without the barrier", (t) => t.fill(oldNode(t) + LEFT, t.node()), /card is not dirty/],
  ["a store into a static without the barrier", (t) => t.fill(t.staticSlot(3), t.node()), /card is not dirty/],
  [
    "a store into an immortal object without the barrier",
    (t) => t.fill(t.heap.allocateImmortal(t.shapes.node, NODE_BYTES) + LEFT, oldNode(t)),
    /card was never written/,
  ],
  ["a pointer into an object", (t) => t.root((t.node() + 8) as Ref), /not an object/],
  ["an integer in a root", (t) => t.root(-42 as Ref), /not an object/],
  ["a damaged header", (t) => t.fill(t.node(), 3 as Ref), /no shape/],
  ["a damaged length", (t) => t.fill(t.bytes(8) + 8, 100_000 as Ref), /impossible size/],
  [
    "a reference held across a collection outside any root",
    (t) => {
      const stale = t.node();
      t.heap.collect("explicit", "young");
      t.root(stale);
    },
    /not an object/,
  ],
];

for (const [title, commit, message] of FAULTS) {
  test(`the verifier reports ${title}`, () => {
    const t = new TestHeap();
    commit(t);
    assert.throws(() => t.heap.collect("explicit", "young"), { name: "HeapCorruptionError", message });
  });
}

test("stress collects at each of the first allocations, and ever more rarely after", () => {
  const t = new TestHeap(undefined, { gcStress: true, verifyHeap: false });
  for (let count = 0; count < 500; count++) t.node();
  assert.equal(t.events.length, 500);
  for (let count = 0; count < 200_000; count++) t.node();
  assert.ok(t.events.length > 2000 && t.events.length < 10_000);
  assert.ok(t.events.some(({ compacted }) => compacted));
});
