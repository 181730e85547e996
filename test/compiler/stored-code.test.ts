import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { scratchDirectory } from "../cli/scratch.ts";
import { compileJava, runDexheap } from "../support/vms.ts";

/** `work` embeds every kind of address, leaves for the interpreter late, and rests on every kind of premise. */
const MAIN = `
import java.util.concurrent.atomic.AtomicReferenceArray;

public class Main {
  interface Shape { int sides(); }
  enum Colour { RED, GREEN }
  static class Square implements Shape { public int sides() { return 4; } int scale() { return 2; } }
  static class Cube extends Square { int scale() { return 3; } }
  static class Pair { int left; Object right; }
  static class Late { static { System.out.println("late"); } static int one() { return 1; } }
  static class Shifter { static Object a = "a", b = new long[1], c = java.time.Duration.ofDays(1).toString(); }

  static final int SEED = Integer.getInteger("seed", 1);
  static final int[] TABLE = new int[Integer.getInteger("size", 8)];
  static final AtomicReferenceArray<Object> SLOTS = new AtomicReferenceArray<>(4);
  static long total;
  static Object last;

  static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

  static int work(int i, Square square, Object any) {
    Pair pair = new Pair();
    pair.left = square.scale() * SEED + TABLE.length + Library.step(i);
    pair.right = Colour.GREEN;
    Object name = "name", type = Pair.class;
    SLOTS.set(i & 3, name);
    last = new Shape[] {square};
    total += ((Shape) any).sides() + depth(i & 7) + (SLOTS.get(i & 3) == name ? 1 : 0);
    if (i > Integer.MAX_VALUE / 2) System.out.println(name + " " + type + " " + pair.left + " " + pair.right);
    return pair.left + (i >= lateFrom ? Late.one() : 0);
  }

  static int lateFrom = Integer.getInteger("late", 0);

  public static void main(String[] args) {
    if (Boolean.getBoolean("shift")) Shifter.c.hashCode();
    Square square = Boolean.getBoolean("cube") ? new Cube() : new Square();
    for (int i = 0; i < 3000; i++) {
      if (i == 1500) System.out.println("half");
      int result = work(i, square, square);
      total += result;
    }
    work(Integer.MAX_VALUE, square, square);
    System.out.println(total);
  }
}`;

const library = (step: string): string => `public class Library { static int step(int i) { return ${step}; } }`;

async function jarWith(step: string): Promise<Uint8Array> {
  const sources = new Map([
    ["Main.java", MAIN],
    ["Library.java", library(step)],
  ]);
  return readFileSync(await compileJava(sources));
}

const [JAR, CHANGED_JAR] = [await jarWith("i & 1"), await jarWith("i & 3")];

/** A cache that holds the code of one run, and a way to run the program again with it. */
async function afterOneRun(context: TestContext) {
  const directory = scratchDirectory(context, { "app.jar": JAR });
  const launch = { classPath: [join(directory, "app.jar")], mainClass: "Main", cache: join(directory, "cache") };
  async function run(...flags: string[]) {
    const { stdout, stderr, exit } = await runDexheap({
      ...launch,
      flags: ["--compile-threshold", "200", "--debug-jit", "log", ...flags],
    });
    assert.equal(exit, 0, stderr);
    assert.equal(stdout, (await runDexheap({ ...launch, flags }, "int")).stdout);
    return { restored: /restored Main\.work\b/.test(stderr), compiled: /compiled Main\.work\b/.test(stderr) };
  }
  assert.deepEqual(await run(), { restored: false, compiled: true });
  return { run, jar: launch.classPath[0] };
}

test("a later run uses the stored code, wherever its classes and literals now lie", async (context) => {
  const { run } = await afterOneRun(context);
  assert.deepEqual(await run("-Dshift=true"), { restored: true, compiled: false });
});

for (const [change, flag] of [
  ["a final static has another value", "-Dseed=5"],
  ["a constant array has another length", "-Dsize=3"],
  ["a method that it took for final is overridden", "-Dcube=true"],
  ["objects have other sizes", "--runtime=dalvik"],
  ["the collector has another barrier", "--collector=refcount"],
]) {
  test(`stored code is not used when ${change}`, async (context) => {
    const { run } = await afterOneRun(context);
    assert.deepEqual(await run(flag), { restored: false, compiled: true });
  });
}

test("stored code is not used once a class that it inlined has changed", async (context) => {
  const { run, jar } = await afterOneRun(context);
  writeFileSync(jar, CHANGED_JAR);
  assert.deepEqual(await run(), { restored: false, compiled: true });
});

test("a class is initialised when the program first uses it, and not for stored code's sake", async (context) => {
  const { run } = await afterOneRun(context);
  assert.equal((await run("-Dlate=2000")).compiled, true);
});

test("a wrong guess in an inlined method is corrected, though that method runs as stored code", async (context) => {
  const source = `public class Guess {
    static int[] values = {1, 2};
    static int callee(int i, boolean isOdd) { return isOdd ? i * 3 : i; }
    static int caller(int i, boolean isOdd) { return values[i & 1] + callee(i, isOdd); }
    public static void main(String[] args) {
      // Too few rounds for this loop to be compiled.
      for (int i = 0; i < 10_000; i++) {
        if (args.length == 0) callee(i, (i & 1) == 1);
        else caller(i, i > 3500 && (i & 1) == 1);
      }
    }
  }`;
  const launch = {
    classPath: [await compileJava(new Map([["Guess.java", source]]))],
    mainClass: "Guess",
    flags: ["--compile-threshold=1500", "--debug-jit=log"],
    cache: scratchDirectory(context, {}),
  };
  await runDexheap(launch);
  const { stderr } = await runDexheap({ ...launch, args: ["through caller"] });
  assert.match(stderr, /restored Guess.callee/);
  assert.equal(stderr.match(/discarded Guess.caller/g)?.length, 2, stderr);
});
