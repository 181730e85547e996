import assert from "node:assert/strict";
import { test } from "node:test";
import { LEFT, MIB, RIGHT, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { NULL } from "../../src/heap/views.ts";

const copiedByScavenges = (t: TestHeap, count: number): number[] =>
  Array.from({ length: count }, () => t.heap.collect("explicit", "young").copiedBytes);

test("an object is copied on its first survival, promoted on its second, and then left alone", () => {
  const t = new TestHeap();
  t.root(t.bytes(100));
  assert.deepEqual(copiedByScavenges(t, 3), [112, 112, 0]);
});

test("once many survivors have survived again, the next are promoted at once, but not for ever", () => {
  const t = new TestHeap();
  const survive = (): number[] => {
    for (let count = 0; count < 100; count++) t.root(t.bytes(4084));
    return copiedByScavenges(t, 2);
  };
  assert.deepEqual(survive(), [409_600, 409_600]);
  assert.deepEqual(survive(), [409_600, 0]);
  copiedByScavenges(t, 8);
  assert.deepEqual(survive(), [409_600, 409_600]);
});

test("what lives long is copied a little at a time, however much of it there is", () => {
  const t = new TestHeap(256 * MIB, { verifyHeap: false });
  const list = t.root(NULL);
  while (t.heap.usedBytes < 60 * MIB) t.prepend(list);
  assert.ok(Math.max(...t.events.map(({ copiedBytes }) => copiedBytes)) <= 5 * MIB);
});

test("what lives a short while is given a nursery to die in", () => {
  const t = new TestHeap(256 * MIB, { verifyHeap: false });
  const list = t.root(NULL);
  for (let round = 0; round < 80; round++) {
    t.release(list);
    for (let count = 0; count < 100_000; count++) t.prepend(list);
  }
  assert.ok(t.events.at(-1)!.usedBytesBefore - t.events.at(-2)!.usedBytes > 16 * MIB);
});

test("a whole collection does not copy the young objects that only dead old ones hold", () => {
  const t = new TestHeap();
  const [dead, live] = [t.root(t.node()), t.root(t.node())];
  t.heap.collect("explicit");
  for (const holder of [dead, live]) {
    const child = t.bytes(100);
    t.heap.storeRef(t.at(holder) + LEFT, child);
  }
  t.release(dead);
  assert.equal(t.heap.collect("explicit").copiedBytes, 112);
});

test("a queue's dead nodes do not have all that passes through it copied", () => {
  const t = new TestHeap(256 * MIB, { verifyHeap: false });
  const head = t.root(t.node());
  const tail = t.root(t.at(head));
  const enqueue = (): void => {
    const node = t.node();
    t.heap.storeRef(t.at(tail) + RIGHT, node);
    t.fill(tail, node);
    const payload = t.bytes(1000);
    t.heap.storeRef(t.at(tail) + LEFT, payload);
  };
  for (let count = 0; count < 8000; count++) enqueue();
  while (t.heap.allocatedBytes < 1000 * MIB) {
    enqueue();
    t.fill(head, t.at(t.at(head) + RIGHT));
  }
  assert.ok(t.events.reduce((sum, { copiedBytes }) => sum + copiedBytes, 0) < 500 * MIB);
});

test("scavenges are not replaced by whole collections where all that they copy is alive", () => {
  const t = new TestHeap(256 * MIB, { verifyHeap: false });
  const list = t.root(NULL);
  for (let round = 0; round < 2; round++) {
    t.events.length = 0;
    while (t.heap.usedBytes < 20 * MIB) t.prepend(list);
    assert.ok(t.events.every(({ kind }) => kind === "young"));
    t.release(list);
    t.heap.collect("explicit");
  }
});

test("a reproducible heap's nursery grows while much survives, and shrinks when little does", () => {
  const t = new TestHeap(64 * MIB, { verifyHeap: false, reproducible: true });
  const lastNurseryBytes = (): number => t.events.at(-1)!.usedBytesBefore - t.events.at(-2)!.usedBytes;
  const list = t.root(NULL);
  while (t.events.length < 3) t.prepend(list);
  assert.ok(lastNurseryBytes() > 8 * MIB);
  t.release(list);
  while (t.events.length < 60) t.bytes(8000);
  assert.ok(lastNurseryBytes() < 2 * MIB);
});

test("an object promoted onto a page whose cards are yet to be read keeps its young child", () => {
  const t = new TestHeap();
  const list = t.root(NULL);
  for (let count = 0; count < 3000; count++) t.prepend(list);
  t.heap.collect("explicit");
  const holders = [];
  for (let node = t.at(list); node !== NULL; node = t.at(node + RIGHT)) holders.push(node);

  for (const holder of holders) t.heap.storeRef(holder + LEFT, t.node());
  t.heap.collect("explicit", "young");
  for (const holder of holders) t.heap.storeRef(t.at(holder + LEFT) + LEFT, t.node(holder));
  copiedByScavenges(t, 2);
  assert.ok(holders.every((holder) => t.valueOf(t.at(t.at(holder + LEFT) + LEFT)) === holder));
});
