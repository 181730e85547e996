import assert from "node:assert/strict";
import { test } from "node:test";
import { GuestExit, JavaException, type JavaObject, LimitError, UnsupportedError } from "../../src/api/index.ts";
import { jarOfSources, vmOf } from "./guest.ts";

const jar = await jarOfSources(
  {
    Lib: `import java.util.*;
  public class Lib {
    enum Colour { RED, GREEN }
    static class Point { int x; long y; String label; Point next; List<Integer> more;
      Point() {} Point(int x) { this.x = x; } int twice() { return 2 * x; } }
    static class Far extends Point { @Override int twice() { return -1; } }
    static class Broken { static int value = 1; static { android.view.View.touch(); value = 2; } static int get() { return value; } }
    private static int counter;
    static int add(int a, int b) { return a + b; }
    static String kind(int v) { return "int"; }
    static String kind(long v) { return "long"; }
    static String kind(double v) { return "double"; }
    static String kind(String v) { return "String"; }
    static String kind(byte[] v) { return "bytes"; }
    static String kind(Object v) { return "Object"; }
    static String all(boolean z, byte b, char c, short s, long j, float f, double d) { return "" + z + b + c + s + j + f + d; }
    static Object same(Object value) { return value; }
    static Point point(Point p) { return p; }
    static int ordinal(Colour c) { return c.ordinal(); }
    static void fill(byte[] into) { Arrays.fill(into, (byte) -2); }
    static void churn() { for (int i = 0; i < 20000; i++) same(new int[200]); }
    static void fail(String why) { throw new IllegalStateException(why); }
    static String guarded() { try { return "" + add(1, 2); } catch (IllegalStateException e) { return e.getMessage(); } }
    static int sum(int n) { int total = 0; for (int i = 0; i < n; i++) total = add(total, 1); return total; }
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
    static String trace() { return Arrays.toString(new Throwable().getStackTrace()); }
    static void spin() { try { for (;;) counter++; } finally { counter = -1; } }
    static int threads(int n) throws Exception {
      int[] total = {0};
      Thread[] all = new Thread[n];
      for (int i = 0; i < n; i++) (all[i] = new Thread(() -> { try { Thread.sleep(5); } catch (Exception e) {} synchronized (total) { total[0] = add(total[0], 1); } })).start();
      for (Thread each : all) each.join();
      return total[0];
    }
    static native int fromLibrary(int value);
    static int useLibrary() { System.loadLibrary("secret"); return fromLibrary(4); }
    static String gap() { try { android.view.View.touch(); return "ran"; } catch (Throwable t) { return "caught"; } }
  }`,
  },
  [
    await jarOfSources({
      "android.view.View": "package android.view; public class View { public static void touch() {} }",
    }),
  ],
);

test("primitives, strings and overloads convert both ways", async () => {
  const vm = await vmOf([jar]);
  assert.equal(vm.call("Lib.add", 2 ** 31 - 1, 1), -(2 ** 31));
  assert.equal(
    vm.call("Lib.all", true, 200, "é", -3, 2n ** 62n, 0.5, 1e100),
    "true-56é-346116860184273879040.51.0E100",
  );
  assert.deepEqual(
    [1, 2 ** 40, 1n, 1.5, "x", new Uint8Array(1), [1]].map((value) => vm.call("Lib.kind", value)),
    ["int", "long", "long", "double", "String", "bytes", "bytes"],
  );
  assert.equal(vm.call("Lib.kind(Object)", 1), "Object");
  assert.equal(vm.call("LLib;->kind(J)Ljava/lang/String;", 1), "long");
  for (const value of [null, true, 7, 2n ** 60n, 0.25, "a\0\ud800"]) assert.equal(vm.call("Lib.same", value), value);
  assert.equal(vm.call("Lib.ordinal", "GREEN"), 1);
  assert.throws(() => vm.call("Lib.add", 2 ** 31, 1), { code: "argument-type" });
  assert.throws(() => vm.call("Lib.kind", null), /ambiguous.*\n {2}Lib\.kind\(.*\n {2}Lib\.kind\(/);
  assert.throws(() => vm.call("Lib.Add"), /no method Add.*\n {2}Lib\.add\(int,int\)$/);
});

test("objects are built, read, changed and copied", async () => {
  const vm = await vmOf([jar]);
  const point = vm.construct("Lib$Point", 21);
  assert.equal(point.call("twice"), 42);
  assert.equal(vm.construct("Lib$Far").call("twice"), -1);
  point.set("next", point);
  point.set("more", [1, 2]);
  assert.deepEqual(point.toJS(), { x: 21, y: 0n, label: null, next: { $cycle: "Lib$Point" }, more: [1, 2] });
  assert.equal(
    (vm.call("Lib.point", { next: { label: "inner" } }) as JavaObject).get("next")?.toString().startsWith("Lib$Point@"),
    true,
  );
  assert.deepEqual((vm.call("Lib.same", { a: [1, "b"], c: null }) as JavaObject).toJS(), { a: [1, "b"], c: null });
  const bytes = vm.convert(new Uint8Array(2), "byte[]") as JavaObject;
  vm.call("Lib.fill", bytes);
  assert.deepEqual([bytes.get(1), bytes.toJS()], [-2, Uint8Array.of(254, 254)]);
  vm.set("Lib.counter", 5);
  assert.equal(vm.get("Lib.counter"), 5);
  assert.equal(String(vm.construct("java.lang.String", Uint8Array.of(104, 105), "UTF-8")), "hi");
  assert.throws(() => vm.call("Lib.point", bytes), { code: "argument-type" });
});

test("a held object survives collections that move it, until it is released", async () => {
  const vm = await vmOf([jar], { verifyHeap: true });
  const kinds = new Set<string>();
  vm.onCollection(({ kind }) => kinds.add(kind));
  const point = vm.construct("Lib$Point", 4);
  const weak = vm.construct("java.lang.ref.WeakReference", point);
  const address = point.ref;
  vm.call("Lib.churn");
  vm.collect();
  assert.notEqual(point.ref, address);
  assert.equal(point.get("x"), 4);
  assert.deepEqual([...kinds].sort(), ["full", "young"]);
  const scoped = vm.scope(() => [weak.call("get") as JavaObject])[0];
  assert.throws(() => scoped.get("x"), /released/);
  point.release();
  vm.collect();
  assert.equal(weak.call("get"), null);
});

test("guest exceptions and a full heap arrive as JavaException", async () => {
  const vm = await vmOf([jar], { heap: { heapSizeBytes: 4 << 20, growthLimitBytes: 4 << 20 } });
  assert.throws(
    () => vm.call("Lib.fail", "why"),
    (error) =>
      error instanceof JavaException &&
      /^java.lang.IllegalStateException: why\n\tat Lib.fail\(Lib.java:\d+\)\n$/.test(error.stackTrace()),
  );
  assert.throws(() => vm.call("Lib.fill", new Uint8Array(8 << 20)), { className: "java.lang.OutOfMemoryError" });
  assert.equal(vm.call("Lib.add", 1, 1), 2);
});

for (const jit of ["off", "on", "eager"] as const) {
  test(`jit ${jit}: a replacement takes over a method that is already hot, until it is removed`, async () => {
    const vm = await vmOf([jar], { jit });
    for (let i = 0; i < 3; i++) assert.equal(vm.call("Lib.sum", 100_000), 100_000);
    const undo = vm.replace("Lib.add", ({ args, original }) => (original(args[0], 2) as number) + 1);
    assert.equal(vm.call("Lib.sum", 20_000), 60_000);
    assert.equal(vm.call("Lib.threads", 3), 9);
    undo();
    assert.equal(vm.call("Lib.sum", 100_000), 100_000);
  });
}

test("a replacement may throw into the guest, stand for native code, or fail the call", async () => {
  const vm = await vmOf([jar]);
  vm.replace("Lib.add", () => vm.call("Lib.fail", "from the hook"));
  assert.equal(vm.call("Lib.guarded"), "from the hook");
  vm.replace("Lib.add", () => JSON.parse("{"));
  assert.throws(() => vm.call("Lib.guarded"), SyntaxError);
  vm.replace("java.lang.System.loadLibrary", () => {});
  vm.replace("Lib.fromLibrary", ({ args }) => (args[0] as number) * 11);
  assert.equal(vm.call("Lib.useLibrary"), 44);
  vm.replace("java.lang.System.currentTimeMillis", () => 86_400_000);
  assert.equal(String(vm.construct("java.util.Date")), "Fri Jan 02 00:00:00 UTC 1970");
  assert.throws(() => vm.replace("java.lang.Math.sqrt", () => 0), UnsupportedError);
});

test("a watcher sees every call's end, and the guest sees no difference", async () => {
  const vm = await vmOf([jar], { gcStress: true });
  const [trace, seen] = [vm.call("Lib.trace"), [] as unknown[]];
  for (const method of ["Lib.trace", "Lib.depth", "Lib.fail", "Lib$Point.twice"]) {
    vm.watch(method, ({ receiver, args, result, exception }) =>
      seen.push([(receiver as JavaObject | undefined)?.get("x"), ...args, exception?.message ?? result]),
    );
  }
  assert.equal(vm.call("Lib.trace"), trace);
  assert.throws(() => vm.call("Lib.fail", "x"), JavaException);
  vm.construct("Lib$Point", 3).call("twice");
  assert.deepEqual(seen.splice(0).slice(1), [
    [undefined, "x", "java.lang.IllegalStateException: x"],
    [3, 6],
  ]);
  assert.equal(vm.call("Lib.depth", 3000), 3000);
  assert.deepEqual([seen.length, seen[7]], [3001, [undefined, 7, 7]]);
});

test("limits and aborts end one call, and run none of its handlers", async () => {
  const vm = await vmOf([jar], { maxSteps: 1_000_000 });
  assert.throws(() => vm.call("Lib.spin"), /limit of 1000000 steps/);
  vm.setLimits({ maxSteps: undefined, timeoutMs: 30 });
  assert.throws(() => vm.call("Lib.spin"), LimitError);
  assert.throws(() => vm.call("java.lang.Thread.sleep", 60_000), LimitError);
  vm.setLimits({ timeoutMs: undefined, maxThreads: 3 });
  assert.throws(() => vm.call("Lib.threads", 5), /limit of 3 threads/);
  vm.setLimits({ maxThreads: undefined });
  const pending = vm.callAsync("Lib.spin", [], { signal: AbortSignal.timeout(30) });
  assert.throws(() => vm.call("Lib.add", 1, 1), /busy/);
  await assert.rejects(pending, { name: "TimeoutError" });
  assert.notEqual(vm.get("Lib.counter"), -1);
  assert.equal(await vm.callAsync("Lib.threads", [1]), 1);
});

test("a gap cannot be caught, and leaves no half-initialised class behind", async () => {
  const vm = await vmOf([jar]);
  assert.throws(() => vm.call("Lib.gap"), { name: "UnsupportedError", what: "the class android.view.View" });
  for (let i = 0; i < 2; i++) assert.throws(() => vm.call("Lib$Broken.get"), UnsupportedError);
  assert.equal(vm.call("Lib.add", 1, 1), 2);
});

test("exit and dispose end the VM", async () => {
  const vm = await vmOf([jar]);
  const point = vm.construct("Lib$Point");
  assert.throws(() => vm.call("java.lang.System.exit", 3), new GuestExit(3));
  assert.throws(() => vm.call("Lib.add", 1, 1), GuestExit);
  vm.dispose();
  assert.throws(() => point.get("x"), /disposed/);
});
