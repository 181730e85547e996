/** Seeded random mutations, applied to a heap and to a plain graph that are compared after every collection. */
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { HeapOptions } from "../heap.ts";
import { GrowingTarget } from "../sizing.ts";
import { type Checks, expect, type HeapFactory } from "./check.ts";
import { ModelGraph, type Placement, ROOT_COUNT } from "./model-graph.ts";
import { KIB, MIB, type ShapeName } from "./test-heap.ts";

const LIMIT_BYTES = 64 * MIB;
const HOLDERS: ShapeName[] = ["node", "wide", "references"];
const OTHERS: ShapeName[] = ["empty", "soft", "weak", "phantom", "bytes", "longs", "string"];

export function mutate(graph: ModelGraph, seed: number, steps: number): void {
  const generator = xoroshiro128plus(seed);
  const below = (end: number): number => uniformInt(generator, 0, end - 1);
  const oneOf = <T>(choices: readonly T[]): T => choices[below(choices.length)];
  const weighted = <T>(...choices: [weight: number, value: T][]): T[] =>
    choices.flatMap(([weight, value]) => new Array<T>(weight).fill(value));
  const root = (): number => below(ROOT_COUNT);
  const shapes = weighted([3, HOLDERS], [2, OTHERS]);
  const lengths = weighted([12, 40], [4, 3100], [1, 20_000]);
  const placements = weighted<Placement>([20, "allocate"], [2, "allocatePinned"], [1, "allocateImmortal"]);
  const { heap } = graph.test;
  const mutations = weighted<() => unknown>(
    [30, () => graph.create(root(), oneOf(oneOf(shapes)), below(oneOf(lengths)), oneOf(placements))],
    [60, () => graph.store(root(), below(100_000), root())],
    [15, () => graph.load(root(), below(100_000), root())],
    [4, () => graph.copyElements(root(), root())],
    [2, () => graph.drop(root())],
    [3, () => heap.collect(oneOf(["explicit", "stress"]), "young")],
    [1, () => heap.collect(oneOf(["explicit", "stress", "last-resort"]))],
  );
  for (let step = 0; step < steps; step++) oneOf(mutations)();
  heap.collect("explicit");
}

export function modelChecks(firstSeed: number, runs: number): Checks {
  const check = (steps: number, options: () => Partial<HeapOptions>) => (newHeap: HeapFactory) => {
    for (let seed = firstSeed; seed < firstSeed + runs; seed++) {
      const graph = new ModelGraph(newHeap(LIMIT_BYTES, options()));
      try {
        mutate(graph, seed, steps);
      } catch (error) {
        if (error instanceof Error) error.message += ` (seed ${seed})`;
        throw error;
      }
      expect(graph.test.events.length > 1, "the heap collected");
    }
  };
  const title = "random mutations leave the heap equal to a model of the graph";
  return {
    [`${title}, with the verifier`]: check(1200, () => ({})),
    [`${title}, with freed memory left as it is`]: check(1200, () => ({ verifyHeap: false })),
    [`${title}, when allocation causes the collections`]: check(1200, () => ({
      sizing: new GrowingTarget(LIMIT_BYTES, 16 * KIB, 1.1),
    })),
    [`${title}, with idle work forced on`]: check(600, () => ({ idleStress: true })),
    [`${title}, under stress`]: check(400, () => ({ gcStress: true })),
  };
}
