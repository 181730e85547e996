import assert from "node:assert/strict";
import { test } from "node:test";
import { COLLECTORS } from "../../src/heap/collectors/index.ts";
import { KIB, MIB, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { PageKind } from "../../src/heap/spaces/page-pool.ts";
import { NULL } from "../../src/heap/views.ts";

/** With its header, a whole number of Android's pages, so that its charge is its size. */
const LARGE_ARRAY_LENGTH = 100 * KIB - 12;

for (const collector of COLLECTORS) {
  test(`${collector.name}: the page map accounts for every charged byte, whenever it is taken`, () => {
    const t = new TestHeap(4 * MIB, { collector });
    const lists = Array.from({ length: 8 }, () => t.root(NULL));
    for (let step = 0; step < 400_000; step++) {
      const list = lists[(step >> 13) % lists.length];
      if (step % 8192 === 0) t.fill(list, NULL);
      if (step % 3 === 0) t.prepend(list);
      else t.bytes(step % 10_000 === 1 ? LARGE_ARRAY_LENGTH : step % 90);
      if (step % 4999 !== 0) continue;
      const { kinds, filledBytes } = t.heap.pageMap();
      assert.equal(
        filledBytes.reduce((sum, bytes) => sum + bytes, 0),
        t.heap.usedBytes,
      );
      assert.ok(kinds.every((kind, page) => kind !== PageKind.Free || filledBytes[page] === 0));
    }
    assert.ok(t.events.length > 3);
  });
}
