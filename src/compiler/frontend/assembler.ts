// Appends nodes to the graph, folding what is constant on the way.

import type { Address, Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { ArithmeticOperation } from "../../runtime/emit/arithmetic.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ValueType } from "../../wasm/code.ts";
import { Block, type Facts, type FrameState, Graph, type Node, UNKNOWN } from "../ir/graph.ts";
import { CLASS_OF, LENGTH } from "../ir/object-operators.ts";
import { BRANCH, GOTO, type Operator, PHI, REFINED, ROOT } from "../ir/operator.ts";
import { NAMELESS, type Referent } from "../ir/referent.ts";
import { arithmetic, EQUAL } from "../ir/value-operators.ts";
import type { Premises } from "../premises.ts";

/** Holds when `node` is non-zero, or with `isNegated` when it is zero. */
export interface Test {
  readonly node: Node;
  readonly isNegated: boolean;
}

export const holds = (node: Node): Test => ({ node, isNegated: false });
export const not = ({ node, isNegated }: Test): Test => ({ node, isNegated: !isNegated });

/** An unfinished block that leads to a merge, with the values that it brings. */
export interface Arrival {
  readonly block: Block;
  readonly values: readonly (Node | undefined)[];
}

const INT_FOLDS: Record<string, ((a: number, b: number) => number | boolean) | undefined> = {
  "add-int": (a, b) => a + b,
  "sub-int": (a, b) => a - b,
  "mul-int": Math.imul,
  "and-int": (a, b) => a & b,
  "or-int": (a, b) => a | b,
  "xor-int": (a, b) => a ^ b,
  "shl-int": (a, b) => a << b,
  "shr-int": (a, b) => a >> b,
  "ushr-int": (a, b) => a >>> b,
  "int-to-byte": (a) => (a << 24) >> 24,
  "long-to-int": (a) => a,
  equal: (a, b) => a === b,
  less: (a, b) => a < b,
  below: (a, b) => a >>> 0 < b >>> 0,
};

export class Assembler {
  readonly graph = new Graph();
  /** Undefined where control cannot reach. */
  block: Block | undefined = this.graph.entry;
  private readonly roots = new Map<Address, Node>();

  constructor(
    private readonly vm: Vm,
    private readonly premises: Premises,
  ) {}

  int(value: number): Node {
    return this.graph.constant(value | 0);
  }

  recordOf(cls: RuntimeClass): Node {
    this.premises.classes.add(cls);
    return this.graph.address(cls.record, { kind: "class", cls });
  }

  /** The object in a root that never changes. */
  rooted(root: Address, referent: Referent = NAMELESS): Node {
    const object = this.vm.views.loadRef(root);
    if (object === 0 || this.vm.heap.isImmortal(object)) return this.immortal(object);
    let node = this.roots.get(root);
    if (!node) {
      node = this.graph.node(ROOT, [], ValueType.I32);
      node.root = root;
      node.referent = referent;
      node.facts = this.factsOfObject(object);
      this.roots.set(root, node);
    }
    return node;
  }

  immortal(object: Ref): Node {
    if (object === 0) return this.int(0);
    return this.refine(this.graph.address(object, { kind: "immortal", object }), this.factsOfObject(object));
  }

  factsOfObject(object: Ref): Facts {
    return { cls: this.vm.classOf(object), isExact: true, isNonNull: true, object };
  }

  refine(value: Node, facts: Facts): Node {
    const refined = this.graph.node(REFINED, [], ValueType.I32);
    refined.replacement = value.current;
    refined.facts = this.relyOn(facts);
    return refined;
  }

  /** `facts` makes the result a reference. */
  add(operator: Operator, inputs: readonly Node[], state?: FrameState, facts?: Facts): Node {
    const node = this.graph.node(
      operator,
      inputs.map((input) => input.current),
    );
    node.state = state;
    node.facts = facts && this.relyOn(facts);
    node.block = this.block;
    this.block!.nodes.push(node);
    return node;
  }

  compute(operator: Operator, ...inputs: Node[]): Node {
    const fold = INT_FOLDS[operator.name];
    if (!fold || !inputs.every((input) => input.current.isConstant)) return this.add(operator, inputs);
    // Whether two addresses are equal is the same in every run, but nothing else about them is.
    const isAddress = ({ current }: Node): boolean => current.referent !== undefined;
    const isIdentityTest = operator === EQUAL && inputs.every((input) => isAddress(input) || input.current.low === 0);
    if (inputs.some(isAddress) && !isIdentityTest) return this.add(operator, inputs);
    return this.int(Number(fold(inputs[0].current.low, inputs[1]?.current.low)));
  }

  arithmetic(operation: ArithmeticOperation, ...inputs: Node[]): Node {
    return this.compute(arithmetic(operation), ...inputs);
  }

  classOf(object: Node): Node {
    const { cls, isExact, isNonNull } = object.facts ?? UNKNOWN;
    return isExact && isNonNull ? this.recordOf(cls!) : this.add(CLASS_OF, [object]);
  }

  lengthOf(array: Node): Node {
    const known = array.facts?.object;
    if (known !== undefined) return this.int(this.vm.objects.lengthOf(known));
    return array.current.operator.name === "new-array" ? array.current.inputs[0] : this.add(LENGTH, [array]);
  }

  /** Whether the test holds, if that is known now. */
  decide({ node, isNegated }: Test): boolean | undefined {
    if (node.facts?.isNonNull) return !isNegated;
    return node.current.isConstant ? (node.current.low !== 0) !== isNegated : undefined;
  }

  /** Ends the block, and returns one new successor for each share of its frequency. */
  end(operator: Operator, inputs: readonly Node[], shares: readonly number[] = [], state?: FrameState): Block[] {
    const block = this.block!;
    this.add(operator, inputs, state);
    this.block = undefined;
    for (const share of shares) link(block, new Block(block.frequency * share));
    return block.successors;
  }

  /** The blocks for when the test holds and when it fails. One is undefined if the outcome is known. */
  branch(test: Test, probability: number): [Block | undefined, Block | undefined] {
    const outcome = this.decide(test);
    if (outcome !== undefined) return outcome ? [this.block, undefined] : [undefined, this.block];
    const nonZero = test.isNegated ? 1 - probability : probability;
    const [ifNonZero, ifZero] = this.end(BRANCH, [test.node], [nonZero, 1 - nonZero]);
    return test.isNegated ? [ifZero, ifNonZero] : [ifNonZero, ifZero];
  }

  jump(target: Block): void {
    const from = this.block!;
    this.end(GOTO, []);
    link(from, target);
  }

  phi(inputs: readonly Node[], facts: Facts | undefined): Node {
    const phi = this.graph.node(
      PHI,
      inputs.map((input) => input.current),
      inputs[0].isWide ? ValueType.I64 : ValueType.I32,
    );
    phi.block = this.block;
    phi.facts = facts;
    this.block!.phis.push(phi);
    return phi;
  }

  /**
   * Goes on in a block that all the arrivals reach, and returns their merged values. Dex may merge values of different
   * kinds if it only copies the result; `mayBeReference` keeps such a mixture from the collector.
   */
  merge(arrivals: readonly Arrival[], mayBeReference = (_position: number): boolean => true): (Node | undefined)[] {
    this.block = arrivals[0]?.block;
    if (arrivals.length <= 1) return [...(arrivals[0]?.values ?? [])];
    const merged = new Block(0);
    for (const { block } of arrivals) {
      this.block = block;
      this.jump(merged);
      merged.frequency += block.frequency;
    }
    this.block = merged;
    return Array.from(arrivals[0].values, (first, position) => {
      const values = arrivals.map((arrival) => arrival.values[position]);
      if (values.every((value) => value === first)) return first;
      if (!values.every((value): value is Node => value !== undefined && value.isWide === first?.isWide))
        return undefined;
      const facts = mayBeReference(position) ? mergeFacts(values) : undefined;
      if (values.some((value) => value.current !== first!.current)) return this.phi(values, facts);
      return facts ? this.refine(first!, facts) : first;
    });
  }

  private relyOn(facts: Facts): Facts {
    if (facts.cls) this.premises.classes.add(facts.cls);
    return facts;
  }
}

function link(from: Block, to: Block): void {
  from.successors.push(to);
  to.predecessors.push(from);
}

/** Undefined if none is a reference. Verified code merges a reference only with other references and null. */
function mergeFacts(values: readonly Node[]): Facts | undefined {
  const all = values.map((value) => value.facts).filter((facts) => facts !== undefined);
  if (all.length === 0) return undefined;
  const isOneClass = all.every(({ cls }) => cls === all[0].cls);
  return {
    cls: isOneClass ? all[0].cls : undefined,
    isExact: isOneClass && all.every(({ isExact }) => isExact),
    isNonNull: all.length === values.length && all.every(({ isNonNull }) => isNonNull),
  };
}
