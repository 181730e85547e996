import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { type Compilation, TooComplex } from "../compilation.ts";
import { type Plan, planMethod } from "./plan.ts";
import type { Scope } from "./scope.ts";

interface Rule {
  /** The least number of times that the site runs for each entry to the compiled code. */
  readonly frequency: number;
  /** The most planned instructions of the callee. */
  readonly size: number;
  /** The most planned instructions of the whole compilation so far. */
  readonly total: number;
}

/** A call costs about as much as this many instructions, so inlining these makes the code no larger. */
const TRIVIAL: Rule = { frequency: 0, size: 8, total: 3000 };

/** Sites are met in the order of the code, so the larger callees stop early and leave room for small, hot ones. */
const RULES: readonly Rule[] = [
  { frequency: 2, size: 160, total: 800 },
  { frequency: 0.15, size: 90, total: 700 },
  { frequency: 1, size: 60, total: 1400 },
  { frequency: 0.15, size: 30, total: 2200 },
  { frequency: 0.02, size: 30, total: 700 },
  TRIVIAL,
];
/** Most of a method may never have run, but planning one costs time. */
const MAX_INSTRUCTIONS_PER_PLANNED = 6;
/** A recursive method is inlined in itself once, or twice if it is this short. */
const SMALL_RECURSION = 32;
/** The share of the rules' totals that the least important code has. */
const LEAST_BUDGET = 0.1;
const MAX_DEPTH = 14;
/** A callee whose own code has this many nodes gains little from being copied. */
const LARGE_CODE_NODES = 600;
const MAX_REGISTERS = 64;

/** The callee's plan, if it should be inlined at a site that runs `frequency` times for each entry. */
export function planInlining(scope: Scope, callee: RuntimeMethod, frequency: number): Plan | undefined {
  const { compilation, translation } = scope;
  if (callee.hook || callee.isTrapped) return undefined;
  if (!compilation.profile.covers(callee) || callee.def.codeOffset === 0 || scope.depth >= MAX_DEPTH) return undefined;
  const { instructions, registers } = codeOf(callee);
  const rules = compilation.speculates && compilation.compiledSizeOf(callee) < LARGE_CODE_NODES ? RULES : [TRIVIAL];
  const { importance = 1, closedWorld } = compilation;
  // Code that looks cool may be hot, and a leaf is cheap insurance.
  const worth = frequency * (closedWorld?.isLeaf(callee) ? 1 : importance);
  const spent = translation.size / Math.max(LEAST_BUDGET, Math.sqrt(importance));
  const limit = rules.find((rule) => worth >= rule.frequency && spent < rule.total)?.size ?? 0;
  if (instructions.length > limit * MAX_INSTRUCTIONS_PER_PLANNED || registers > MAX_REGISTERS) return undefined;
  // Without a profile, recursion in the library is mostly a wrong guess at what a wrapper wraps.
  const maxCopies = closedWorld && callee.owner.loader.isBoot ? 0 : instructions.length <= SMALL_RECURSION ? 2 : 1;
  if (copiesOf(callee, scope) > maxCopies) return undefined;
  if (!translation.plans.has(callee)) translation.plans.set(callee, planIfSimple(compilation, callee));
  const plan = translation.plans.get(callee);
  return plan && plan.size <= limit ? plan : undefined;
}

function planIfSimple(compilation: Compilation, callee: RuntimeMethod): Plan | undefined {
  try {
    return planMethod(compilation, callee, 0);
  } catch (error) {
    if (error instanceof TooComplex) return undefined;
    throw error;
  }
}

function copiesOf(method: RuntimeMethod, scope: Scope | undefined): number {
  return scope ? Number(scope.method === method) + copiesOf(method, scope.caller) : 0;
}
