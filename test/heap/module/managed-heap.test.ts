import assert from "node:assert/strict";
import { test } from "node:test";
import { COLLECTORS, type Handle, ManagedHeap, type ManagedHeapOptions } from "../../../src/api/heap/index.ts";

function withNodes(options: ManagedHeapOptions = {}) {
  const heap = new ManagedHeap({ limitBytes: 1 << 20, verify: true, ...options });
  const Node = heap.defineLayout("Node", { flag: "u8", next: "ref", weight: "f64", id: "i32", total: "i64" });
  return { heap, Node, Nodes: heap.defineArray("Nodes", "ref") };
}

for (const collector of COLLECTORS) {
  test(`${collector.name}: handles keep their objects through collections, and released ones let go`, () => {
    const { heap, Node, Nodes } = withNodes({ collector, stress: true });
    const table = heap.allocateArray(Nodes, 3);
    heap.scope(() => {
      let next: Handle | null = null;
      for (let id = 0; id < 50; id++)
        next = heap.allocate(Node, { id, next, weight: id / 2, total: -BigInt(id), flag: 255 });
      table.set(2, next);
    });
    const weak = heap.scope(() => table.get(2)!.weak());
    heap.collect();
    heap.scope(() => {
      const second = table.get(2)!.as(Node).get("next")!.as(Node);
      assert.deepEqual(
        [second.get("id"), second.get("weight"), second.get("total"), second.get("flag")],
        [48, 24, -48n, 255],
      );
      assert.ok(weak.deref()?.isSameObject(table.get(2)));
    });
    table.release();
    assert.equal(heap.collect().usedBytes, 0);
    assert.equal(weak.deref(), null);
  });
}

test("a scope releases its handles, but for the one that it returns and those that are kept", () => {
  const { heap, Node } = withNodes();
  const made: Handle[] = [];
  heap.scope(() => {
    const returned = heap.scope(() => {
      made.push(heap.allocate(Node), heap.allocate(Node).keep());
      return heap.allocate(Node);
    });
    made.push(returned);
    assert.deepEqual(
      made.map((handle) => handle.isReleased),
      [true, false, false],
    );
  });
  assert.deepEqual(
    made.map((handle) => handle.isReleased),
    [true, false, true],
  );
});

test("each misuse throws a named error and leaves the heap whole", () => {
  const { heap, Node, Nodes } = withNodes();
  const other = withNodes();
  const [node, released, array] = [heap.allocate(Node, { id: 7 }), heap.allocate(Node), heap.allocateArray(Nodes, 2)];
  released.release();
  const { allocatedBytes } = heap.statistics;
  const misuses: [name: string, misuse: () => unknown][] = [
    ["ReleasedHandleError", () => released.get("id")],
    ["ReleasedHandleError", () => node.set("next", released)],
    ["ReleasedHandleError", () => heap.allocate(Node, { next: released })],
    ["OverReleaseError", () => released.release()],
    ["UnknownFieldError", () => node.get("nxet" as never)],
    ["UnknownFieldError", () => heap.allocate(Node, { nxet: null } as never)],
    ["UnknownFieldError", () => node.length],
    ["FieldTypeError", () => node.set("next", 4096 as never)],
    ["FieldTypeError", () => node.set("id", 0.5)],
    ["FieldTypeError", () => node.set("flag", 256)],
    ["FieldTypeError", () => node.set("total", 1n << 63n)],
    ["FieldTypeError", () => array.as(Node)],
    ["IndexOutOfRangeError", () => array.get(2)],
    ["IndexOutOfRangeError", () => array.set(-1, null)],
    ["IndexOutOfRangeError", () => heap.allocateArray(Nodes, -1)],
    ["ForeignObjectError", () => node.set("next", other.heap.allocate(other.Node))],
    ["ForeignObjectError", () => heap.allocate(other.Node)],
    ["InvalidLayoutError", () => heap.allocate(Nodes)],
    ["InvalidLayoutError", () => heap.defineLayout("Bad", { text: "string" as never })],
    ["InvalidOptionError", () => new ManagedHeap({ limitBytes: 2 ** 31 })],
    ["OutOfMemoryError", () => heap.allocateArray(Nodes, 2 ** 40)],
  ];
  for (const [name, misuse] of misuses) assert.throws(misuse, { name }, String(misuse));
  heap.verify();
  assert.deepEqual([node.get("id"), node.get("next"), heap.statistics.allocatedBytes], [7, null, allocatedBytes]);
});

test("an unknown collector lists the known ones", () => {
  assert.throws(() => new ManagedHeap({ collector: "immix" as never }), {
    code: "unknown-collector",
    message: /generational, mark-sweep, copying, mark-compact, refcount/,
  });
});

test("the observer hears of every collection, and may allocate", () => {
  const heard: number[] = [];
  const { heap, Node } = withNodes({
    verify: false,
    onCollection: () => heap.scope(() => void heard.push(heap.allocate(Node, { id: heard.length }).get("id"))),
  });
  for (let count = 0; count < 100_000; count++) heap.allocate(Node).release();
  assert.ok(heard.length >= 3);
  assert.deepEqual(heard, [...Array(heap.statistics.collections).keys()]);
});

test("without cycle collection, counting frees chains and lists the cycles that it leaks", () => {
  for (const cycleCollection of [false, true]) {
    const { heap, Node, Nodes } = withNodes({ collector: "refcount", cycleCollection });
    const live = heap.allocate(Node);
    live.set("next", live);
    heap.scope(() => {
      heap.allocate(Node, { next: heap.allocate(Node) });
      for (let count = 0; count < 3; count++) {
        const array = heap.allocateArray(Nodes, 2);
        array.set(0, heap.allocate(Node, { next: array }));
        array.set(1, heap.allocate(Node));
      }
      const loop = heap.allocate(Node);
      loop.set("next", loop);
    });
    const leaked = [
      {
        references: ["Node.next -> Nodes", "Nodes element -> Node"],
        cycles: 3,
        objects: 6,
        bytes: 3 * (24 + Node.bytes),
        retainedObjects: 9,
        retainedBytes: 3 * (24 + 2 * Node.bytes),
      },
      {
        references: ["Node.next -> Node"],
        cycles: 1,
        objects: 1,
        bytes: Node.bytes,
        retainedObjects: 1,
        retainedBytes: Node.bytes,
      },
    ];
    assert.deepEqual(heap.leakedCycles(), cycleCollection ? [] : leaked);
    assert.equal(heap.statistics.usedBytes, cycleCollection ? Node.bytes : 3 * 24 + 8 * Node.bytes);
    heap.verify();
  }
});

test("a leaked cycle is charged with what it alone holds, but not with another cycle or what they share", () => {
  const { heap, Node, Nodes } = withNodes({ collector: "refcount", cycleCollection: false });
  const live = heap.allocate(Node);
  heap.scope(() => {
    const shared = heap.allocate(Node, { next: heap.allocate(Node) });
    const twiceHeld = heap.allocate(Node, { next: heap.allocate(Node, { next: live }) });
    const [inner, link] = [heap.allocateArray(Nodes, 2), heap.allocate(Node)];
    link.set("next", inner);
    inner.set(0, link);
    inner.set(1, shared);
    const outer = heap.allocateArray(Nodes, 5);
    const held = [
      outer,
      shared,
      twiceHeld,
      heap.allocate(Node, { next: twiceHeld }),
      heap.allocate(Node, { next: inner }),
    ];
    for (const [index, object] of held.entries()) outer.set(index, object);
  });
  assert.deepEqual(
    heap.leakedCycles().map(({ objects, retainedObjects, retainedBytes }) => [objects, retainedObjects, retainedBytes]),
    [
      [1, 5, 32 + 4 * Node.bytes],
      [2, 2, 24 + Node.bytes],
    ],
  );
});
