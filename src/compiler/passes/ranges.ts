// What the shape of an int's computation says about its value.
import type { Loop, Node } from "../ir/graph.ts";
import { LENGTH } from "../ir/object-operators.ts";
import { BRANCH, PHI } from "../ir/operator.ts";
import { LESS } from "../ir/value-operators.ts";

const MAX_DEPTH = 4;
/** An array is shorter than 2^30, so an index below its length can grow by this much without overflow. */
const MAX_STEP = 1 << 20;

/** The phi that the loop's header tests with `phi < limit` and that each iteration increases without overflow. */
export function counterOf(loop: Loop): Node | undefined {
  const { header } = loop;
  const test = header.last.operator === BRANCH ? header.last.inputs[0].current : undefined;
  if (test?.operator !== LESS || loop.contains(header.successors[1])) return undefined;
  const [counter, limit] = test.inputs.map((input) => input.current);
  if (counter.operator !== PHI || counter.block !== header) return undefined;
  const maxStep = limit.operator === LENGTH || (limit.isConstant && limit.low < MAX_STEP) ? MAX_STEP : 1;
  const increases = ({ current: { operator, inputs } }: Node): boolean =>
    operator.name === "add-int" &&
    inputs[0].current === counter &&
    inputs[1].isConstant &&
    inputs[1].low > 0 &&
    inputs[1].low <= maxStep;
  return counter.inputs.slice(1).every(increases) ? counter : undefined;
}

export function isNonNegative({ current: node }: Node, depth = 0): boolean {
  if (node.isConstant) return node.low >= 0;
  if (node.operator === LENGTH || upperBoundOf(node) !== undefined) return true;
  if (depth === MAX_DEPTH) return false;
  const { operator, inputs, block } = node;
  if (operator === PHI && block!.isLoopHeader)
    return counterOf(block!.loop!) === node && isNonNegative(inputs[0], depth + 1);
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
