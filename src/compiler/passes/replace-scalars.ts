// Escape analysis. An object that only this code can see, and only through its fields, is never allocated: its fields
// become SSA values, and the states that mention it say how to build it if the interpreter should need it.
import type { RuntimeField } from "../../runtime/classes/members.ts";
import type { ArithmeticOperation } from "../../runtime/emit/arithmetic.ts";
import { ValueType } from "../../wasm/code.ts";
import { type Block, type FrameState, type Graph, type Node, UNKNOWN, type VirtualObject } from "../ir/graph.ts";
import { Effect, PHI, VIRTUAL } from "../ir/operator.ts";
import { arithmetic } from "../ir/value-operators.ts";
import { simplifyPhis } from "./simplify-phis.ts";

const MAX_FIELDS = 16;

/** Returns whether any object was replaced. That may free the objects that it held, for another run of this pass. */
export function replaceScalars(graph: Graph): boolean {
  const candidates = new Map<Node, Set<RuntimeField>>();
  for (const { nodes } of graph.blocks) {
    for (const node of nodes)
      if (node.operator.effect === Effect.Allocate && canBeVirtual(node)) candidates.set(node, new Set());
  }
  if (candidates.size === 0) return false;
  const usedPhis = phisInUse(graph);
  for (const { phis, nodes } of graph.blocks) {
    for (const phi of phis) if (usedPhis.has(phi)) for (const input of phi.inputs) candidates.delete(input);
    for (const { inputs, operator } of nodes) {
      inputs.forEach((input, position) => {
        if (position === 0 && operator.field?.isStatic === false) candidates.get(input)?.add(operator.field);
        else candidates.delete(input);
      });
    }
  }
  for (const [object, fields] of candidates) if (fields.size > MAX_FIELDS) candidates.delete(object);
  for (const [object, fields] of candidates) new Replacement(graph, object, [...fields]).run();
  if (candidates.size > 0) simplifyPhis(graph);
  return candidates.size > 0;
}

/** The collector treats finalizable objects and references specially, whoever can see them. */
function canBeVirtual({ facts, inputs }: Node): boolean {
  let cls = facts?.cls;
  if (inputs.length > 0 || !cls || cls.isFinalizable) return false;
  while (cls && cls.descriptor !== "Ljava/lang/ref/Reference;") cls = cls.superclass;
  return cls === undefined;
}

function someLiveValue(innermost: FrameState | undefined, matches: (value: Node) => boolean): boolean {
  if (innermost?.objects?.some(({ values }) => values.some(matches))) return true;
  for (let state = innermost; state; state = state.caller) {
    for (let i = 0; i < state.liveCount; i++) if (matches(state.values[i])) return true;
  }
  return false;
}

/** The others only carry references that no code reads again, and for a virtual object null does as well. */
function phisInUse(graph: Graph): Set<Node> {
  const used = new Set<Node>();
  const use = (value: Node): boolean => {
    if (value.operator === PHI) used.add(value);
    return false;
  };
  for (const { nodes, entryState } of graph.blocks) {
    someLiveValue(entryState, use);
    for (const { inputs, state } of nodes) {
      inputs.forEach(use);
      someLiveValue(state, use);
    }
  }
  for (const phi of used) phi.inputs.forEach(use);
  return used;
}

class Replacement {
  private readonly atEnd = new Map<Block, readonly Node[]>();
  private readonly loopPhis = new Map<Block, Node[]>();
  /** Never changed in place, as states keep it. */
  private values: readonly Node[] | undefined;

  constructor(
    private readonly graph: Graph,
    private readonly object: Node,
    private readonly fields: readonly RuntimeField[],
  ) {}

  run(): void {
    const { graph, object } = this;
    for (const block of graph.blocks.slice(object.block!.order)) {
      this.values = this.valuesOnEntry(block);
      if (this.values || block === object.block) block.nodes = block.nodes.flatMap((node) => this.rewrite(node));
      if (this.values) this.atEnd.set(block, this.values);
    }
    for (const [header, phis] of this.loopPhis) {
      for (const latch of header.predecessors.slice(1))
        phis.forEach((phi, i) => void phi.inputs.push(this.atEnd.get(latch)![i]));
    }
    object.operator = VIRTUAL;
    object.block = undefined;
  }

  /** Undefined unless the allocation dominates the block. */
  private valuesOnEntry(block: Block): readonly Node[] | undefined {
    const incoming = (block.isLoopHeader ? block.predecessors.slice(0, 1) : block.predecessors).map((each) =>
      this.atEnd.get(each),
    );
    if (block === this.object.block || !incoming.every((values) => values !== undefined)) return undefined;
    if (block.isLoopHeader) {
      this.values = incoming[0];
      block.entryState = this.describedIn(block.entryState);
    } else if (incoming.every((values) => values === incoming[0])) {
      return incoming[0];
    }
    const phis = this.fields.map(({ type }, i) => {
      const inputs = incoming.map((values) => values[i]);
      const phi = this.graph.node(PHI, inputs, inputs[0].isWide ? ValueType.I64 : ValueType.I32);
      phi.block = block;
      phi.facts = type.length > 1 ? UNKNOWN : undefined;
      return phi;
    });
    block.phis.push(...phis);
    if (block.isLoopHeader) this.loopPhis.set(block, phis);
    return phis;
  }

  private rewrite(node: Node): Node | Node[] {
    const { graph, object, values } = this;
    if (node === object) {
      this.values = this.fields.map(({ type }) => graph.constant(0, type === "J" || type === "D" ? 0 : undefined));
      return [];
    }
    if (!values) return node;
    if (node.inputs[0] !== object) {
      node.state = this.describedIn(node.state);
      return node;
    }
    const position = this.fields.indexOf(node.operator.field!);
    if (node.operator.effect === Effect.Load) {
      node.replacement = values[position];
      return [];
    }
    const narrowed = this.narrow(node.inputs[1].current, node.operator.field!);
    this.values = values.with(position, narrowed ?? node.inputs[1]);
    if (narrowed) narrowed.block = node.block;
    return narrowed ?? [];
  }

  /** What a store would have done to the value, unless that is nothing. */
  private narrow(value: Node, { type }: RuntimeField): Node | undefined {
    const operation = NARROWINGS[type];
    if (!operation || (value.isConstant && value.low >>> 7 === 0)) return undefined;
    return this.graph.node(arithmetic(operation), type === "Z" ? [value, this.graph.constant(0xff)] : [value]);
  }

  private describedIn(state: FrameState | undefined): FrameState | undefined {
    const { object, fields } = this;
    if (!state || !someLiveValue(state, (value) => value.current === object)) return state;
    const described: VirtualObject = { object, fields, values: [...this.values!] };
    return { ...state, objects: [...(state.objects ?? []), described] };
  }
}

const NARROWINGS: Record<string, ArithmeticOperation | undefined> = {
  Z: "and-int",
  B: "int-to-byte",
  C: "int-to-char",
  S: "int-to-short",
};
