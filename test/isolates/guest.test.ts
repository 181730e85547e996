import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withScratchDirectory } from "../../scripts/support/files.ts";
import { MB } from "../../src/android/sizes.ts";
import { fit } from "../../src/api/fit.ts";
import { type RunOptions, run } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { mountDirectory } from "../../src/cli/mount.ts";
import { nodeHost } from "../../src/host/node.ts";
import { dexheapIn, library, vmOf } from "../embed/guest.ts";
import { casesJar } from "./cases.ts";

const optionsFor = (names: string): RunOptions => ({
  inputs: [readInput(casesJar)],
  host: nodeHost(),
  library,
  args: names.split(" "),
  heap: { heapSizeBytes: 32 * MB },
});

async function outputOf(names: string, options: Partial<RunOptions> = {}): Promise<string> {
  const written: Uint8Array[] = [];
  const write = (bytes: Uint8Array) => void written.push(bytes.slice());
  await run({ ...optionsFor(names), host: { ...nodeHost(), writeStdout: write, writeStderr: write }, ...options });
  return Buffer.concat(written).toString();
}

for (const [mode, options] of Object.entries({ "on threads": {}, "taking turns": { seed: 1 } })) {
  test(`${mode}: messages keep cycles, sharing, depth and hash tables, and full mailboxes push back`, async () => {
    assert.equal(await outputOf("graphs collections transfers pushBack", options), "ok\n");
  });

  test(`${mode}: the parent hears how each isolate ended, and a pool replaces one that died`, async () => {
    assert.deepEqual((await outputOf("endings pool leave", options)).split("\n"), [
      "java.lang.IllegalStateException, THREW 1",
      "java.lang.OutOfMemoryError, OUT_OF_MEMORY 1",
      "EXITED 3",
      "RETURNED 0",
      "KILLED 137",
      "ok",
      "",
    ]);
  });

  test(`${mode}: a child has its parent's grants and no more`, () =>
    withScratchDirectory(async (directory) => {
      writeFileSync(join(directory, "given.txt"), "given");
      const mounts = new Map([["/m", mountDirectory(directory, { isWritable: true })]]);
      const output = await outputOf("grants", { ...options, mounts, environment: { A: "b" } });
      assert.equal(output, "[32, {A=b}, -1, given, true]\nok\n");
      assert.ok(!existsSync(join(directory, "made.txt")));
    }));

  test(`${mode}: a limit or a gap in any isolate ends the run`, async () => {
    const fails = (name: string, more: Partial<RunOptions>, expected: object) =>
      assert.rejects(outputOf(name, { ...options, ...more }), expected);
    await fails("spin", { timeoutMs: 300 }, { name: "LimitError", message: /time limit/ });
    await fails("spin", { maxSteps: 5e6 }, { name: "LimitError", message: /steps/ });
    await fails("swarm", { maxIsolates: 2 }, { name: "LimitError", message: /limit of 2 isolates/ });
    await fails("flood", { maxOutputBytes: 5000 }, { name: "LimitError", message: /output/ });
    await fails("deadlock", {}, { name: "LimitError", message: /can never end/ });
    await fails("gap", {}, { name: "UnsupportedError", message: /XmlSerializer/ });
  });
}

test("what cannot be sent fails at the sender, with the path to it", async () => {
  assert.equal(
    await outputOf("unsendable", { seed: 1 }),
    "Cannot send the java.lang.Thread at Cases$Node.next.item.elementData[1]: it belongs to its isolate\nok\n",
  );
});

test("a message is built soundly while the collector moves or counts", async () => {
  for (const collector of ["generational", "refcount"] as const) {
    assert.equal(await outputOf("collections", { seed: 1, collector, gcStress: true }), "ok\n", collector);
  }
  assert.equal(await outputOf("collections", { seed: 1, runtime: "dalvik", verifyHeap: true }), "ok\n");
});

test("with a seed, isolates interleave alike in every run and tier", async () => {
  const first = await outputOf("race", { seed: 7 });
  assert.match(first, /^a.*^b.*^a/ms);
  assert.equal(await outputOf("race", { seed: 7, jit: "off" }), first);
});

test("fit finds the limit under which every isolate has room", async () => {
  const result = await fit(optionsFor("hungryChild"));
  assert.ok(result.outcome === "fits" && result.minHeapBytes! > 20 * MB && result.minHeapBytes! < 22 * MB);
});

test("a synchronous call can use isolates, and the VM outlives one that fails", async () => {
  const vm = await vmOf([casesJar]);
  assert.throws(() => vm.call("Cases.gap"), { name: "UnsupportedError" });
  assert.equal(vm.call("Cases.nested", 41), 42);
});

test("the command ends with its program, whatever isolates are left", () => {
  const { status, stdout } = dexheapIn(".")("run", casesJar, "--max-isolates", "1", "--", "leave");
  assert.deepEqual([status, stdout], [0, "ok\n"]);
});
