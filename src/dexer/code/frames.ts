// Works out, before any register is chosen, what is on the stack and in the locals where each block starts.

import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Instruction } from "../../formats/classfile/model.ts";
import { malformed, type WorkBudget } from "../code-error.ts";
import type { StackBlock, StackGraph } from "./blocks.ts";
import {
  canThrow,
  familyType,
  isLoad,
  isShuffle,
  isStore,
  mergeTypes,
  operandCount,
  resultType,
  shuffle,
  typeOfDescriptor,
  underflow,
  ValueType,
} from "./stack-effects.ts";

export interface StackEntry {
  readonly type: ValueType;
  /** The index of the instruction that pushed it, or a negative number if that depends on the path taken. */
  readonly origin: number;
}

export interface Frame {
  /** The second slot of a wide value is `None`. */
  readonly locals: Uint16Array;
  readonly stack: StackEntry[];
  /** Which stack entries differ between the edges into this very block, and so must be moved to a common register. */
  readonly joined: boolean[];
}

const CAUGHT: StackEntry = { type: ValueType.Reference, origin: -1 };

/** Slots that are 32 apart share a bit, which only costs a move now and then. */
function slotBits(slot: number, type: ValueType): number {
  return (1 << slot) | (type === ValueType.Wide ? 1 << (slot + 1) : 0);
}

export class Frames {
  /** By block; undefined for an unreachable one. */
  readonly entries: (Frame | undefined)[];
  /** By instruction: the type that it pushes. */
  readonly results: Uint16Array;
  /** The slots that any instruction writes. */
  readonly storedSlots = new Set<number>();
  /** By origin: `slotBits` of the locals that are written while the value is on the stack. */
  private readonly overwritten: Int32Array;
  /** By origin: the first store of the value itself. It leaves that local equal to the value, so it does not count. */
  private readonly firstStores: Int32Array;
  private readonly pending: Uint8Array;
  private lowestPending = 0;
  private nextJoinedOrigin = CAUGHT.origin - 1;

  constructor(
    private readonly graph: StackGraph,
    parameters: readonly string[],
    private readonly budget: WorkBudget,
  ) {
    const { blocks, instructions } = graph;
    this.entries = new Array(blocks.length);
    this.results = new Uint16Array(instructions.length);
    this.overwritten = new Int32Array(instructions.length);
    this.firstStores = new Int32Array(instructions.length);
    this.pending = new Uint8Array(blocks.length);

    let slotCount = 2 * parameters.length;
    for (const { local } of instructions) slotCount = Math.max(slotCount, local + 2);
    const locals = new Uint16Array(slotCount);
    let slot = 0;
    for (const parameter of parameters) {
      locals[slot] = typeOfDescriptor(parameter);
      slot += locals[slot] === ValueType.Wide ? 2 : 1;
    }
    this.flowInto(blocks[0], locals, []);
    while (this.lowestPending < blocks.length) {
      const index = this.lowestPending++;
      if (this.pending[index] === 0) continue;
      this.pending[index] = 0;
      this.run(blocks[index]);
    }
  }

  /** Whether the value that instruction `origin` pushes can live in a local for as long as it is on the stack. */
  canStayIn(origin: number, slot: number, type: ValueType): boolean {
    return (this.overwritten[origin] & slotBits(slot, type)) === 0;
  }

  /** Whether a handler of `block` could tell that the local was written before the exception. */
  isVisibleToHandlers(block: StackBlock, slot: number, type: ValueType): boolean {
    return block.handlers.some((handler) => {
      const locals = this.entries[handler.block.index]?.locals;
      if (locals === undefined) return false;
      if (locals[slot] !== ValueType.None || (slot > 0 && locals[slot - 1] === ValueType.Wide)) return true;
      return type === ValueType.Wide && locals[slot + 1] !== ValueType.None;
    });
  }

  private run(block: StackBlock): void {
    const entry = this.entries[block.index]!;
    const locals = entry.locals.slice();
    const stack = entry.stack.slice();
    let handlersAreCurrent = block.handlers.length === 0;
    for (let index = block.start; index < block.end; index++) {
      const instruction = this.graph.instructions[index];
      if (!handlersAreCurrent && canThrow(instruction)) {
        for (const handler of block.handlers) this.flowInto(handler.block, locals, [CAUGHT]);
        handlersAreCurrent = true;
      }
      this.step(index, instruction, locals, stack);
      if (isStore(instruction.op)) handlersAreCurrent = block.handlers.length === 0;
      this.budget.spend(1 + stack.length);
    }
    for (const successor of this.graph.successors(block)) this.flowInto(successor, locals, stack);
  }

  private step(index: number, instruction: Instruction, locals: Uint16Array, stack: StackEntry[]): void {
    const { op, local } = instruction;
    if (isShuffle(op)) {
      shuffle(stack, instruction);
      return;
    }
    const depth = stack.length - operandCount(instruction);
    if (depth < 0) underflow();
    const first = depth < stack.length ? stack[depth] : undefined;
    while (stack.length > depth) stack.pop();

    if (isStore(op)) {
      expectType(first!.type, familyType(op - Op.Istore), local);
      if (local > 0 && locals[local - 1] === ValueType.Wide) locals[local - 1] = ValueType.None;
      if (first!.type === ValueType.Wide) locals[local + 1] = ValueType.None;
      locals[local] = first!.type;
      this.noteWrite(index, local, first!, stack);
    } else if (op === Op.Iinc) {
      expectType(locals[local], ValueType.Narrow, local);
      this.noteWrite(index, local, { type: ValueType.Narrow, origin: index }, stack);
    } else {
      const type: ValueType = isLoad(op) ? locals[local] : resultType(instruction, first?.type);
      if (isLoad(op)) expectType(type, familyType(op - Op.Iload), local);
      if (type !== ValueType.None) stack.push({ type, origin: index });
      this.results[index] = type;
    }
  }

  private noteWrite(index: number, slot: number, value: StackEntry, stack: readonly StackEntry[]): void {
    this.storedSlots.add(slot);
    if (value.type === ValueType.Wide) this.storedSlots.add(slot + 1);
    let isFirstStore = false;
    if (value.origin >= 0 && !isLoad(this.graph.instructions[value.origin].op)) {
      this.firstStores[value.origin] ||= index;
      isFirstStore = this.firstStores[value.origin] === index;
    }
    for (const { origin } of stack) {
      if (origin < 0 || (isFirstStore && origin === value.origin)) continue;
      this.overwritten[origin] |= slotBits(slot, value.type);
    }
  }

  private flowInto(block: StackBlock, locals: Uint16Array, stack: readonly StackEntry[]): void {
    // The square pays for the translator, which orders the moves of joined values pair by pair.
    this.budget.spend(locals.length + stack.length ** 2);
    const known = this.entries[block.index];
    if (known === undefined) {
      const joined = stack.map((entry) => entry === CAUGHT);
      const own = stack.map((entry) => (entry === CAUGHT ? { ...entry, origin: this.nextJoinedOrigin-- } : entry));
      this.entries[block.index] = { locals: locals.slice(), stack: own, joined };
    } else if (!this.merge(known, locals, stack)) {
      return;
    }
    this.pending[block.index] = 1;
    this.lowestPending = Math.min(this.lowestPending, block.index);
  }

  /** Returns whether `known` changed. */
  private merge(known: Frame, locals: Uint16Array, stack: readonly StackEntry[]): boolean {
    if (known.stack.length !== stack.length) malformed("the operand stack has different depths where paths meet");
    let changed = false;
    for (let slot = 0; slot < locals.length; slot++) {
      const type = mergeTypes(known.locals[slot], locals[slot]);
      changed ||= type !== known.locals[slot];
      known.locals[slot] = type;
    }
    stack.forEach((incoming, index) => {
      const before = known.stack[index];
      const type = mergeTypes(before.type, incoming.type);
      if (type === ValueType.None) malformed("the operand stack has different types where paths meet");
      const joins = before.origin !== incoming.origin && !known.joined[index];
      if (!joins && type === before.type) return;
      known.joined[index] ||= joins;
      known.stack[index] = { type, origin: joins ? this.nextJoinedOrigin-- : before.origin };
      changed = true;
    });
    return changed;
  }
}

function expectType(actual: ValueType, expected: ValueType, slot: number): void {
  if (expected === ValueType.Reference ? actual < ValueType.Null : actual !== expected) {
    malformed(`it uses local variable ${slot} with the wrong type`);
  }
}
