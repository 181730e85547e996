// Where values are. Each has a Wasm local. A reference that is live at a safepoint also has a slot in the frame,
// where the collector can update it. It is stored there once, and loaded back only when it is next used.

import { Frame } from "../../runtime/layout.ts";
import { type Code, type Local, ValueType } from "../../wasm/code.ts";
import { f32, f64, floatConstant, i32, i64 } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { Effect, VIRTUAL } from "../ir/operator.ts";
import { constantFor } from "../ir/referent.ts";
import { colour } from "./colouring.ts";
import type { Liveness } from "./liveness.ts";

/** Which copies of a reference are up to date. Any other value is always in its local. */
export const enum Copy {
  Local = 1,
  Slot = 2,
  Both = 3,
}

export type Copies = Map<Node, Copy>;

const FIRST_SLOT = Frame.Tag + 4;
/** In a loop that calls this often for each iteration, a reference would not stay in its local for long. */
const FREQUENT_CALL = 0.3;

const REINTERPRET: Partial<Record<ValueType, (bits: Code) => Code>> = {
  [ValueType.I32]: i32.reinterpret_f32,
  [ValueType.I64]: i64.reinterpret_f64,
  [ValueType.F32]: f32.reinterpret_i32,
  [ValueType.F64]: f64.reinterpret_i64,
};

export class Values {
  /** The offset in the frame of the first byte after the slots. */
  readonly slotsEnd: number;
  /** Of the live references, at the place that is being written. */
  copies: Copies = new Map();
  private readonly locals = new Map<ValueType, Local[]>();
  private readonly localNumbers: Int32Array;
  private readonly slotNumbers: Int32Array;
  private readonly spilled = new Set<Node>();

  constructor(
    graph: Graph,
    private readonly liveness: Liveness,
    owner: WasmFunction,
    private readonly frame: Local,
  ) {
    this.localNumbers = new Int32Array(graph.nodeCount);
    this.slotNumbers = new Int32Array(graph.nodeCount);
    for (const roots of liveness.rootsAt.values()) for (const root of roots) this.spilled.add(root);
    const slots = colour(graph, liveness, (value) => this.spilled.has(value) || undefined, this.slotNumbers);
    this.slotsEnd = FIRST_SLOT + 4 * (slots.get(true) ?? 0);
    for (const [type, length] of colour(graph, liveness, (value) => value.type, this.localNumbers)) {
      this.locals.set(
        type,
        Array.from({ length }, () => owner.local(type)),
      );
    }
  }

  localOf(value: Node): Local {
    return this.locals.get(value.type!)![this.localNumbers[value.id]];
  }

  slotOf(value: Node): number {
    return FIRST_SLOT + 4 * this.slotNumbers[value.id];
  }

  has(value: Node, copy: Copy, copies: Copies = this.copies): boolean {
    return ((copies.get(value) ?? Copy.Local) & copy) !== 0;
  }

  /** An expression with no effect, of type `wanted`. */
  read(value: Node, wanted: ValueType = value.type!, copies: Copies = this.copies): Code {
    if (value.isConstant) return constantCode(value, wanted);
    if (value.operator === VIRTUAL) return i32.const(0);
    if (value.root !== 0) return i32.load(constantFor(value.root, value.referent!));
    const code = this.has(value, Copy.Local, copies) ? this.localOf(value) : i32.load(this.frame, this.slotOf(value));
    return wanted === value.type ? code : REINTERPRET[wanted]!(code);
  }

  define(value: Node, code: Code): Code {
    if (value.facts) this.copies.set(value, Copy.Local);
    return this.localOf(value).set(code);
  }

  store(value: Node): Code {
    return i32.store(this.frame, this.localOf(value), this.slotOf(value));
  }

  load(value: Node): Code {
    return this.localOf(value).set(i32.load(this.frame, this.slotOf(value)));
  }

  /** A statement after which the value has this copy. */
  ensure(value: Node, copy: Copy): Code {
    if (this.has(value, copy)) return [];
    this.copies.set(value, Copy.Both);
    return copy === Copy.Local ? this.load(value) : this.store(value);
  }

  /** Starts a block as its busiest predecessor ends, so that the others pay for any difference. */
  enter(block: Block, inherited: Copies | undefined): void {
    const references = this.liveness.liveIn[block.order].filter((value) => value.facts);
    this.copies = new Map();
    for (const value of references) this.copies.set(value, inherited!.get(value)!);
    if (block.isLoopHeader) this.prepareForLoop(block.loop!, references);
    for (const phi of block.phis) if (phi.facts) this.copies.set(phi, Copy.Local);
  }

  /** The code for an edge: it sets the phis of `to`, and makes the copies that `to` expects. */
  cross(from: Block, atEnd: Copies, to: Block, atStart: Copies): Code {
    const position = to.predecessors.indexOf(from);
    const repairs: Code[] = [];
    for (const [value, copy] of atStart) {
      const missing = value.block === to ? 0 : copy & ~atEnd.get(value)!;
      if (missing !== 0) repairs.push(missing === Copy.Local ? this.load(value) : this.store(value));
    }
    // The operand stack makes the moves parallel.
    const inputs = to.phis.map((phi) => this.read(phi.inputs[position], phi.type, atEnd));
    return [inputs, repairs, to.phis.map((phi) => this.localOf(phi).set([])).reverse()];
  }

  private prepareForLoop({ header, blocks }: Loop, references: readonly Node[]): void {
    const used = new Set<Node>();
    let callFrequency = 0;
    for (const { nodes, frequency } of blocks) {
      for (const { inputs, operator } of nodes) {
        for (const input of inputs) used.add(input);
        if (operator.effect === Effect.Call) callFrequency += frequency;
      }
    }
    const callsOften = callFrequency >= FREQUENT_CALL * header.frequency;
    for (const value of references) {
      if (this.spilled.has(value)) this.copies.set(value, used.has(value) && !callsOften ? Copy.Both : Copy.Slot);
    }
  }
}

function constantCode({ low, high, referent }: Node, type: ValueType): Code {
  if (referent) return constantFor(low, referent);
  if (type === ValueType.I32) return i32.const(low);
  if (type === ValueType.I64) return i64.const((BigInt(high) << 32n) | BigInt(low >>> 0));
  return type === ValueType.F32 ? floatConstant(low) : floatConstant(low, high);
}
