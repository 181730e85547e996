import type { Instruction } from "../../formats/dex/instructions.ts";
import { type Condition, conditionOf } from "../../runtime/emit/arithmetic.ts";
import type { Block, Node } from "../ir/graph.ts";
import { switchOn } from "../ir/operator.ts";
import {
  DOUBLE_RELATIONS,
  FLOAT_RELATIONS,
  INT_RELATIONS,
  LONG_RELATIONS,
  type Relations,
} from "../ir/value-operators.ts";
import { type Assembler, holds, not, type Test } from "./assembler.ts";
import type { Scope } from "./scope.ts";

const RELATIONS_OF_COMPARE: Record<string, Relations | undefined> = {
  "cmp-long": LONG_RELATIONS,
  "cmpl-float": FLOAT_RELATIONS,
  "cmpg-float": FLOAT_RELATIONS,
  "cmpl-double": DOUBLE_RELATIONS,
  "cmpg-double": DOUBLE_RELATIONS,
};

const OPPOSITES = { eq: "ne", ne: "eq", lt: "ge", ge: "lt", gt: "le", le: "gt" } as const;

/** False if either is NaN. */
function relate(asm: Assembler, { equal, less, lessOrEqual }: Relations, condition: Condition, a: Node, b: Node): Test {
  if (condition === "eq" || condition === "ne")
    return { node: asm.compute(equal, a, b), isNegated: condition === "ne" };
  const [low, high] = condition === "lt" || condition === "le" ? [a, b] : [b, a];
  if (condition === "lt" || condition === "gt") return holds(asm.compute(less, low, high));
  return lessOrEqual ? holds(asm.compute(lessOrEqual, low, high)) : not(holds(asm.compute(less, high, low)));
}

function testOf(scope: Scope, { operation, a, b }: Instruction): Test {
  const { asm } = scope;
  const condition = conditionOf(operation);
  const [left, right] = [scope.get(a), b < 0 ? asm.int(0) : scope.get(b)];
  if (right !== asm.int(0)) return relate(asm, INT_RELATIONS, condition, left, right);

  // A three-way comparison that is tested against zero is one comparison.
  const { operator, inputs } = left.current;
  const relations = RELATIONS_OF_COMPARE[operator.name];
  if (relations) {
    const holdsForNaN = (operator.name[3] === "l" ? ["lt", "le"] : ["gt", "ge"]).includes(condition);
    if (holdsForNaN) return not(relate(asm, relations, OPPOSITES[condition], inputs[0], inputs[1]));
    return relate(asm, relations, condition, inputs[0], inputs[1]);
  }
  if (condition === "eq" || condition === "ne") return { node: left, isNegated: condition === "eq" };
  return relate(asm, INT_RELATIONS, condition, left, right);
}

/** Follows an edge from `block`, or leaves for the interpreter if the plan has left that edge out. */
function follow(scope: Scope, block: Block | undefined, target: number): void {
  scope.asm.block = block;
  if (!block) return;
  if (scope.step.next.has(target)) scope.flowTo(target);
  else scope.deoptimize();
}

/** Each count's share of their sum. None is quite zero. */
function sharesOf(counts: readonly number[]): number[] {
  const total = counts.reduce((sum, count) => sum + count + 0.1, 0);
  return counts.map((count) => (count + 0.1) / total);
}

export function translateIf(scope: Scope, instruction: Instruction): void {
  const { asm, position, step } = scope;
  const test = testOf(scope, instruction);
  const [taken, notTaken] = [instruction.target, scope.index + 1];
  if (step.next.has(taken) !== step.next.has(notTaken)) {
    scope.assume(step.next.has(taken) ? test : not(test));
    return follow(scope, asm.block, step.next.has(taken) ? taken : notTaken);
  }
  if (!step.next.has(taken)) return scope.deoptimize();
  const { profile } = scope.compilation;
  const [probability] = sharesOf([profile.timesTaken(position), profile.timesNotTaken(position)]);
  const [yes, no] = asm.branch(test, probability);
  follow(scope, yes, taken);
  follow(scope, no, notTaken);
}

/** Stands for all the targets that the plan has left out. */
const UNPLANNED = -1;

export function translateSwitch(scope: Scope, instruction: Instruction): void {
  const { asm, position, step } = scope;
  const { profile } = scope.compilation;
  const { keys, targets } = instruction.cases!;
  const key = scope.get(instruction.a).current;
  if (key.isConstant) return follow(scope, asm.block, targets[keys.indexOf(key.low)] ?? scope.index + 1);

  const planned = (target: number): number => (step.next.has(target) ? target : UNPLANNED);
  const fallback = planned(scope.index + 1);
  const cases = [...keys.keys()].filter((i) => planned(targets[i]) !== fallback);
  const distinct = [...new Set(cases.map((i) => planned(targets[i]))), fallback];
  const successorOf = cases.map((i) => distinct.indexOf(planned(targets[i])));
  const counts = distinct.map((target) => (target === fallback ? profile.timesNotTaken(position) : 0));
  cases.forEach((caseIndex, i) => {
    counts[successorOf[i]] += profile.timesCaseTaken(position, caseIndex);
  });
  const operator = switchOn(
    cases.map((i) => keys[i]),
    successorOf,
  );
  asm.end(operator, [key], sharesOf(counts)).forEach((block, i) => void follow(scope, block, distinct[i]));
}
