import assert from "node:assert/strict";
import { test } from "node:test";
import { ArcHeap, type ArcObject } from "../../../src/api/heap/index.ts";

const FIELDS = { id: "i32", next: "strong", name: "copy", parent: "weak", delegate: "unsafe_unretained" } as const;
type Node = ArcObject<typeof FIELDS>;

function setUp(onDealloc: (self: Node) => void = () => {}) {
  const arc = new ArcHeap({ limitBytes: 64 << 20 });
  const freed: number[] = [];
  const node = (id: number): Node => {
    const created = arc.create(Node);
    created.set("id", id);
    return created;
  };
  const Node = arc.defineClass("Node", {
    fields: FIELDS,
    dealloc(self) {
      freed.push(self.get("id"));
      onDealloc(self);
    },
    copy: (self): ArcObject => node(self.get("id")),
  });
  /** Makes a node that only `holder.next` holds. */
  const adopt = (holder: Node, id: number): Node => {
    const child = node(id);
    holder.set("next", child);
    child.release();
    return child;
  };
  return { arc, freed, node, adopt };
}

test("1: a strong store retains the new value before it releases the old", () => {
  const { freed, node, adopt } = setUp();
  const holder = node(1);
  const child = adopt(holder, 2);
  holder.set("next", child);
  assert.deepEqual([freed, child.retainCount], [[], 1]);
  holder.set("next", adopt(child, 3));
  assert.deepEqual(freed, [2]);
});

test("2: the release that reaches zero deallocates before it returns, however long the chain", () => {
  const { arc, freed, node, adopt } = setUp();
  const head = node(0).retain();
  for (let id = 1, last = head; id < 100_000; id++) last = adopt(last, id);
  head.release();
  assert.equal(freed.length, 0);
  head.release();
  assert.deepEqual([freed.length, arc.usedBytes, arc.objectCount], [100_000, 0, 0]);
});

test("3: a copy field does not see later changes to the original", () => {
  const { node } = setUp();
  const [holder, original] = [node(1), node(2)];
  holder.set("name", original);
  original.set("id", 3);
  assert.deepEqual([holder.get("name")!.get("id"), holder.get("name")!.retainCount, original.retainCount], [2, 1, 1]);
});

test("4: a weak field does not count, a read holds its object, and it is null once deallocation begins", () => {
  const seen: unknown[] = [];
  const { arc, freed, node } = setUp(() => seen.push(child.get("parent")));
  const [child, parent] = [node(1), node(2)];
  child.set("parent", parent);
  assert.equal(parent.retainCount, 1);
  arc.autoreleasePool(() => {
    assert.equal(child.get("parent"), parent);
    parent.release();
    assert.deepEqual(freed, []);
  });
  assert.deepEqual([freed, seen, child.get("parent")], [[2], [null], null]);
});

test("5: a weak reference to a deallocating object is refused, and the teardown still finishes", () => {
  const { node } = setUp((self) => holder.set("parent", self));
  const [holder, dying] = [node(1), node(2)];
  assert.throws(() => dying.release(), { name: "WeakReferenceError" });
  assert.deepEqual([dying.isFreed, holder.get("parent")], [true, null]);
});

test("6: unsafe_unretained neither counts nor clears, and a dangling read is reported even if the address is reused", () => {
  const { node } = setUp();
  const [holder, delegate] = [node(1), node(2)];
  holder.set("delegate", delegate);
  assert.deepEqual([holder.get("delegate"), delegate.retainCount], [delegate, 1]);
  delegate.release();
  const filler = Array.from({ length: 20_000 }, () => node(0));
  for (const each of filler) each.release();
  assert.ok(Array.from({ length: 2000 }, () => node(3)).some(({ ref }) => ref === delegate.ref));
  assert.throws(() => holder.get("delegate"), { name: "DanglingReferenceError", message: /Node\.delegate/ });
});

test("7: n autoreleases are n releases, when the innermost pool is popped", () => {
  const { arc, node } = setUp();
  const object = node(1).retain().retain().retain();
  arc.autoreleasePool(() => {
    object.autorelease();
    arc.autoreleasePool(() => assert.equal(object.autorelease().autorelease().retainCount, 4));
    assert.equal(object.retainCount, 2);
  });
  assert.equal(object.retainCount, 1);
});

test("8: a pop releases newest first, with the pools inside it and what is autoreleased meanwhile", () => {
  const { arc, freed, node } = setUp((self) => self.get("id") === 2 && node(9).autorelease());
  const outer = arc.pushPool();
  node(1).autorelease();
  node(2).autorelease();
  const inner = arc.pushPool();
  node(3).autorelease();
  arc.popPool(outer);
  assert.deepEqual(freed, [3, 2, 9, 1]);
  assert.throws(() => arc.popPool(inner), { name: "AutoreleasePoolError" });
});

test("9: teardown runs deallocs from subclass to root, then releases fields, then associated objects, then frees", () => {
  const steps: string[] = [];
  const { arc, node } = setUp((self) => steps.push(`child ${self.get("id")}, owner freed: ${owner.isFreed}`));
  const Base = arc.defineClass("Base", {
    fields: { a: "strong" },
    dealloc: (self) => steps.push(`Base ${self.get("a")!.get("id")}`),
  });
  const Derived = arc.defineClass("Derived", {
    superclass: Base,
    fields: { b: "strong" },
    dealloc: () => steps.push("Derived"),
  });
  const owner = arc.create(Derived);
  arc.autoreleasePool(() => {
    owner.associate("key", node(3).autorelease());
    owner.set("a", node(2).autorelease());
    owner.set("b", node(1).autorelease());
  });
  owner.release();
  assert.deepEqual(steps, ["Derived", "Base 2", ...[1, 2, 3].map((id) => `child ${id}, owner freed: false`)]);
  assert.equal(owner.isFreed, true);
});

test("10: a strong cycle is never freed, and is listed once nothing else holds it", () => {
  const { arc, freed, node, adopt } = setUp();
  const first = node(1);
  adopt(first, 2).set("next", first);
  assert.deepEqual(arc.leakedCycles(), []);
  first.release();
  assert.deepEqual(freed, []);
  assert.deepEqual(arc.leakedCycles(), [
    {
      references: ["Node.next -> Node"],
      cycles: 1,
      objects: 2,
      bytes: arc.usedBytes,
      retainedObjects: 2,
      retainedBytes: arc.usedBytes,
    },
  ]);
});

test("11: a returned object that is claimed skips the pool, so it may die just after its last use", () => {
  const { arc, freed, node } = setUp();
  arc.autoreleasePool(() => {
    const older = node(1).autorelease();
    node(2).autorelease().claim().release();
    node(3).autorelease();
    older.claim().release();
    assert.deepEqual(freed, [2]);
  });
  assert.deepEqual(freed, [2, 3, 1]);
});

test("each misuse throws a named error and changes no count", () => {
  const { arc, node, adopt } = setUp();
  const [holder, dead] = [node(1), node(2)];
  const child = adopt(holder, 3);
  holder.set("parent", child);
  dead.release();
  const misuses: [name: string, misuse: () => unknown][] = [
    ["OverReleaseError", () => dead.release()],
    ["OverReleaseError", () => child.release()],
    ["OverReleaseError", () => arc.autoreleasePool(() => child.autorelease())],
    ["DeallocatedObjectError", () => dead.retain()],
    ["DeallocatedObjectError", () => dead.get("id")],
    ["DeallocatedObjectError", () => holder.set("next", dead)],
    ["AutoreleasePoolError", () => holder.autorelease()],
    ["AutoreleasePoolError", () => holder.get("parent")],
    ["UnknownFieldError", () => holder.get("nxet" as never)],
    ["FieldTypeError", () => holder.set("next", 8 as never)],
    ["ForeignObjectError", () => holder.set("next", setUp().node(4))],
    ["NotCopyableError", () => holder.set("name", arc.create(arc.defineClass("Socket")))],
  ];
  for (const [name, misuse] of misuses) assert.throws(misuse, { name }, String(misuse));
  assert.deepEqual([holder.retainCount, child.retainCount, holder.get("next")], [1, 1, child]);
});
