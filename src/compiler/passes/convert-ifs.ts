// Turns a branch that only chooses between values into a computation, which the engine does not do for Wasm. A method
// that returns a comparison becomes that comparison, and a choice that is hard to predict becomes a conditional move.
import { ValueType } from "../../wasm/code.ts";
import type { Block, Graph, Node } from "../ir/graph.ts";
import { BRANCH, GOTO, type Operator } from "../ir/operator.ts";
import { EQUAL, isComparison, selection } from "../ir/value-operators.ts";
import { orderBlocks } from "./order-blocks.ts";

/** Safe to run when their arm is not taken, and about as cheap as anything. */
const CHEAP = /^(add|sub|and|or|xor|shl|shr|ushr|neg|not)-(int|long)$|^(equal|less|select-value)/;
const MAX_ARM_NODES = 2;
const MAX_SELECTIONS = 2;
/** A branch that goes one way more often than this is predicted well. */
const MAX_BIAS = 0.85;

/** Also joins each block to a successor that nothing else leads to. */
export function convertIfs(graph: Graph): void {
  for (const block of graph.blocks.toReversed()) {
    if (block.last.operator === BRANCH) convert(graph, block);
    while (block.last.operator === GOTO && block.successors[0].predecessors.length === 1) absorbSuccessor(block);
  }
  orderBlocks(graph);
  graph.applyReplacements();
}

function convert(graph: Graph, block: Block): void {
  const arms = block.successors;
  const [join] = arms[0].successors;
  const isSimple = ({ nodes, last, successors }: Block): boolean =>
    last.operator === GOTO &&
    successors[0] === join &&
    nodes.length <= MAX_ARM_NODES + 1 &&
    nodes.slice(0, -1).every(isCheap);
  if (!arms.every(isSimple) || join.predecessors.length !== 2 || join.phis.length > MAX_SELECTIONS) return;
  const choices = join.phis.map(({ inputs }) => arms.map((arm) => inputs[join.predecessors.indexOf(arm)].current));
  const isBiased = arms.some(({ frequency }) => frequency > MAX_BIAS * block.frequency);
  const isConstant = (choice: Node[]): boolean => choice.every((value) => value.isConstant);
  if (choices.some((choice) => !isConstant(choice) && (isBiased || !choice.every(isInteger)))) return;

  const condition = block.last.inputs[0].current;
  const added = arms.flatMap((arm) => arm.nodes.slice(0, -1));
  const add = (operator: Operator, inputs: Node[]): Node => added[added.push(graph.node(operator, inputs)) - 1];
  join.phis.forEach((phi, i) => {
    const [ifNonZero, ifZero] = choices[i];
    const [zero, one] = [graph.constant(0), graph.constant(1)];
    if (ifNonZero === one && ifZero === zero && isComparison(condition.operator)) phi.replacement = condition;
    else if (ifNonZero === zero && ifZero === one) phi.replacement = add(EQUAL, [condition, zero]);
    else
      phi.replacement = Object.assign(add(selection(phi.type!), [condition, ifNonZero, ifZero]), { facts: phi.facts });
  });
  for (const node of added) node.block = block;
  block.nodes.splice(-1, 0, ...added);
  block.last.operator = GOTO;
  block.last.inputs.length = 0;
  block.successors = [join];
  join.predecessors = [block];
  join.phis = [];
}

const isCheap = ({ operator }: Node): boolean => CHEAP.test(operator.name);

/** An untyped value may yet turn out to be a float, for which the engine has no conditional move. */
const isInteger = ({ type, operator, isWide }: Node): boolean =>
  (type === ValueType.I32 || type === ValueType.I64) && !(operator.isUntyped && isWide);

function absorbSuccessor(block: Block): void {
  const [next] = block.successors;
  for (const phi of next.phis) phi.replacement = phi.inputs[0];
  block.nodes.pop();
  for (const node of next.nodes) {
    node.block = block;
    block.nodes.push(node);
  }
  block.successors = next.successors;
  for (const { predecessors } of next.successors) predecessors[predecessors.indexOf(next)] = block;
}
