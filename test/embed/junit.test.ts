import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import type { TestResult } from "../../src/analysis/tests/result.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexheapIn, jarOfSources } from "./guest.ts";

const JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];
const IMPORTS =
  "import org.junit.*; import org.junit.runner.*; import java.util.*; import java.lang.ref.*; import dexheap.test.*;";

describe("the test command", { skip: !JUNIT.every(existsSync) && "needs the system's junit4 package" }, async () => {
  const absent = await jarOfSources(
    {
      "android.view.View": "package android.view; public class View { public static void touch() {} }",
      "org.robolectric.RobolectricTestRunner":
        "package org.robolectric; public abstract class RobolectricTestRunner extends org.junit.runner.Runner {}",
      "net.bytebuddy.agent.ByteBuddyAgent":
        "package net.bytebuddy.agent; public class ByteBuddyAgent { public static void install() {} }",
    },
    JUNIT,
  );
  const helpers = ["HeapBudget", "Leaks"].map((name) => [
    `dexheap.test.${name}`,
    readFileSync(`java/dexheap/test/${name}.java`, "utf8"),
  ]);
  const tests = await jarOfSources(
    {
      ...Object.fromEntries(helpers),
      HeapTest: `${IMPORTS} public class HeapTest {
        static final List<Object> LISTENERS = new ArrayList<>();
        static List<Object> load(int megabytes) { List<Object> all = new ArrayList<>(); for (int i = 0; i < 16 * megabytes; i++) all.add(new byte[65536 - 12]); return all; }
        static WeakReference<Object> listener(boolean leaks) { Object it = new StringBuilder(); if (leaks) LISTENERS.add(it); return new WeakReference<>(it); }
        @Test public void holds() { load(Integer.getInteger("size", 4)); }
        @Test public void churns() { for (int i = 0; i < 20; i++) load(1); }
        @Test @HeapBudget("2m") public void overBudget() { load(3); }
        @Test public void overLimit() { load(40); }
        @Test public void leaks() { Leaks.assertCollected(listener(true)); }
        @Test public void releases() { Leaks.assertCollected(listener(false)); }
      }`,
      MixedTest: `${IMPORTS} @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class MixedTest {
        @Test public void a() { android.view.View.touch(); }
        @Test public void b() { for (;;) {} }
        @Test public void c() { Assert.fail("<&\\u0001>"); }
        @Test @Ignore public void d() {}
        @Test public void e() { Assume.assumeTrue(false); }
        @Test public void f() throws Exception { Thread.sleep(3_600_000); }
        @Test public void g() { net.bytebuddy.agent.ByteBuddyAgent.install(); }
      }`,
      HoardTest: `${IMPORTS} @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class HoardTest {
        static Object[] list;
        @Test public void fills() { for (int i = 0; i < 100_000; i++) list = new Object[] {list, null, null}; }
        @Test public void inherits() { new Object().toString(); }
      }`,
      RoboTest: `${IMPORTS} @RunWith(org.robolectric.RobolectricTestRunner.class) public class RoboTest { @Test public void a() {} }`,
      TableTest: `${IMPORTS} import org.junit.runners.*; @RunWith(Parameterized.class) public class TableTest {
        @Parameterized.Parameters public static List<Integer> rows() { return List.of(1, 2); }
        @Parameterized.Parameter public int row;
        @Test public void positive() { Assert.assertTrue(row > 0); }
      }`,
    },
    [absent, ...JUNIT],
  );
  const directory = scratchDirectory({ after }, {});
  const dexheap = dexheapIn(directory);
  const run = (...flags: string[]) => dexheap("test", tests, ...JUNIT, "-Xmx32m", ...flags);
  const byName = (json: string): Record<string, TestResult> =>
    Object.fromEntries(JSON.parse(json).tests.map((each: TestResult) => [each.name, each]));
  const outcomes = (results: Record<string, TestResult>) =>
    Object.fromEntries(Object.values(results).map(({ name, outcome }) => [name, outcome]));

  test("each test has its own peak, under the phone's limit and its budget", () => {
    const { stdout, status } = run("--class", "HeapTest", "--budget", "8m", "--json");
    const results = byName(stdout);
    assert.deepEqual(outcomes(results), {
      holds: "passed",
      churns: "passed",
      releases: "passed",
      overBudget: "failed",
      overLimit: "failed",
      leaks: "failed",
    });
    assert.deepEqual(
      [results.holds, results.churns].map(({ peakBytes }) => Math.round(peakBytes! / 2 ** 20)),
      [4, 1],
    );
    assert.equal(results.holds.sites![0].method, "HeapTest.load");
    assert.match(results.overBudget.error!, /over the budget of 2/);
    assert.match(results.overLimit.error!, /^java\.lang\.OutOfMemoryError/);
    assert.match(
      results.leaks.error!,
      /held by:\n {2}static HeapTest\.LISTENERS\n.*\n.*\n {2}java\.lang\.StringBuilder/,
    );
    assert.equal(status, 1);
  });

  test("what an earlier test has left is put down to the line that allocated it", () => {
    const [{ method, bytes }] = byName(run("--class", "HoardTest", "--json").stdout).inherits.sites!;
    assert.deepEqual([method, Math.round(bytes / 24 / 50_000)], ["HoardTest.fills", 2]);
  });

  test("a gap or an endless loop costs one test, and the XML says which", () => {
    const { stdout, status } = run("--class", "MixedTest", "--max-steps", "2e7", "--json", "--junit-xml", "out.xml");
    const results = byName(stdout);
    assert.deepEqual(outcomes(results), {
      a: "unsupported",
      b: "limit",
      c: "failed",
      d: "skipped",
      e: "skipped",
      f: "passed",
      g: "unsupported",
    });
    assert.match(results.g.error!, /inline mocking/);
    const xml = readFileSync(join(directory, "out.xml"), "utf8");
    assert.match(xml, /<testsuite name="MixedTest" tests="7" failures="1" errors="3" skipped="2"/);
    assert.match(xml, /<failure message="java.lang.AssertionError: &#60;&#38;\\u0001&#62;">/);
    assert.equal(status, 69);
  });

  test("shards divide the classes, and Robolectric fails by name", () => {
    assert.deepEqual(outcomes(byName(run("--shard", "5/5", "--json").stdout)), {
      "positive[0]": "passed",
      "positive[1]": "passed",
    });
    const { stdout, status } = run("--shard", "4/5");
    assert.deepEqual([status, /RoboTest.*\n.*Robolectric/.test(stdout)], [69, true]);
  });

  test("no test, or no JUnit, is exit 2", () => {
    assert.match(dexheap("test", ...JUNIT).stderr, /No class in .* has a JUnit test/);
    assert.match(dexheap("test", tests).stderr, /JUnit 4 is not in/);
    assert.equal(run("--class", "HeapTest#nothing").status, 2);
  });

  for (const command of [
    ["test", "--class"],
    ["fit", "--test"],
  ]) {
    test(`${command[0]} --against fails with the sites that grew`, () => {
      const measure = (...flags: string[]) =>
        dexheap(command[0], tests, ...JUNIT, "-Xmx32m", command[1], "HeapTest#holds", ...flags);
      assert.equal(measure("--save", "saved.json").status, 0);
      const { status, stdout } = measure("--against", "saved.json", "-Dsize=5");
      assert.match(stdout, /grew from [\d.]+ MB to [\d.]+ MB:\n +HeapTest\.load from/);
      assert.equal(status, 1);
      assert.equal(measure("--against", "saved.json", "-Dsize=5", "--tolerance", "50%").status, 0);
    });
  }
});
