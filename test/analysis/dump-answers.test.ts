import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deviceNamed } from "../../src/android/catalog.ts";
import { type DumpInspection, inspect, inspectionText } from "../../src/api/memory/inspect.ts";
import { HeapId } from "../../src/formats/hprof/tags.ts";
import { DumpBuilder, inspectBuilt, totalsOfClass } from "./dump-builder.ts";

const LEAKY_SERVICE = "../shared/samples/hprof/dalvik-leaky-service.hprof";

const leaksOf = (dump: DumpBuilder): string[] =>
  inspectBuilt(dump)
    .leaks.map(({ reasons, path }) => `${reasons}: ${path.join(" > ")}`)
    .sort();

for (const [runtime, idBytes, arrayBytes, largeBytes, stringBytes] of [
  ["art", 4, 24, 20_480, 24],
  ["dalvik", 4, 32, 20_024, 32 + 32],
  ["jvm", 4, 24, 20_016, 24 + 24],
  ["jvm", 8, 32, 20_016, 24 + 24],
] as const) {
  test(`${runtime} with ${idBytes}-byte ids: objects have the sizes that the VM charges`, () => {
    const dump = new DumpBuilder(runtime, idBytes);
    dump.root(dump.array([0, 0, 0]));
    dump.root(dump.string("hello"));
    dump.bytes(20_000);
    const result = inspectBuilt(dump);
    assert.equal(result.runtime, runtime);
    assert.equal(totalsOfClass(result, "java.lang.Object[]").shallowBytes, arrayBytes);
    assert.equal(totalsOfClass(result, "java.lang.String").retainedBytes, stringBytes);
    assert.equal(result.totalBytes - result.reachableBytes, largeBytes);
    assert.equal(result.flaws.danglingReferences, 0);
  });

  test(`${runtime} with ${idBytes}-byte ids: duplicate strings are found, and shown only when asked`, () => {
    const dump = new DumpBuilder(runtime, idBytes);
    const texts = ["secret", "secret", "secret", "secres", "пароль пароль", "пароль пароль", ""];
    dump.root(dump.array(texts.map((text) => dump.string(text))));
    dump.string("secret");
    const groups = inspectBuilt(dump, { values: true }).duplicateStrings.largest;
    assert.deepEqual(groups.map(({ copies, values }) => `${copies} ${values}`).sort(), [
      '2 "пароль пароль"',
      '3 "secret"',
    ]);
    assert.equal(groups.find(({ copies }) => copies === 3)!.wastedBytes, 2 * stringBytes);
    assert.doesNotMatch(JSON.stringify(inspectBuilt(dump, { tree: true })), /secret|пароль/);
  });
}

test("a destroyed activity is a leak only while something holds it strongly", () => {
  const dump = new DumpBuilder();
  dump.defineClass("android.app.Activity", { fields: { mDestroyed: "Z" } });
  dump.defineClass("app.Main", { extends: "android.app.Activity" });
  const activity = (mDestroyed: number): number => dump.instance("app.Main", { mDestroyed });
  const weak = dump.instance("java.lang.ref.WeakReference", { referent: activity(1) });
  dump.defineClass("app.Holder", { statics: { live: activity(0), dead: activity(1), weak } });
  activity(1);
  assert.deepEqual(leaksOf(dump), ["destroyed-activity: static app.Holder.dead > app.Main"]);
});

test("a removed fragment is a leak, and a new or an attached one is not", () => {
  const dump = new DumpBuilder();
  const name = "androidx.fragment.app.Fragment";
  dump.defineClass(name, { fields: { mFragmentManager: "L", mCalled: "Z" } });
  const attached = dump.instance(name, { mCalled: 1, mFragmentManager: dump.instance("java.lang.Object") });
  dump.defineClass("app.Holder", {
    statics: { fresh: dump.instance(name), attached, removed: dump.instance(name, { mCalled: 1 }) },
  });
  assert.deepEqual(leaksOf(dump), [`destroyed-fragment: static app.Holder.removed > ${name}`]);
});

test("a service that ActivityThread no longer lists is a leak", () => {
  const dump = new DumpBuilder();
  dump.defineClass("android.app.Service", { fields: { mThread: "L", other: "L" } });
  dump.defineClass("android.app.ActivityThread", { fields: { mServices: "L" } });
  dump.defineClass("android.util.ArrayMap", { fields: { mArray: "L" } });
  const mThread = dump.newId();
  const running = dump.instance("android.app.Service", {
    mThread,
    other: dump.instance("android.app.Service", { mThread }),
  });
  const mServices = dump.instance("android.util.ArrayMap", { mArray: dump.array([0, running]) });
  dump.root(dump.instance("android.app.ActivityThread", { mServices }, mThread));
  assert.deepEqual(
    inspectBuilt(dump).leaks.map(({ reasons, path }) => [reasons, path.at(-2)]),
    [[["destroyed-service"], "android.app.Service.other"]],
  );
});

test("what LeakCanary marked as retained is a leak, and its path starts at a static field if one can", () => {
  const dump = new DumpBuilder();
  const watcher = "leakcanary.KeyedWeakReference";
  dump.defineClass(watcher, {
    extends: "java.lang.ref.WeakReference",
    fields: { key: "L", retainedUptimeMillis: "J" },
  });
  const [retained, pending] = [dump.root(dump.bytes(1)), dump.root(dump.bytes(2))];
  dump.root(dump.instance(watcher, { referent: retained, key: dump.string("k1"), retainedUptimeMillis: 5n }));
  dump.root(dump.instance(watcher, { referent: pending, key: dump.string("k2"), retainedUptimeMillis: -1n }));
  dump.defineClass("app.Cache", { statics: { all: dump.array([retained]) } });
  assert.deepEqual(inspectBuilt(dump).leaks, [
    {
      className: "byte[]",
      reasons: ["watched"],
      retainedBytes: 16,
      watchKey: "k1",
      path: ["static app.Cache.all", "java.lang.Object[0]", "byte[]"],
      shorterPath: ["root: JNI global", "byte[]"],
    },
  ]);
});

test("one object that holds most of the heap is a suspect, at the place where its memory fans out", () => {
  const spread = new DumpBuilder();
  const gathered = new DumpBuilder();
  for (let i = 0; i < 8; i++) spread.root(spread.bytes(100_000));
  gathered.defineClass("app.Box", { fields: { items: "L" } });
  const items = gathered.array(Array.from({ length: 8 }, () => gathered.bytes(100_000)));
  gathered.defineClass("app.Cache", { statics: { box: gathered.instance("app.Box", { items }) } });
  assert.deepEqual(leaksOf(spread), []);
  assert.deepEqual(leaksOf(gathered), ["dominates: static app.Cache.box > app.Box.items > java.lang.Object[]"]);
});

test("bitmaps with equal pixels are duplicates, and those without pixels are counted apart", () => {
  const dump = new DumpBuilder();
  dump.defineClass("android.graphics.Bitmap", { fields: { mBuffer: "L", mWidth: "I", mHeight: "I" } });
  for (const mBuffer of [dump.bytes(800, 1), dump.bytes(800, 1), dump.bytes(800, 2), 0]) {
    dump.root(dump.instance("android.graphics.Bitmap", { mBuffer, mWidth: 20, mHeight: 10 }));
  }
  const { largest, withoutPixels } = inspectBuilt(dump).duplicateBitmaps;
  assert.deepEqual(
    largest.map(({ path: _, ...group }) => group),
    [{ copies: 2, wastedBytes: 816 + 24, width: 20, height: 10 }],
  );
  assert.equal(withoutPixels, 1);
});

test("a list that is at least half empty wastes its spare slots, unless its array is shared", () => {
  const dump = new DumpBuilder();
  dump.defineClass("java.util.ArrayList", { fields: { elementData: "L", size: "I" } });
  const slots = (): number => dump.array(Array(100).fill(0));
  const list = (size: number, elementData: number): number =>
    dump.instance("java.util.ArrayList", { size, elementData });
  const shared = slots();
  dump.root(dump.array([list(10, slots()), list(50, slots()), list(51, slots()), list(0, shared), list(0, shared)]));
  const { largest, wastedBytes } = inspectBuilt(dump).sparseCollections;
  assert.deepEqual([wastedBytes, largest.length, largest[0].count], [4 * (90 + 50), 1, 2]);
});

test("the difference of two dumps lists what grew and what went", () => {
  const [earlier, later] = [new DumpBuilder(), new DumpBuilder()];
  for (const dump of [earlier, later]) dump.root(dump.string("same"));
  earlier.root(earlier.array([]));
  for (let i = 0; i < 3; i++) later.root(later.bytes(988));
  const { difference } = inspectBuilt(later, { earlier: { name: "earlier", bytes: earlier.build() } });
  assert.equal(difference!.chargedBytes, 3000 - 16);
  assert.deepEqual(difference!.classes, [
    { name: "byte[]", instances: 3, shallowBytes: 3000, retainedBytes: 3000 },
    { name: "java.lang.Object[]", instances: -1, shallowBytes: -16, retainedBytes: -16 },
  ]);
});

test("a device is charged for neither the boot image nor garbage", () => {
  const dump = new DumpBuilder();
  dump.heap(HeapId.Image);
  dump.root(dump.bytes(3_000_000));
  dump.heap(HeapId.App);
  dump.root(dump.bytes(100_000));
  dump.bytes(100_000);
  const phone = deviceNamed("go-edition");
  const limited = (growthLimitBytes: number) => ({ ...phone, heap: { ...phone.heap, growthLimitBytes } });
  const result = inspectBuilt(dump, { devices: [limited(110_000), limited(100_000)] });
  assert.deepEqual(
    result.devices.map(({ fits, fitsWithLargeHeap }) => [fits, fitsWithLargeHeap]),
    [
      [true, true],
      [false, true],
    ],
  );
  assert.match(inspectionText(result), /only with largeHeap/);
});

test("a mapping restores the names of classes, arrays and fields, and with them the leaks of shrunk libraries", () => {
  const dump = new DumpBuilder();
  dump.defineClass("a.a", { fields: { a: "L", b: "Z" } });
  dump.defineClass("a.b", { extends: "a.a", fields: { a: "L" } });
  dump.defineClass("a.c", { statics: { c: dump.instance("a.b", { b: 1 }) } });
  const text = `androidx.fragment.app.Fragment -> a.a:
    androidx.fragment.app.FragmentManager mFragmentManager -> a
    boolean mCalled -> b
    1:1:void onStart():5:5 -> b
app.Page -> a.b:
    java.lang.Object title -> a
app.Pages -> a.c:
    app.Page last -> c`;
  assert.deepEqual(inspectBuilt(dump).leaks, []);
  const { leaks } = inspectBuilt(dump, { mapping: { name: "mapping.txt", bytes: Buffer.from(text) } });
  assert.deepEqual(
    leaks.map(({ path }) => path),
    [["static app.Pages.last", "app.Page"]],
  );
});

test("a real Dalvik dump gives the leak that its makers expect", { skip: !existsSync(LEAKY_SERVICE) }, () => {
  const { leaks } = inspect({ name: "leaky", bytes: readFileSync(LEAKY_SERVICE) }) as DumpInspection;
  const leak = leaks.find(({ watchKey }) => watchKey === "b3abfae6-2c53-42e1-b8c1-96b0558dbeae")!;
  assert.match(leak.path[0], /^static com\.example\.leakcanary\.LeakyService\./);
});
