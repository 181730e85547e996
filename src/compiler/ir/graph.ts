// The compiler's SSA form: a control-flow graph whose blocks list nodes in the order in which they run.

import type { Address, Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import { ValueType } from "../../wasm/code.ts";
import { CONSTANT, type Operator } from "./operator.ts";
import type { Referent } from "./referent.ts";

/** The contents, at one moment, of an object that the code does not allocate. */
export interface VirtualObject {
  readonly object: Node;
  readonly fields: readonly RuntimeField[];
  readonly values: Node[];
}

/** What the interpreter needs to carry on from a position. It keeps its values alive. */
export interface FrameState extends Position {
  readonly registers: readonly number[];
  /** One for each of `registers`; a wide value stands at its first register alone. */
  readonly values: Node[];
  /** The registers after this many hold references that are never read again. */
  readonly liveCount: number;
  /** In an innermost state: the virtual objects that it and its callers may still read. */
  readonly objects: readonly VirtualObject[] | undefined;
  /** The state of the method that this one is inlined in. */
  readonly caller: FrameState | undefined;
}

/** What is known about a reference, wherever it is used. */
export interface Facts {
  /** Its class or a superclass, if it is not null. Never an interface: the verifier does not prove those. */
  readonly cls?: RuntimeClass | undefined;
  readonly isExact?: boolean;
  readonly isNonNull?: boolean;
  /** The very object. Compiling never collects, so the address holds until the code is finished. */
  readonly object?: Ref;
}

export const UNKNOWN: Facts = {};

export class Node {
  /** Undefined for a constant or a root, which is written out at each use, and for a virtual object. */
  block: Block | undefined = undefined;
  state: FrameState | undefined = undefined;
  /** Defined exactly for references that the collector must know of, and for constant ones. */
  facts: Facts | undefined = undefined;
  /** A constant's bits. */
  low = 0;
  high = 0;
  /** For a reference that lies in a root which never changes: that root. */
  root: Address = 0;
  /** What a constant address, or a root, stands for. */
  referent: Referent | undefined = undefined;
  /** Set by a pass that has found an equal node. `Graph.applyReplacements` then rewrites the uses. */
  replacement: Node | undefined = undefined;

  constructor(
    readonly id: number,
    public operator: Operator,
    readonly inputs: Node[],
    public type: ValueType | undefined,
  ) {}

  get isConstant(): boolean {
    return this.operator === CONSTANT;
  }

  get isWide(): boolean {
    return this.type === ValueType.I64 || this.type === ValueType.F64;
  }

  /** Itself, or what has replaced it. */
  get current(): Node {
    let node: Node = this;
    while (node.replacement) node = node.replacement;
    return node;
  }
}

export class Loop {
  parent: Loop | undefined = undefined;
  /** Its blocks and those of inner loops, in order. */
  readonly blocks: Block[] = [];

  /** Whether a check before it proves that it ends. */
  isFinite = false;

  constructor(readonly header: Block) {}

  /** For each entry, by the profile. */
  get usualIterations(): number {
    return this.header.frequency / this.header.predecessors[0].frequency;
  }

  isInvariant({ block }: Node): boolean {
    return !block || !this.contains(block);
  }

  contains(block: Block): boolean {
    let loop = block.loop;
    while (loop && loop !== this) loop = loop.parent;
    return loop !== undefined;
  }
}

/**
 * A block that ends in a branch or a switch is the only predecessor of each of its successors. So phis take their
 * inputs only across a goto. A loop header's first predecessor is its only one outside the loop.
 */
export class Block {
  phis: Node[] = [];
  /** The last one ends the block, once it is finished. */
  nodes: Node[] = [];
  predecessors: Block[] = [];
  /** Of a branch: the one for non-zero, then the one for zero. Of a switch: the default is last. */
  successors: Block[] = [];
  /** Of a loop header: the state just before the loop. */
  entryState: FrameState | undefined = undefined;

  // Set by `orderBlocks`.
  order = -1;
  dominator: Block | undefined = undefined;
  loop: Loop | undefined = undefined;

  /** `frequency` is how often it runs for each entry to the compiled code. */
  constructor(public frequency: number) {}

  get last(): Node {
    return this.nodes[this.nodes.length - 1];
  }

  get isLoopHeader(): boolean {
    return this.loop?.header === this;
  }

  dominates(other: Block): boolean {
    let block: Block | undefined = other;
    while (block && block.order > this.order) block = block.dominator;
    return block === this;
  }
}

export class Graph {
  readonly entry = new Block(1);
  /** The reachable blocks, each after its dominator and each loop's together. Set by `orderBlocks`. */
  blocks: Block[] = [];
  /** Inner ones before those around them. */
  loops: Loop[] = [];
  nodeCount = 0;
  private readonly constants = new Map<number | string, Node>();
  private readonly addresses = new Map<Address, Node>();

  node(operator: Operator, inputs: Node[], type: ValueType | undefined = operator.result): Node {
    return new Node(this.nodeCount++, operator, inputs, type);
  }

  /** An int, a float or null; with `high`, a long or a double. */
  constant(low: number, high?: number): Node {
    const key = high === undefined ? low : `${low}:${high}`;
    let node = this.constants.get(key);
    if (!node) {
      node = this.node(CONSTANT, [], high === undefined ? ValueType.I32 : ValueType.I64);
      node.low = low;
      node.high = high ?? 0;
      this.constants.set(key, node);
    }
    return node;
  }

  /** A constant that is never the same node as a plain number. */
  address(value: Address, referent: Referent): Node {
    let node = this.addresses.get(value);
    if (!node) {
      node = this.node(CONSTANT, [], ValueType.I32);
      node.low = value;
      node.referent = referent;
      this.addresses.set(value, node);
    }
    return node;
  }

  /** Drops the nodes that have been replaced, and points their uses at the replacements. */
  applyReplacements(): void {
    const seen = new Set<FrameState>();
    const updateState = (innermost: FrameState | undefined): void => {
      for (let state = innermost; state && !seen.has(state); state = state.caller) {
        seen.add(state);
        updateAll(state.values);
        for (const { values } of state.objects ?? []) updateAll(values);
      }
    };
    const keep = (node: Node): boolean => {
      if (node.replacement) return false;
      updateAll(node.inputs);
      updateState(node.state);
      return true;
    };
    for (const block of this.blocks) {
      block.phis = block.phis.filter(keep);
      block.nodes = block.nodes.filter(keep);
      updateState(block.entryState);
    }
  }
}

export function updateAll(nodes: Node[]): void {
  for (let i = 0; i < nodes.length; i++) if (nodes[i].replacement) nodes[i] = nodes[i].current;
}

export function forEachStateValue(innermost: FrameState | undefined, visit: (value: Node) => void): void {
  if (innermost?.objects) for (const { values } of innermost.objects) values.forEach(visit);
  for (let state = innermost; state; state = state.caller) {
    for (let i = 0; i < state.values.length; i++) visit(state.values[i]);
  }
}

export function forEachUse(node: Node, visit: (used: Node) => void): void {
  for (let i = 0; i < node.inputs.length; i++) visit(node.inputs[i]);
  forEachStateValue(node.state, visit);
}
