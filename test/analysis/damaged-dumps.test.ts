import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Dominators } from "../../src/analysis/graph/dominators.ts";
import { readGraph } from "../../src/analysis/graph/read-graph.ts";
import { RootPaths } from "../../src/analysis/graph/root-paths.ts";
import { type DumpInspection, type InspectInput, inspect, inspectionText } from "../../src/api/memory/inspect.ts";
import { type ByteSource, collectBytes, sourceOfBytes } from "../../src/formats/byte-source.ts";
import { InputError } from "../../src/formats/errors.ts";
import { ValueType } from "../../src/formats/hprof/tags.ts";
import { HprofWriter } from "../../src/formats/hprof/writer.ts";
import { DumpBuilder, inspectBuilt, totalsOfClass } from "./dump-builder.ts";

const inspectDump = (input: InspectInput): DumpInspection =>
  inspect(input, { tree: true, values: true }) as DumpInspection;

function smallDump(runtime: "art" | "jvm"): Uint8Array {
  const dump = new DumpBuilder(runtime, runtime === "jvm" ? 8 : 4);
  dump.defineClass("Item", { fields: { name: "L", next: "L" } });
  let next = 0;
  for (let i = 0; i < 20; i++) next = dump.root(dump.instance("Item", { name: dump.string(`item ${i % 3}`), next }));
  dump.root(dump.array([next, dump.bytes(40)]));
  return dump.build();
}

test("ids that point at nothing are counted, and the rest of the object still holds", () => {
  const dump = new DumpBuilder();
  dump.root(0x100);
  dump.root(dump.array([0x200, dump.bytes(988), 0x300]));
  const result = inspectBuilt(dump);
  assert.equal(result.flaws.danglingReferences, 3);
  assert.equal(totalsOfClass(result, "java.lang.Object[]").retainedBytes, 24 + 1000);
  assert.match(inspectionText(result), /3 references point at nothing/);
});

test("objects whose class record is missing are counted under its name, and a subclass keeps its own fields", () => {
  const dump = new DumpBuilder("jvm");
  dump.defineClass("Lost", { fields: { inherited: "L" }, isMissing: true });
  dump.defineClass("Child", { extends: "Lost", fields: { own: "L" } });
  dump.root(dump.instance("Lost"));
  dump.root(dump.instance("Child", { own: dump.bytes(988), inherited: dump.bytes(4) }));
  const result = inspectBuilt(dump);
  assert.equal(result.flaws.objectsWithoutClass, 2);
  assert.equal(totalsOfClass(result, "Lost").instances, 1);
  assert.equal(totalsOfClass(result, "Child").retainedBytes, 16 + 1000);
  assert.match(inspectionText(result), /2 objects lack a class record/);
});

test("a dump cut at any byte says so, and reports the objects that are whole", () => {
  const whole = smallDump("art");
  const counts: number[] = [];
  for (let length = 13; length < whole.length; length += 7) {
    try {
      const graph = readGraph(sourceOfBytes("cut", whole.subarray(0, length)));
      assert.equal(graph.flaws.isCutShort, true);
      counts.push(graph.nodeCount);
    } catch (error) {
      assert.ok(error instanceof InputError && counts.length === 0, String(error));
    }
  }
  const complete = inspectDump({ name: "whole", bytes: whole });
  assert.equal(complete.flaws.isCutShort, false);
  assert.deepEqual(
    [...new Set(counts)],
    Array.from({ length: complete.objects }, (_, index) => index + 1),
  );
  assert.match(inspectionText(inspectDump({ name: "cut", bytes: whole.subarray(0, -400) })), /cut is cut short/);
});

for (const runtime of ["art", "jvm"] as const) {
  test(`${runtime}: any damage gives a report or an input error`, () => {
    const whole = smallDump(runtime);
    const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
    const property = fc.property(changes, (edits) => {
      const bytes = whole.slice();
      for (const [at, value] of edits) bytes[at] = value;
      try {
        const { reachableBytes, totalBytes } = inspectDump({ name: "damaged", bytes });
        assert.ok(reachableBytes <= totalBytes);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    });
    fc.assert(property, { seed: 13, numRuns: 250 });
  });
}

test("an array over 2 GB has its whole size, and what follows it is read", () => {
  const length = 400_000_000;
  const pieces: Uint8Array[] = [];
  const writer = new HprofWriter((bytes) => pieces.push(bytes.slice()), { dialect: "standard", idBytes: 8, timeMs: 0 });
  writer.root({ kind: "JNI global", id: 0x1000 });
  writer.root({ kind: "JNI global", id: 0x2000 });
  writer.primitiveArray(0x1000, ValueType.Long, length);
  writer.end();
  const head = Buffer.concat(pieces).subarray(0, -9);
  const rest = collectBytes((sink) => {
    const second = new HprofWriter(sink, { dialect: "standard", idBytes: 8, timeMs: 0 });
    second.primitiveArray(0x2000, ValueType.Int, 0);
    second.end();
  }).subarray(31);
  const restStart = head.length + 8 * length;
  // The elements are zeros that exist nowhere.
  const source: ByteSource = {
    name: "huge",
    sizeBytes: restStart + rest.length,
    read(into, position) {
      into.fill(0).set(head.subarray(position, position + into.length));
      if (position >= restStart) into.set(rest.subarray(position - restStart, position - restStart + into.length));
    },
  };
  const result = inspectDump(source);
  assert.deepEqual(result.classes, [
    { name: "long[]", instances: 1, shallowBytes: 3_200_000_016, retainedBytes: 3_200_000_016 },
    { name: "int[]", instances: 1, shallowBytes: 16, retainedBytes: 16 },
  ]);
  assert.equal(result.flaws.isCutShort, false);
});

/** A list of links with 16 bytes each, whose head is a root. Each may also be in one array. */
function chainOf(count: number, isIndexed: boolean): ByteSource {
  const link = {
    id: 8,
    superId: 0,
    loaderId: 0,
    instanceBytes: 4,
    statics: [],
    fields: [{ name: "next", type: ValueType.Object }],
  };
  const idOf = (index: number): number => (index < count ? 32 + 16 * index : 0);
  const bytes = collectBytes((sink) => {
    const writer = new HprofWriter(sink, { dialect: "standard", timeMs: 0 });
    writer.declareClass("Link", link);
    writer.root({ kind: "JNI global", id: isIndexed ? 16 : idOf(0) });
    writer.classDump(link);
    for (let index = 0; index < count; index++) {
      writer.instance(idOf(index), link.id, 4);
      writer.value(ValueType.Object, idOf(index + 1));
    }
    if (isIndexed)
      writer.objectArray(
        16,
        24,
        Array.from({ length: count }, (_, index) => idOf(index)),
      );
    writer.end();
  });
  return sourceOfBytes("chain", bytes);
}

test("the head of a chain of 10 million objects retains them all, and the page stays small", () => {
  const result = inspectDump(chainOf(10_000_000, false));
  assert.deepEqual(totalsOfClass(result, "Link"), {
    name: "Link",
    instances: 1e7,
    shallowBytes: 16e7,
    retainedBytes: 16e7,
  });
  assert.deepEqual(
    result.leaks.map(({ path }) => path),
    [["root: JNI global", "Link"]],
  );
  assert.ok(result.tree!.rows.length < 100);
});

test("a long path is shown by its ends", () => {
  const graph = readGraph(chainOf(1000, false));
  const path = new RootPaths(graph).to(graph.nodeCount - 1);
  assert.deepEqual(path, [
    "root: JNI global",
    ...Array(19).fill("Link.next"),
    "… 961 more objects …",
    ...Array(19).fill("Link.next"),
    "Link",
  ]);
});

test("links that an array holds too are all dominated by the array", () => {
  const graph = readGraph(chainOf(300_000, true));
  const dominators = new Dominators(graph);
  assert.deepEqual(new Set(dominators.parents.subarray(1, 300_001)), new Set([graph.nodeCount - 1]));
});
