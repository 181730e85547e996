import assert from "node:assert/strict";
import { test } from "node:test";
import { LEFT, MIB, NODE_BYTES, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { type BarrierContext, emitAllocate, emitRememberRange, emitStoreRef } from "../../src/heap/fast-paths.ts";
import { CARD_BYTES, CARD_SHIFT, CARD_TABLE, LARGE_OBJECT_BYTES } from "../../src/heap/layout.ts";
import { NULL, type Ref } from "../../src/heap/views.ts";
import { type Code, type Local, ValueType } from "../../src/wasm/code.ts";
import { i32 } from "../../src/wasm/instructions.ts";
import { instantiate } from "../../src/wasm/link.ts";
import { ModuleBuilder } from "../../src/wasm/module.ts";

const SLOW = -1;
const CARDS: BarrierContext = { barrier: "card", helpers: { rememberRange: { call: () => assert.fail("no call") } } };

function compile(t: TestHeap, body: (a: Local, b: Local, result: Local) => Code): (a?: number, b?: number) => Ref {
  const module = new ModuleBuilder();
  const run = module.addFunction("run", { parameters: [ValueType.I32, ValueType.I32], result: ValueType.I32 });
  const result = run.local(ValueType.I32);
  run.body = [body(run.parameters[0], run.parameters[1], result), result];
  module.exportFunction(run);
  const { exports } = instantiate(module.encode(), { memory: t.views.memory });
  return exports.run as (a?: number, b?: number) => Ref;
}

test("inline allocation leaves large and enormous sizes to the heap, even with room in the buffer", () => {
  const t = new TestHeap();
  const allocate = compile(t, (bytes, scratch, result) =>
    emitAllocate({ bytes, result, scratch, slow: result.set(i32.const(SLOW)) }),
  );
  assert.equal(allocate(8), SLOW);
  const first = t.node();
  assert.deepEqual([allocate(LARGE_OBJECT_BYTES), allocate(0x7ffffff8), allocate(-8)], [SLOW, SLOW, SLOW]);
  assert.equal(allocate(LARGE_OBJECT_BYTES - 8), first + NODE_BYTES);
});

test("inline allocation stops exactly at the limit", () => {
  const limitBytes = MIB + 1024;
  const t = new TestHeap(limitBytes);
  const allocate = compile(t, (_, scratch, result) => {
    const initialize = i32.store(result, i32.const(t.shapes.node));
    return emitAllocate({ constantBytes: NODE_BYTES, result, scratch, initialize, slow: result.set(i32.const(NULL)) });
  });
  const list = t.root(NULL);
  let count = 0;
  for (let node = t.node(); node !== NULL; node = allocate() || t.node()) {
    t.fill(node + LEFT, t.at(list));
    t.fill(list, node);
    count++;
  }
  assert.equal(count, Math.floor(limitBytes / NODE_BYTES));
});

test("the emitted barrier keeps a young object alive from an old one", () => {
  const t = new TestHeap();
  const store = compile(t, (holder, value) => emitStoreRef(CARDS, holder, LEFT, value));
  const holder = t.root(t.node());
  t.heap.collect("explicit");
  store(t.at(holder), t.node(9));
  t.heap.collect("explicit", "young");
  assert.equal(t.valueOf(t.at(t.at(holder) + LEFT)), 9);
});

test("both range barriers dirty exactly the cards that the range overlaps", () => {
  const t = new TestHeap();
  const base = 16 * MIB;
  const cards = t.views.u8.subarray(CARD_TABLE + (base >> CARD_SHIFT)).subarray(0, 6);
  for (const remember of [
    compile(t, (start, bytes) => emitRememberRange(CARDS, start, bytes)),
    t.heap.rememberRange.bind(t.heap),
  ]) {
    for (const offset of [512, 516, 1020]) {
      for (const bytes of [0, 4, 8, 512, 516, 1024, 1540]) {
        cards.fill(0);
        remember(base + offset, bytes);
        const overlaps = (card: number) =>
          Math.max(offset, card * CARD_BYTES) < Math.min(offset + bytes, (card + 1) * CARD_BYTES);
        assert.deepEqual(
          [...cards],
          [...cards.keys()].map((card) => Number(overlaps(card))),
        );
      }
    }
  }
});
