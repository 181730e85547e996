// Stack code to register code, a block at a time. A value that is the same on every edge into a block stays where it
// is; the others are moved to registers that the first edge to arrive chooses.

import { descriptorOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Instruction } from "../../formats/classfile/model.ts";
import { OPCODES } from "../../formats/dex/opcodes.ts";
import { AssemblyBlock, type AssemblyCatch } from "../../formats/dex-writer/assembly.ts";
import { variantOf } from "../../formats/dex-writer/encodings.ts";
import { arrayLiteralAt, INSTRUCTIONS_PER_ELEMENT } from "./array-literals.ts";
import type { StackBlock, StackGraph } from "./blocks.ts";
import type { ClassContext } from "./class-context.ts";
import type { Frames } from "./frames.ts";
import { OperandStack, Value } from "./operand-stack.ts";
import { Operations } from "./operations.ts";
import { kindOf, kindOfType, overlaps, Space, slotOf, type VirtualRegister, virtualRegister } from "./registers.ts";
import { fallsThrough, isReturn, isStore, ValueType } from "./stack-effects.ts";

/** Conditions are numbered as both instruction sets list them: eq, ne, lt, ge, gt, le. */
const SWAPPED_CONDITIONS = [0, 1, 4, 5, 2, 3];

/** The register code for one block of stack code, in layout order. */
class Translation {
  /** Takes the exception, if the block is a handler. */
  landing: AssemblyBlock | undefined = undefined;
  readonly body = new AssemblyBlock();
  /** Moves that belong to only one of the block's outgoing edges. */
  readonly edges: AssemblyBlock[] = [];
  /** Undefined until an edge arrives. */
  entry: Value[] | undefined = undefined;
}

export class Translator {
  private readonly translations: Translation[];
  private readonly pending: StackBlock[] = [];
  private readonly catchLists = new Map<string, AssemblyCatch[]>();
  private readonly stack: OperandStack;
  private readonly operations: Operations;
  private current: StackBlock;

  constructor(
    private readonly graph: StackGraph,
    private readonly frames: Frames,
    context: ClassContext,
    untypedLocals: readonly VirtualRegister[],
    /** A debugger sees every variable, as if a handler read it, and stops on a call's line again after the call. */
    private readonly isDebugged: boolean,
  ) {
    this.translations = graph.blocks.map(() => new Translation());
    this.current = graph.blocks[0];
    this.stack = new OperandStack({
      canStayIn: (value, local) => frames.canStayIn(value.origin, slotOf(local), value.type),
      isVisibleToHandlers: (value, local) =>
        isDebugged || frames.isVisibleToHandlers(this.current, slotOf(local), value.type),
    });
    this.operations = new Operations(this.stack, frames, context, untypedLocals);
  }

  /** The reachable blocks. Each ends in a jump, a return or a throw. */
  translate(): AssemblyBlock[] {
    this.translations[0].entry = [];
    this.pending.push(this.current);
    for (let block = this.pending.pop(); block !== undefined; block = this.pending.pop()) this.translateBlock(block);

    const blocks: AssemblyBlock[] = [];
    for (const { landing, body, edges, entry } of this.translations) {
      if (landing !== undefined) blocks.push(landing);
      if (entry !== undefined) blocks.push(body);
      for (const edge of edges) blocks.push(edge);
    }
    return blocks;
  }

  private translateBlock(block: StackBlock): void {
    const { stack } = this;
    const { instructions } = this.graph;
    const { body, entry } = this.translations[block.index];
    this.current = block;
    stack.block = body;
    stack.values = entry!.slice();
    let hasLeft = false;
    for (let index = block.start; index < block.end; index++) {
      const instruction = instructions[index];
      if (instruction.line !== 0) stack.line = instruction.line;
      hasLeft = instruction.target !== undefined || !fallsThrough(instruction.op);
      if (hasLeft) this.leave(instruction);
      else if (instruction.op === Op.Newarray) index = this.newArray(index);
      else this.operations.translate(instruction, index);
      if (index + 1 < block.end && instructions[index + 1].op >= Op.Pop && instructions[index + 1].op <= Op.Pop2) {
        this.dropUnusedResult(index);
      }
    }
    if (!hasLeft) this.jump(this.graph.next(block));

    if (block.handlers.length === 0) return;
    let catches: AssemblyCatch[] | undefined;
    for (const instruction of body.instructions) {
      if (!instruction.spec.throws) continue;
      catches ??= this.catchesOf(block);
      instruction.catches = catches;
    }
  }

  /** The next instruction pops what instruction `index` left, so a call need not fetch its result. */
  private dropUnusedResult(index: number): void {
    const { instructions } = this.stack.block;
    const { op } = this.graph.instructions[index];
    const isCall = op >= Op.Invokevirtual && op <= Op.Invokedynamic;
    if (isCall && !this.isDebugged && this.frames.results[index] !== ValueType.None) instructions.pop();
  }

  /** Returns the index of the last instruction translated. */
  private newArray(index: number): number {
    const { instructions } = this.graph;
    const length = this.stack.peek().literal;
    this.operations.translate(instructions[index], index);
    const data = typeof length === "number" ? arrayLiteralAt(instructions, index, this.current.end, length) : undefined;
    if (data === undefined) return index;
    this.stack.emit(OPCODES["fill-array-data"], this.stack.peek().register).arrayData = data;
    return index + INSTRUCTIONS_PER_ELEMENT * data.elements.length;
  }

  private leave(instruction: Instruction): void {
    const { stack } = this;
    const { op } = instruction;
    if (op === Op.Goto) {
      this.jump(this.graph.blockAt(instruction.target!));
    } else if (op === Op.Switch) {
      this.switch(instruction);
    } else if (op === Op.Return) {
      stack.emit(OPCODES["return-void"]);
    } else if (op === Op.Athrow || isReturn(op)) {
      const [value] = stack.popRegisters(1);
      stack.emit(op === Op.Athrow ? OPCODES.throw : variantOf(OPCODES.return, kindOf(value)), value);
    } else {
      this.branch(instruction);
    }
  }

  private branch({ op, target }: Instruction): void {
    const { stack } = this;
    let condition = op >= Op.Ifnull ? op - Op.Ifnull : (op - Op.Ifeq) % 6;
    let operands = op >= Op.IfIcmpeq && op <= Op.IfAcmpne ? 2 : 1;
    if (operands === 2 && stack.peek().literal === 0) {
      stack.values.pop();
      operands = 1;
    } else if (operands === 2 && stack.peek(1).literal === 0) {
      stack.values.splice(-2, 1);
      condition = SWAPPED_CONDITIONS[condition];
      operands = 1;
    }
    const [a, b] = stack.popRegisters(operands);
    const branch = stack.emit(variantOf(OPCODES[operands === 2 ? "if-eq" : "if-eqz"], condition), a, b);
    const otherwise = stack.emit(OPCODES.goto);
    otherwise.target = this.edgeTo(this.graph.next(this.current));
    branch.target = this.edgeTo(this.graph.blockAt(target!));
  }

  private switch(instruction: Instruction): void {
    const { stack, graph } = this;
    const fallback = graph.blockAt(instruction.target!);
    const cases = instruction.cases!.filter(({ target }) => graph.blockAt(target) !== fallback);
    const [key] = stack.popRegisters(1);
    const table = cases.length > 0 ? stack.emit(OPCODES["sparse-switch"], key) : undefined;
    const otherwise = stack.emit(OPCODES.goto);
    otherwise.target = this.edgeTo(fallback);
    if (table === undefined) return;
    table.cases = cases.map(({ key, target }) => ({ key, target: this.edgeTo(graph.blockAt(target)) }));
  }

  /** Where to branch to reach `target` with the current stack, which is left as it is. */
  private edgeTo(target: StackBlock): AssemblyBlock {
    const { stack } = this;
    const { block, values } = stack;
    if (!this.frames.entries[target.index]!.joined.includes(true)) return this.arrive(target, values);
    const edge = new AssemblyBlock();
    this.translations[this.current.index].edges.push(edge);
    stack.block = edge;
    stack.values = values.slice();
    this.jump(target);
    stack.block = block;
    stack.values = values;
    return edge;
  }

  private arrive(target: StackBlock, entry: readonly Value[]): AssemblyBlock {
    const translation = this.translations[target.index];
    if (translation.entry === undefined) {
      translation.entry = entry.slice();
      this.pending.push(target);
    }
    return translation.body;
  }

  private jump(target: StackBlock): void {
    const first = target.start < target.end ? this.graph.instructions[target.start] : undefined;
    const { joined } = this.frames.entries[target.index]!;
    const isFree = target.index === this.current.index + 1 && !joined.includes(true);
    // A copy of a return is no longer than a jump to it.
    if (first !== undefined && isReturn(first.op) && !isFree) {
      const { line } = this.stack;
      this.stack.line = first.line || line;
      this.leave(first);
      this.stack.line = line;
      return;
    }
    let entry = this.stack.values;
    if (joined.includes(true)) {
      entry = this.translations[target.index].entry ?? this.chooseEntry(target, first);
      this.moveJoined(entry, joined);
    }
    this.stack.emit(OPCODES.goto).target = this.arrive(target, entry);
  }

  private chooseEntry(target: StackBlock, first: Instruction | undefined): Value[] {
    const { stack: types, joined } = this.frames.entries[target.index]!;
    const entry = this.stack.values.slice();
    const held = entry.filter((_, index) => !joined[index]);
    const goesToLocal = first !== undefined && isStore(first.op) && joined.indexOf(true) === joined.length - 1;
    types.forEach(({ type }, index) => {
      if (!joined[index]) return;
      const register = goesToLocal
        ? virtualRegister(Space.Local, first.local, kindOfType(type))
        : this.stack.freeTemporary(kindOfType(type), held);
      entry[index] = new Value(type, register);
      held.push(entry[index]);
    });
    return entry;
  }

  private moveJoined(entry: readonly Value[], joined: readonly boolean[]): void {
    const { stack } = this;
    const { values } = stack;
    if (joined.indexOf(true) === joined.length - 1) {
      stack.assign(values.pop()!, entry[joined.length - 1].register);
      return;
    }
    // The moves happen at once, so a source that another's destination would overwrite is set aside first.
    const held = [...values, ...entry];
    values.forEach((value, index) => {
      const isInTheWay = entry.some(({ register }, other) => other !== index && overlaps(register, value.register));
      if (!joined[index] || value.literal !== undefined || !isInTheWay) return;
      values[index] = new Value(value.type, stack.freeTemporary(kindOfType(value.type), held));
      held.push(values[index]);
      stack.copy(value, values[index].register);
    });
    values.forEach((value, index) => {
      if (joined[index]) stack.copy(value, entry[index].register);
    });
  }

  private catchesOf({ handlers }: StackBlock): AssemblyCatch[] {
    const key = handlers.map(({ type, block }) => `${type ?? ""};${block.index}`).join(";");
    const catches =
      this.catchLists.get(key) ??
      handlers.map(({ type, block }) => ({ type: type && descriptorOf(type), block: this.landingOf(block) }));
    this.catchLists.set(key, catches);
    return catches;
  }

  private landingOf(handler: StackBlock): AssemblyBlock {
    const { stack } = this;
    const translation = this.translations[handler.index];
    if (translation.landing === undefined) {
      translation.landing = new AssemblyBlock();
      stack.block = translation.landing;
      stack.values = [];
      stack.line = this.graph.instructions[handler.start].line;
      stack.emit(OPCODES["move-exception"], stack.pushResult(ValueType.Reference, handler.start));
      this.jump(handler);
    }
    return translation.landing;
  }
}
