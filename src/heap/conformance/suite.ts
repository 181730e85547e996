/** The rules that every collector answers to, the built-in ones and users' own alike. */
import { type CollectorChoice, chooseCollector } from "../collectors/index.ts";
import { CAPACITY_CHECKS } from "./capacity-checks.ts";
import type { HeapFactory } from "./check.ts";
import { modelChecks } from "./model-checks.ts";
import { REFERENCE_CHECKS } from "./reference-checks.ts";
import { TestHeap } from "./test-heap.ts";

export interface ConformanceCheck {
  readonly rule: string;
  /** Throws if the collector breaks the rule. */
  run(): void;
}

export interface ConformanceOptions {
  /** Of the first random run. */
  readonly seed?: number;
  /** Random runs for each rule that has them. */
  readonly runs?: number;
}

/** One check for each rule, to hand to any test runner. */
export function conformanceSuite(
  choice: NonNullable<CollectorChoice["collector"]>,
  { seed = 1, runs = 4 }: ConformanceOptions = {},
): ConformanceCheck[] {
  const collector = chooseCollector({ collector: choice });
  const newHeap: HeapFactory = (limitBytes, options) => new TestHeap(limitBytes, { ...options, collector });
  const checks = { ...REFERENCE_CHECKS, ...CAPACITY_CHECKS, ...modelChecks(seed, runs) };
  return Object.entries(checks).map(([rule, check]) => ({ rule, run: () => check(newHeap) }));
}
