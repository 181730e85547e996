import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { MethodRecord } from "../../runtime/layout.ts";
import { TooComplex } from "../compilation.ts";
import { type Plan, planMethod } from "./plan.ts";
import type { Scope } from "./scope.ts";

/** A call costs about this many instructions, so inlining these makes the code no larger. */
const TRIVIAL_SIZE = 8;
/** The largest callee for a site that runs at least so often for each entry to the compiled code. */
const SIZE_LIMITS: readonly (readonly [frequency: number, size: number])[] = [
  [2, 160],
  [0.15, 90],
  [0.02, 30],
];
/** In planned instructions. Compile time grows faster than size does, in the engine most of all. */
const TOTAL_SIZE_LIMIT = 1200;
/** A recursive method is inlined in itself once, or twice if it is this short. */
const SMALL_RECURSION = 32;
const MAX_DEPTH = 14;
/** A callee whose own code has this many nodes gains little from being copied. */
const LARGE_CODE_NODES = 900;
const MAX_INSTRUCTIONS = 800;
const MAX_REGISTERS = 64;

/** The callee's plan, if it should be inlined at a site that runs `frequency` times for each entry. */
export function planInlining(scope: Scope, callee: RuntimeMethod, frequency: number): Plan | undefined {
  const { compilation, translation } = scope;
  const hasCells = callee.word(MethodRecord.Code) !== callee.record;
  if (!hasCells || callee.hook || callee.def.codeOffset === 0 || scope.depth >= MAX_DEPTH) return undefined;
  const { instructions, registers } = codeOf(callee);
  if (
    instructions.length > MAX_INSTRUCTIONS ||
    registers > MAX_REGISTERS ||
    copiesOf(callee, scope) > (instructions.length <= SMALL_RECURSION ? 2 : 1)
  )
    return undefined;

  const isRoomLeft = translation.size < TOTAL_SIZE_LIMIT && compilation.compiledSizeOf(callee) < LARGE_CODE_NODES;
  const limit =
    compilation.speculates && isRoomLeft ? SIZE_LIMITS.find(([least]) => frequency >= least)?.[1] : undefined;
  if (limit === undefined && (instructions.length > 3 * TRIVIAL_SIZE || translation.size > 2 * TOTAL_SIZE_LIMIT))
    return undefined;
  try {
    const plan = planMethod(compilation, callee, 0);
    return plan.size <= (limit ?? TRIVIAL_SIZE) ? plan : undefined;
  } catch (error) {
    if (error instanceof TooComplex) return undefined;
    throw error;
  }
}

function copiesOf(method: RuntimeMethod, scope: Scope | undefined): number {
  return scope ? Number(scope.method === method) + copiesOf(method, scope.caller) : 0;
}
