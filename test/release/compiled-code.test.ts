// The compiler's half of a release build, run in the VM that made it, against the interpreter.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { prepareLaunch } from "../../src/api/launch.ts";
import { run } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { verifyGraph } from "../../src/compiler/ir/verify.ts";
import { nodeHost } from "../../src/host/node.ts";
import { Part } from "../../src/runtime/precompiled/format.ts";
import { compileSeeds } from "../differential/compare-seeds.ts";
import { classNameFor } from "../differential/generator.ts";
import { library } from "../embed/guest.ts";
import { precompileInPlace } from "../support/in-place-release.ts";
import { compileJava } from "../support/vms.ts";

function capturing(switchInterval?: number) {
  const chunks: Uint8Array[] = [];
  const host = { ...nodeHost(), writeStdout: (bytes: Uint8Array) => void chunks.push(bytes.slice()) };
  return { options: { host, library, switchInterval }, output: () => Buffer.concat(chunks).toString() };
}

/** Returns the parts that the run needed. */
async function assertSameOutput(jar: string, mainClass: string, switchInterval?: number) {
  const launch = prepareLaunch({ inputs: [readInput(jar)], mainClass });
  const [interpreted, compiled] = [capturing(), capturing(switchInterval)];
  assert.equal(await run({ inputs: [readInput(jar)], mainClass, ...interpreted.options, jit: "off" }), 0);
  const { vm, partsRead } = precompileInPlace(launch, compiled.options, verifyGraph);
  assert.equal(await vm.runMain(mainClass, []), 0);
  assert.notEqual(compiled.output(), "");
  assert.equal(compiled.output(), interpreted.output());
  return partsRead;
}

const compile = (path: string, name: string) =>
  compileJava(new Map([[`${name}.java`, readFileSync(`${path}/${name}.java`, "utf8")]]), []);

test("a short run reads little plain code, and no optimised code", async () => {
  const parts = await assertSameOutput(await compile("bench", "Hello"), "Hello");
  assert.ok(!parts.has(Part.Optimized) && parts.size <= 3, String([...parts]));
});

for (const [name, switchInterval] of [
  ["AheadOfTime", 97],
  ["HotExceptions", 5003],
  ["VirtualObjects", 97],
] as const) {
  test(`${name} moves between plain and optimised code`, async () => {
    const parts = await assertSameOutput(await compile("test/programs/jit", name), name, switchInterval);
    assert.ok(parts.has(Part.Optimized));
  });
}

test("a program that sleeps before any time slice ends still moves to optimised code", async () => {
  const source = `public class Naps {
    public static void main(String[] args) throws Exception {
      long sum = 0;
      for (int nap = 0; nap < 60; nap++, Thread.sleep(1)) for (int i = 0; i < 20000; i++) sum += i ^ nap;
      System.out.println(sum);
    }
  }`;
  const parts = await assertSameOutput(await compileJava(new Map([["Naps.java", source]]), []), "Naps");
  assert.ok(parts.has(Part.Optimized));
});

test("a target that many classes share is told from an override, and from a null receiver", async () => {
  const heirs = [..."ABCDE"];
  const source = `public class Heirs {
    interface Sided { default int sides() { return 3; } }
    static class Shape implements Sided { int corners() { return 5; } }
    ${heirs.map((name) => `static class ${name} extends Shape {}`).join(" ")}
    static class Odd extends Shape { public int sides() { return 70; } int corners() { return 1100; } }
    public static void main(String[] args) {
      Shape[] shapes = { ${heirs.map((name) => `new ${name}()`)}, new Odd(), null };
      long sum = 0;
      for (int i = 0; i < 20000; i++) {
        Shape shape = shapes[i % (i % 100 == 0 ? 7 : 6)];
        try { sum += ((Sided) shape).sides(); } catch (NullPointerException e) { sum *= 3; }
        try { sum += shape.corners(); } catch (NullPointerException e) { sum ^= i; }
      }
      System.out.println(sum);
    }
  }`;
  const parts = await assertSameOutput(await compileJava(new Map([["Heirs.java", source]]), []), "Heirs", 97);
  assert.ok(parts.has(Part.Optimized));
});

test("a generated program prints the same", async () => {
  const parts = await assertSameOutput(await compileSeeds([7]), classNameFor(7), 97);
  assert.ok(parts.has(Part.Optimized));
});
