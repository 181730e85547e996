// What the shape of an int's computation says about its value.
import type { Loop, Node } from "../ir/graph.ts";
import { LENGTH } from "../ir/object-operators.ts";
import { BRANCH, PHI } from "../ir/operator.ts";
import { LESS } from "../ir/value-operators.ts";

const MAX_DEPTH = 4;
/** An array is shorter than 2^30, so an index into one can move by this much without overflow. */
const MAX_STEP = 1 << 20;

/** A phi that each iteration moves by a constant towards the limit that the loop's header compares it with. */
export interface Counter {
  readonly phi: Node;
  readonly step: number;
  readonly limit: Node;
  /** Whether the body also runs when the counter equals the limit. */
  readonly isInclusive: boolean;
}

export function counterOf(loop: Loop): Counter | undefined {
  const { header } = loop;
  const test = header.last.operator === BRANCH ? header.last.inputs[0].current : undefined;
  const [staysIfLess, staysIfNot] = header.successors.map((next) => loop.contains(next));
  if (test?.operator !== LESS || staysIfLess === staysIfNot) return undefined;
  // The body runs while `low < high`, or while `low <= high`.
  const [low, high] = (staysIfLess ? test.inputs : test.inputs.toReversed()).map((input) => input.current);
  const [up, down] = [stepOf(low, loop), stepOf(high, loop)];
  if (up > 0) return { phi: low, step: up, limit: high, isInclusive: staysIfNot };
  return down < 0 ? { phi: high, step: down, limit: low, isInclusive: staysIfNot } : undefined;
}

/** 0 unless it is a phi of the loop that changes by the same small amount on every path. */
function stepOf(phi: Node, loop: Loop): number {
  if (phi.operator !== PHI || phi.block !== loop.header) return 0;
  const [first, ...others] = phi.inputs.slice(1).map(({ current: { operator, inputs } }) => {
    const sign = operator.name === "add-int" ? 1 : operator.name === "sub-int" ? -1 : 0;
    return sign !== 0 && inputs[0].current === phi && inputs[1].isConstant ? sign * inputs[1].low : 0;
  });
  return Math.abs(first) <= MAX_STEP && others.every((step) => step === first) ? first : 0;
}

export const endsOnlyAtHeader = (loop: Loop): boolean =>
  loop.blocks.every((block) => block === loop.header || block.successors.every((next) => loop.contains(next)));

export function neverOverflows({ step, limit, isInclusive }: Counter): boolean {
  const isLimitSmall = limit.operator === LENGTH || (limit.isConstant && Math.abs(limit.low) < 2 ** 30);
  return isLimitSmall || (Math.abs(step) === 1 && !isInclusive);
}

export function isNonNegative({ current: node }: Node, depth = 0): boolean {
  if (node.isConstant) return node.low >= 0;
  if (node.operator === LENGTH || upperBoundOf(node) !== undefined) return true;
  if (depth === MAX_DEPTH) return false;
  const { operator, inputs, block } = node;
  if (operator === PHI && block!.isLoopHeader) {
    const counter = counterOf(block!.loop!);
    return counter?.phi === node && counter.step > 0 && neverOverflows(counter) && isNonNegative(inputs[0], depth + 1);
  }
  if (operator.name === "and-int") return inputs.some((input) => isNonNegative(input, depth + 1));
  return operator.name === "shr-int" && isNonNegative(inputs[0], depth + 1);
}

/** If the value is known to lie between 0 and some constant: that constant. */
export function upperBoundOf({ operator, inputs }: Node): number | undefined {
  const constant = inputs[1]?.isConstant ? inputs[1].low : undefined;
  if (operator.name === "and-int") return constant !== undefined && constant >= 0 ? constant : undefined;
  if (operator.name === "ushr-int")
    return constant !== undefined && (constant & 31) !== 0 ? -1 >>> constant : undefined;
  return operator.name === "int-to-char" || operator.name === "char-element" ? 0xffff : undefined;
}
