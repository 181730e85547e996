import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { ModelGraph, type Placement, ROOT_COUNT } from "./model-graph.ts";
import type { ShapeName } from "./test-heap.ts";

type Mutation = (graph: ModelGraph) => void;

const weighted = <T>(...choices: [weight: number, arbitrary: fc.Arbitrary<T>][]): fc.Arbitrary<T> =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

function mutation<Args extends unknown[]>(
  apply: (graph: ModelGraph, ...args: Args) => unknown,
  ...args: { [Index in keyof Args]: fc.Arbitrary<Args[Index]> }
): fc.Arbitrary<Mutation> {
  return fc.tuple<Args>(...args).map((values) => (graph) => void apply(graph, ...values));
}

const root = fc.nat(ROOT_COUNT - 1);
const pick = fc.nat(100_000);
const shape = weighted<ShapeName>(
  [3, fc.constantFrom("node", "wide", "references")],
  [2, fc.constantFrom("empty", "soft", "weak", "phantom", "bytes", "longs", "string")],
);
const length = weighted([12, fc.nat(40)], [4, fc.nat(3100)], [1, fc.nat(20_000)]);
const placement = weighted<Placement>(
  [20, fc.constant("allocate")],
  [2, fc.constant("allocatePinned")],
  [1, fc.constant("allocateImmortal")],
);

const mutations = weighted(
  [30, mutation((graph, ...args) => graph.create(...args), root, shape, length, placement)],
  [60, mutation((graph, ...args) => graph.store(...args), root, pick, root)],
  [15, mutation((graph, ...args) => graph.load(...args), root, pick, root)],
  [2, mutation((graph, index) => graph.drop(index), root)],
  [4, mutation((graph) => graph.test.heap.collect("explicit", "young"))],
  [
    1,
    mutation((graph, reason) => graph.test.heap.collect(reason), fc.constantFrom("explicit", "stress", "last-resort")),
  ],
);

for (const { title, options, numRuns, steps } of [
  { title: "with the verifier", options: { verifyHeap: true }, numRuns: 20, steps: 1500 },
  { title: "with freed pages left as they are", options: { verifyHeap: false }, numRuns: 20, steps: 1500 },
  { title: "under stress", options: { gcStress: true }, numRuns: 8, steps: 600 },
]) {
  test(`random mutations leave the heap equal to a model of the graph, ${title}`, () => {
    const program = fc.noBias(fc.array(mutations, { minLength: steps, maxLength: steps }));
    const property = fc.property(program, (sequence) => {
      const graph = new ModelGraph(options);
      for (const apply of sequence) apply(graph);
      graph.test.heap.collect("explicit");
      assert.ok(graph.test.events.length > 1);
    });
    fc.assert(property, { seed: steps + numRuns + title.length, numRuns, endOnFailure: true, reporter });
  });
}

/** The counterexample is thousands of closures, so report the seed and the cause alone. */
function reporter({ failed, seed, counterexamplePath, errorInstance }: fc.RunDetails<[Mutation[]]>): void {
  if (failed) throw new Error(`Failed with seed ${seed}, path ${counterexamplePath}`, { cause: errorInstance });
}
