/** The limit, and graphs too deep for recursion. */
import { arrayBytes } from "../shape.ts";
import { NULL } from "../views.ts";
import { type Checks, expect, expectEqual } from "./check.ts";
import { elementSlot, KIB, MIB, NODE_BYTES, RIGHT, type TestHeap } from "./test-heap.ts";

function fillWithNodes(t: TestHeap): number {
  const list = t.root(NULL);
  let count = 0;
  while (t.prepend(list)) count++;
  return count;
}

/** Builds a list, or a cycle, checks it after a collection, drops it, and checks that the next one frees it. */
export function collectChain(t: TestHeap, count: number, isCycle: boolean): void {
  const list = t.root(t.node(0));
  const tail = t.root(t.at(list));
  for (let value = 1; value < count; value++) t.prepend(list, value);
  if (isCycle) t.heap.storeRef(t.at(tail) + RIGHT, t.at(list));
  t.heap.collect("stress");
  let node = t.at(list);
  let inOrder = 0;
  for (; inOrder < count && t.valueOf(node) === count - 1 - inOrder; inOrder++) node = t.at(node + RIGHT);
  expectEqual([inOrder, node], [count, isCycle ? t.at(list) : NULL], "the chain's length and end");
  t.handleCount = 0;
  expectEqual(t.heap.collect("explicit").usedBytes, 0, "what is left");
}

export const CAPACITY_CHECKS: Checks = {
  "a limit holds exactly that much, and all of it again once released"(newHeap) {
    for (const limitBytes of [64 * KIB, 2 * MIB + 8 * KIB]) {
      const t = newHeap(limitBytes);
      expectEqual(fillWithNodes(t), Math.floor(limitBytes / NODE_BYTES), "the number of nodes");
      expectEqual(
        [t.heap.lastFailure?.cause, t.heap.lastFailure?.requestedBytes],
        ["limit", NODE_BYTES],
        "the failure",
      );
      t.handleCount = 0;
      expectEqual(fillWithNodes(t), Math.floor(limitBytes / NODE_BYTES), "the number of nodes, the second time,");
    }
  },

  "a request beyond any heap fails by the limit and harms nothing"(newHeap) {
    const t = newHeap();
    const kept = t.root(t.node(5));
    const length = 2 ** 31 - 1;
    expectEqual(t.heap.allocate(t.shapes.longs, arrayBytes(3, length), length), NULL, "the array");
    expectEqual([t.heap.lastFailure?.cause, t.valueOf(t.at(kept))], ["limit", 5], "the cause and the kept value");
  },

  "an overdraft admits objects into a full heap, and only while it is granted"(newHeap) {
    const t = newHeap(MIB);
    fillWithNodes(t);
    t.heap.overdraftBytes = 4 * KIB;
    expect(t.at(t.root(t.bytes(KIB))) !== NULL, "the overdraft is usable");
    t.heap.overdraftBytes = 0;
    expectEqual(t.node(), NULL, "a node beyond the limit");
  },

  "the space between scattered survivors serves one large object, or the failure names fragmentation"(newHeap) {
    const t = newHeap(8 * MIB);
    const table = t.root(t.references(7000));
    for (let index = 0; index < 7000; index++) {
      const chunk = t.bytes(KIB);
      t.heap.storeRef(elementSlot(t.at(table), index), chunk);
    }
    t.heap.collect("explicit");
    for (let index = 0; index < 7000; index += 2) t.heap.storeRef(elementSlot(t.at(table), index), NULL);
    if (t.bytes(4 * MIB) !== NULL) return;
    expect(!t.heap.traits.moves, "a collector that moves objects makes room");
    expectEqual(t.heap.lastFailure?.cause, "fragmentation", "the cause");
  },

  "garbage of every size, many times the limit, is reclaimed and its pages are reused"(newHeap) {
    const t = newHeap(2 * MIB, { verifyHeap: false });
    for (let round = 0; round < 1000; round++) {
      for (const length of [0, 100, 3000, 50 * KIB]) expect(t.bytes(length) !== NULL, "garbage makes room");
    }
    expect(t.heap.footprintBytes < 8 * MIB, "the footprint stays near the limit");
  },

  "a long list and a long cycle survive, and are then freed, without recursion"(newHeap) {
    for (const isCycle of [false, true]) collectChain(newHeap(16 * MIB, { verifyHeap: false }), 200_000, isCycle);
  },
};
