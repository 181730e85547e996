// The collectors under real programs, through the command line.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Outcome, runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import type { CollectorResult } from "../../src/analysis/compare/compare.ts";
import { COLLECTORS } from "../../src/heap/collectors/index.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { compileJava, runDexheap, runOracle } from "../support/vms.ts";

const EXAMPLE_COLLECTOR = "examples/collector/mark-sweep-compact.js";
const sources = ["Stores.java", "Behaviours.java"].map(
  (name) => [name, readFileSync(join("test/heap/programs", name), "utf8")] as const,
);
const jar = await compileJava(new Map(sources));
const stores = { classPath: [jar], mainClass: "Stores" };
const expectedSum = (await runOracle(stores)).stdout;

const node = (...args: string[]): Promise<Outcome> => runProcess(process.execPath, args);
const behave = (command: string, behaviour: string, ...flags: string[]): Promise<Outcome> =>
  node(CLI, command, jar, "--main", "Behaviours", ...flags, "--", behaviour);

for (const collector of [...COLLECTORS.map(({ name }) => name), EXAMPLE_COLLECTOR]) {
  // Every other collector has the same emitted barrier as the first.
  const isFirstOfItsBarrier = ["generational", "refcount"].includes(collector);
  for (const mode of isFirstOfItsBarrier ? (["int", "comp"] as const) : (["int"] as const)) {
    test(`${collector}, ${mode}: every kind of store passes the verifier and gives HotSpot's result`, async () => {
      const flags = ["--collector", collector, "--verify-heap", "-Xmx1m"];
      const { stdout, stderr } = await runDexheap({ ...stores, flags }, mode);
      assert.deepEqual([stdout, stderr], [expectedSum, ""]);
    });
  }
}

test("every kind of store reaches a mark that runs in slices and on threads", async () => {
  const flags = ["--idle-stress", "--mark-threads", "2", "--verify-heap", "-Xmx1m"];
  const { stdout, stderr } = await runDexheap({ ...stores, flags }, "comp");
  assert.deepEqual([stdout, stderr], [expectedSum, ""]);
});

test("the VM's own roots follow their objects when every collection moves them all", async () => {
  const { stdout, stderr } = await behave("run", "roots", "--collector", "copying", "--gc-stress", "--verify-heap");
  assert.deepEqual([stdout, stderr], ["true\n", ""]);
});

test("without cycle collection, the run ends by showing each leaked cycle by class and field", async () => {
  const { stderr, exit } = await behave("run", "cycles", "--collector", "refcount", "--no-cycle-collection");
  const references = "Behaviours$Child.parent -> Behaviours$Parent\n    Behaviours$Parent.child -> Behaviours$Child";
  const sizes = "3 cycles, 6 objects, 96 B; with what only they hold, 9 objects, 3.1 KB";
  assert.ok(stderr.includes(`  ${sizes}\n    ${references}\n`), stderr);
  assert.equal(exit, 0);
});

test("--gc-interval collects while the program sleeps, waits or spins, which nothing else does", async () => {
  assert.equal((await behave("run", "sleep", "--seed", "1")).stdout, "false\n");
  assert.equal((await behave("run", "sleep", "--seed", "1", "--gc-interval", "20ms")).stdout, "true\n");
  assert.equal((await behave("run", "wait", "--gc-interval", "20ms")).stdout, "true\n");
  assert.equal((await behave("run", "spin", "--collector", "mark-sweep", "--gc-interval", "20ms")).stdout, "true\n");
});

test("Dalvik's collector is mark-sweep, which fails from fragmentation and says so", async () => {
  const flags = ["--runtime", "dalvik", "-Xmx4m"];
  const { stderr, exit } = await behave("run", "holes", ...flags);
  assert.match(stderr, /out of memory by fragmentation.*\n.*OutOfMemoryError/);
  assert.equal(exit, 1);
  assert.equal((await behave("run", "holes", ...flags, "--collector", "mark-compact")).stdout, "2097152\n");
});

test("a collector that cannot be used is refused with its cause", async (context) => {
  const broken = '{ name: "broken", traits: { moves: false, barrier: "card" }, create() { throw new Error("oops") } }';
  const directory = scratchDirectory(context, { "empty.mjs": "", "broken.mjs": `export default ${broken};` });
  const cases: [flags: string[], message: RegExp][] = [
    [["--collector", "immix"], /'immix'.*generational, mark-sweep, copying, mark-compact, refcount/],
    [["--collector", "./absent.js"], /absent\.js: there is no such file/],
    [["--collector", join(directory, "empty.mjs")], /default export of .*empty\.mjs is not a collector/],
    [["--collector", join(directory, "broken.mjs")], /under the collector 'broken': oops/],
    [["--no-cycle-collection"], /cannot be turned off in generational/],
  ];
  for (const [flags, message] of cases) {
    const { stderr, exit } = await behave("run", "cycles", ...flags);
    assert.match(stderr, message);
    assert.equal(exit, 2);
  }
});

test("compare measures every collector, counts the copy reserve, and writes a page", async (context) => {
  const report = join(scratchDirectory(context, {}), "page.html");
  const { stdout, exit } = await behave("compare", "churn", "-Xmx4m", "--json", "--report", report);
  const { outcome, collectors }: { outcome: string; collectors: CollectorResult[] } = JSON.parse(stdout);
  assert.deepEqual(
    [exit, outcome, collectors.map(({ name }) => name)],
    [0, "agree", COLLECTORS.map(({ name }) => name)],
  );
  const liveBytes = 500 * 2016;
  for (const { minHeapBytes, minFootprintBytes, timeMs, gcTimeMs, maxPauseMs, p99PauseMs, sizes } of collectors) {
    assert.ok(minHeapBytes! > liveBytes && minHeapBytes! < 1.3 * liveBytes && minFootprintBytes! > minHeapBytes!);
    assert.ok(timeMs > gcTimeMs && gcTimeMs >= maxPauseMs && maxPauseMs >= p99PauseMs && p99PauseMs > 0);
    assert.ok(sizes.length >= 5);
  }
  const [, markSweep, copying] = collectors;
  assert.ok(copying.minFootprintBytes! - markSweep.minFootprintBytes! > 0.7 * liveBytes);
  assert.deepEqual([markSweep.copiedBytes, copying.copiedBytes >= copying.collections * liveBytes], [0, true]);
  assert.equal(readFileSync(report, "utf8").match(/<figure>/g)?.length, 2 + 2 * collectors.length);
});

test("compare exits with 1 if a collector cannot finish what the others do, or if none can", async () => {
  const { stdout, exit } = await behave("compare", "holes", "-Xmx4m");
  assert.match(
    stdout,
    /did not all give the same output[\s\S]*mark-sweep the program ran out of memory by fragmentation/,
  );
  assert.equal(exit, 1);
  const failed = await behave("compare", "nonsense");
  assert.match(failed.stderr, /IllegalArgumentException[\s\S]*nothing to compare/);
  assert.deepEqual([failed.stdout, failed.exit], ["", 1]);
});

test("the example collector passes the conformance suite", async () => {
  const { stdout, exit } = await node("examples/collector/check.js");
  assert.equal(exit, 0, stdout);
});

test("the example language counts queens under a tracing and a counting collector", async () => {
  for (const collector of ["generational", "refcount"]) {
    const { stdout, stderr } = await node("examples/lisp/lisp.js", "examples/lisp/queens.lisp", collector);
    assert.equal(stdout, "(1 0 0 2 10 4 40)\n", stderr);
  }
});
