// Global value numbering, with what follows from it: known loads, and tests that an earlier one has decided.
import { guardFor } from "../ir/control-operators.ts";
import { type Block, type Graph, type Node, updateAll } from "../ir/graph.ts";
import { CLASS_OF } from "../ir/object-operators.ts";
import { BRANCH, Effect, GOTO } from "../ir/operator.ts";
import { BELOW, EQUAL, LESS } from "../ir/value-operators.ts";
import { KnownMemory } from "./eliminate-loads.ts";
import { orderBlocks, removeEdge } from "./order-blocks.ts";
import { isNonNegative, upperBoundOf } from "./ranges.ts";
import { simplifyPhis } from "./simplify-phis.ts";

/** A node's being zero or not, in all that `block` dominates, from the place where this was learnt. */
interface Outcome {
  readonly block: Block;
  readonly isNonZero: boolean;
}

export function numberValues(graph: Graph): void {
  const numbering = new Numbering();
  for (const block of graph.blocks) numbering.visitBlock(block);
  if (numbering.hasFoldedBranch) orderBlocks(graph);
  simplifyPhis(graph);
}

const keyOf = (name: string, inputs: readonly Node[]): string =>
  inputs.reduce((key, input) => `${key} ${input.id}`, name);

/** Makes a guard or a branch test `x` where it tested `x == 0`. Returns whether that has reversed its sense. */
function stripNegation(user: Node): boolean {
  const [{ operator, inputs }] = user.inputs;
  if (operator !== EQUAL || !inputs[1].isConstant || inputs[1].low !== 0) return false;
  user.inputs[0] = inputs[0];
  return !stripNegation(user);
}

class Numbering {
  hasFoldedBranch = false;
  private readonly values = new Map<string, Node[]>();
  private readonly outcomes = new Map<Node, Outcome[]>();
  private readonly memory = new KnownMemory();
  private block!: Block;

  visitBlock(block: Block): void {
    this.block = block;
    this.memory.enter(block);
    block.nodes = block.nodes.filter((node) => this.visit(node));
    this.memory.leave(block);
  }

  /** Returns whether the node stays. */
  private visit(node: Node): boolean {
    const { operator, inputs } = node;
    updateAll(inputs);
    if (operator.effect === Effect.Guard) return this.visitGuard(node);
    if (operator === BRANCH) this.visitBranch(node);
    else if (operator.effect === Effect.Pure) node.replacement = this.number(node);
    else node.replacement = this.memory.visit(node);
    return node.replacement === undefined;
  }

  private number(node: Node): Node | undefined {
    const key = keyOf(node.operator.name, node.inputs);
    const equal = this.lookUp(key);
    if (!equal) this.values.get(key)?.push(node) ?? this.values.set(key, [node]);
    return equal;
  }

  private lookUp(key: string): Node | undefined {
    return this.values.get(key)?.findLast((each) => each.block!.dominates(this.block));
  }

  private visitGuard(guard: Node): boolean {
    if (guard.inputs.length === 1 && stripNegation(guard))
      guard.operator = guardFor(guard.operator.exitReason!, !guard.operator.flag);
    const [condition, excuse] = guard.inputs;
    if (this.outcomeOf(condition) === guard.operator.flag) return false;
    if (excuse && this.outcomeOf(excuse)) guard.inputs.pop();
    if (guard.inputs.length === 1) this.learn(condition, guard.operator.flag, this.block);
    return true;
  }

  private visitBranch(branch: Node): void {
    const { block } = this;
    if (stripNegation(branch)) block.successors.reverse();
    const [ifNonZero, ifZero] = block.successors;
    const outcome = this.outcomeOf(branch.inputs[0]);
    if (outcome === undefined) {
      this.learn(branch.inputs[0], true, ifNonZero);
      this.learn(branch.inputs[0], false, ifZero);
      return;
    }
    removeEdge(block, outcome ? ifZero : ifNonZero);
    block.successors = [outcome ? ifNonZero : ifZero];
    block.successors[0].frequency = block.frequency;
    branch.operator = GOTO;
    branch.inputs.length = 0;
    this.hasFoldedBranch = true;
  }

  private learn(node: Node, isNonZero: boolean, block: Block): void {
    this.outcomes.get(node)?.push({ block, isNonZero }) ?? this.outcomes.set(node, [{ block, isNonZero }]);
    const { operator, inputs } = node;
    const isClassTest =
      operator.name.startsWith("is-subtype") || (operator === EQUAL && inputs[1].isConstant && inputs[1].low !== 0);
    if (isNonZero && isClassTest && inputs[0].operator === CLASS_OF) this.learn(inputs[0].inputs[0], true, block);
  }

  private outcomeOf(node: Node): boolean | undefined {
    if (node.isConstant) return node.low !== 0;
    if (node.facts?.isNonNull || (node.operator === BELOW && this.isInBounds(node.inputs))) return true;
    return this.outcomes.get(node)?.findLast(({ block }) => block.dominates(this.block))?.isNonZero;
  }

  private isInBounds([index, length]: readonly Node[]): boolean {
    if (length.isConstant && (upperBoundOf(index) ?? length.low) < length.low) return true;
    const less = this.lookUp(keyOf(LESS.name, [index, length]));
    return less !== undefined && this.outcomeOf(less) === true && isNonNegative(index);
  }
}
