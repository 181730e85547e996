// Classic allocation patterns, written against the heap alone. Handles stand in for a program's registers.

import { elementSlot, LEFT, RIGHT, type TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { type Address, NULL, type Ref } from "../../src/heap/views.ts";

export function randomSource(): (bound: number) => number {
  let state = 1;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
}

export function buildUp(t: TestHeap, depth: number, leaf: () => Ref): Ref {
  if (depth === 0) return leaf();
  const left = t.root(buildUp(t, depth - 1, leaf));
  const right = t.root(buildUp(t, depth - 1, leaf));
  const parent = t.node();
  t.fill(parent + LEFT, t.at(left));
  t.fill(parent + RIGHT, t.at(right));
  t.handleCount -= 2;
  return parent;
}

function buildDown(t: TestHeap, parent: Address, depth: number): void {
  for (let field = LEFT; depth > 0 && field <= RIGHT; field += 4) {
    const child = t.root(t.node());
    t.heap.storeRef(t.at(parent) + field, t.at(child));
    buildDown(t, child, depth - 1);
    t.handleCount--;
  }
}

/** Replaces random entries of a table, so that most objects die old. */
function churn(t: TestHeap, entries: number, replacements: number, create: () => Ref): void {
  const random = randomSource();
  const table = t.root(t.references(entries));
  for (let step = 0; step < replacements; step++) {
    const entry = create();
    t.heap.storeRef(elementSlot(t.at(table), random(entries)), entry);
  }
}

export const PATTERNS: Record<string, (t: TestHeap) => void> = {
  "bottom-up trees"(t) {
    const leaf = () => t.node();
    t.root(buildUp(t, 18, leaf));
    for (let depth = 4; depth <= 18; depth += 4) {
      for (let count = 1 << (22 - depth); count > 0; count--) buildUp(t, depth, leaf);
    }
  },
  "top-down trees"(t) {
    buildDown(t, t.root(t.node()), 16);
    const tree = t.root(NULL);
    for (let depth = 4; depth <= 16; depth += 2) {
      for (let count = 1 << (21 - depth); count > 0; count--) buildDown(t, t.fill(tree, t.node()), depth);
    }
  },
  "payloads that die old"(t) {
    const leaf = () => t.bytes(40);
    churn(t, 8000, 200_000, () => buildUp(t, 5, leaf));
  },
  "a cache of mixed sizes"(t) {
    const random = randomSource();
    const leaf = () => t.bytes(random(400) === 0 ? 16_000 + random(20_000) : 20 + random(300));
    churn(t, 40_000, 1_500_000, () => buildUp(t, 1, leaf));
  },
  "a list of 10 million"(t) {
    const list = t.root(NULL);
    for (let count = 0; count < 10_000_000; count++) t.prepend(list);
    t.heap.collect("explicit");
  },
};
