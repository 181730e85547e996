import type { HeapOptions } from "../heap.ts";
import type { TestHeap } from "./test-heap.ts";

/** A collector broke a rule. */
export class ConformanceError extends Error {
  override readonly name = "ConformanceError";
}

/** Makes a heap under the collector that is being checked. It verifies itself unless told not to. */
export type HeapFactory = (limitBytes?: number, options?: Partial<HeapOptions>) => TestHeap;

/** By the rule that each one checks. */
export type Checks = Record<string, (newHeap: HeapFactory) => void>;

export function expect(holds: boolean, rule: string): void {
  if (!holds) throw new ConformanceError(`Expected that ${rule}.`);
}

/** For numbers, booleans and arrays of them. */
export function expectEqual(actual: unknown, expected: unknown, what = "a value"): void {
  if (actual === expected || String(actual) === String(expected)) return;
  throw new ConformanceError(`Expected ${what} to be ${expected}, but it is ${actual}.`);
}
