import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Dominators } from "../../src/analysis/graph/dominators.ts";
import { classOf, type HeapGraph, shallowBytesOf } from "../../src/analysis/graph/heap-graph.ts";
import { classHistogram } from "../../src/analysis/graph/histogram.ts";
import { RootPaths } from "../../src/analysis/graph/root-paths.ts";
import { DumpBuilder, nodeWithId } from "./dump-builder.ts";

interface Model {
  readonly objects: readonly { readonly kind: "array" | "Pair" | "weak"; readonly targets: readonly number[] }[];
  readonly roots: readonly number[];
}

const models: fc.Arbitrary<Model> = fc.integer({ min: 1, max: 60 }).chain((count) => {
  const index = fc.nat(count - 1);
  const object = fc.record({
    kind: fc.constantFrom("array", "array", "Pair", "Pair", "Pair", "weak" as const),
    targets: fc.array(index, { minLength: 1, maxLength: 3 }),
  });
  return fc.record({
    objects: fc.array(object, { minLength: count, maxLength: count }),
    roots: fc.array(index, { minLength: 1, maxLength: 3 }),
  });
});

function dumpOf({ objects, roots }: Model, idBytes: 4 | 8): { graph: HeapGraph; nodes: number[] } {
  const dump = new DumpBuilder("jvm", idBytes);
  dump.defineClass("Pair", { fields: { left: "L", number: "J", right: "L" } });
  const ids = objects.map(() => dump.newId());
  for (const [index, { kind, targets }] of objects.entries()) {
    const [first, second = 0] = targets.map((target) => ids[target]);
    if (kind === "array") dump.array([0, ...targets.map((target) => ids[target])], ids[index]);
    else if (kind === "Pair") dump.instance("Pair", { left: first, right: second }, ids[index]);
    else dump.instance("java.lang.ref.WeakReference", { referent: first }, ids[index]);
  }
  for (const root of roots) dump.root(ids[root]);
  const graph = dump.graph();
  return { graph, nodes: ids.map((id) => nodeWithId(graph, id)) };
}

/** The distance of each object that the roots reach without `removed`, from the model alone. */
function distances({ objects, roots }: Model, removed = -1): Map<number, number> {
  const reached = new Map(roots.filter((root) => root !== removed).map((root) => [root, 0]));
  for (const [index, distance] of reached) {
    const { kind, targets } = objects[index];
    for (const target of targets.slice(0, { array: 3, Pair: 2, weak: 0 }[kind])) {
      if (target !== removed && !reached.has(target)) reached.set(target, distance + 1);
    }
  }
  return reached;
}

for (const idBytes of [4, 8] as const) {
  test(`with ${idBytes}-byte ids, an object retains exactly what its removal would free, and paths are shortest`, () => {
    const property = fc.property(models, (model) => {
      const { graph, nodes } = dumpOf(model, idBytes);
      const dominators = new Dominators(graph);
      const paths = new RootPaths(graph);
      const reached = distances(model);
      const bytesOf = (indices: Iterable<number>): number =>
        [...indices].reduce((sum, index) => sum + shallowBytesOf(graph, nodes[index]), 0);
      const freedByClass = new Map<string, number[]>();
      for (const [index, node] of nodes.entries()) {
        const left = distances(model, index);
        const freed = [...reached.keys()].filter((other) => !left.has(other));
        assert.equal(dominators.retainedBytes(node), bytesOf(freed));
        assert.equal(paths.to(node).length, reached.has(index) ? reached.get(index)! + 2 : 0);
        const { name } = classOf(graph, node);
        freedByClass.set(name, [...(freedByClass.get(name) ?? []), ...freed]);
      }
      const histogram = classHistogram(dominators);
      for (const [name, freed] of freedByClass) {
        assert.equal(histogram.find((row) => row.name === name)?.retainedBytes, bytesOf(new Set(freed)));
      }
    });
    fc.assert(property, { seed: 9 + idBytes, numRuns: 150 });
  });
}

test("a path names the static field, each field and each index on the way", () => {
  const dump = new DumpBuilder();
  dump.defineClass("app.Box", { fields: { empty: "L", dangling: "L", items: "L" } });
  const pixels = dump.bytes(100);
  const box = dump.instance("app.Box", { dangling: 0x1230, items: dump.array([0, 0, pixels]) });
  dump.defineClass("app.Cache", { statics: { unused: 0, shared: box } });
  const graph = dump.graph();
  assert.deepEqual(new RootPaths(graph).to(nodeWithId(graph, pixels)), [
    "static app.Cache.shared",
    "app.Box.items",
    "java.lang.Object[2]",
    "byte[]",
  ]);
});
