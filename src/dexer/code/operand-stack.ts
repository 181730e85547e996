// The operand stack during translation. A value on it is a constant that no register holds yet, a local variable
// standing in for its own copy, or a temporary. Code is emitted only when an instruction needs a value somewhere.

import { OPCODES, type OpcodeSpec } from "../../formats/dex/opcodes.ts";
import { type AssemblyBlock, AssemblyInstruction, NO_REGISTER } from "../../formats/dex-writer/assembly.ts";
import { malformed } from "../code-error.ts";
import {
  endSlotOf,
  Kind,
  kindOf,
  kindOfType,
  MAX_ARGUMENT_WORDS,
  newMove,
  overlaps,
  Space,
  slotOf,
  spaceOf,
  type VirtualRegister,
  virtualRegister,
  wordsOf,
} from "./registers.ts";
import type { ValueType } from "./stack-effects.ts";

/** How many instructions back a result may still be redirected. The bound keeps translation linear. */
const MAX_REDIRECT_DISTANCE = 64;

export class Value {
  /** The bits of a constant. */
  literal: number | bigint | undefined = undefined;
  /** The stack instruction that computed it, and where its register was written. */
  origin = -1;
  block: AssemblyBlock | undefined = undefined;
  position = 0;

  constructor(
    readonly type: ValueType,
    public register: VirtualRegister = NO_REGISTER,
  ) {}
}

export interface RedirectRules {
  /** Whether the value may live in the local while copies of it remain on the stack. */
  canStayIn(value: Value, local: VirtualRegister): boolean;
  isVisibleToHandlers(value: Value, local: VirtualRegister): boolean;
}

export class OperandStack {
  values: Value[] = [];
  /** Where instructions go, and the source line that they get. */
  block!: AssemblyBlock;
  line = 0;
  /** By temporary slot: the last search for a free one that found it taken. */
  private readonly takenIn = new Array<number>(16).fill(0);
  private searches = 0;

  constructor(private readonly rules: RedirectRules) {}

  peek(depth = 0): Value {
    return this.values[this.values.length - 1 - depth];
  }

  append(instruction: AssemblyInstruction): AssemblyInstruction {
    instruction.line = this.line;
    this.block.instructions.push(instruction);
    return instruction;
  }

  emit(spec: OpcodeSpec, a?: VirtualRegister, b?: VirtualRegister, c?: VirtualRegister): AssemblyInstruction {
    return this.append(new AssemblyInstruction(spec, a, b, c));
  }

  /** The lowest temporary that none of `held` is in. Reusing it soon is what keeps dead references from lingering. */
  freeTemporary(kind: Kind, held: readonly Value[] = this.values): VirtualRegister {
    const { takenIn } = this;
    const search = ++this.searches;
    for (const { register } of held) {
      if (spaceOf(register) !== Space.Temporary) continue;
      takenIn[slotOf(register)] = search;
      takenIn[endSlotOf(register) - 1] = search;
    }
    let slot = 0;
    while (takenIn[slot] === search || takenIn[slot + wordsOf(kind) - 1] === search) slot++;
    return virtualRegister(Space.Temporary, slot, kind);
  }

  pushConstant(type: ValueType, literal: number | bigint): void {
    const value = new Value(type);
    value.literal = literal;
    this.values.push(value);
  }

  /** Pushes a new temporary, which the next instruction emitted must write. */
  pushResult(type: ValueType, origin: number): VirtualRegister {
    const value = new Value(type, this.freeTemporary(kindOfType(type)));
    value.origin = origin;
    value.block = this.block;
    value.position = this.block.instructions.length;
    this.values.push(value);
    return value.register;
  }

  /** Pops the top `count` values, deepest first, loading constants into temporaries. */
  popRegisters(count: number): VirtualRegister[] {
    const { values } = this;
    const registers: VirtualRegister[] = [];
    for (let index = values.length - count; index < values.length; index++) {
      const value = values[index];
      if (value.register === NO_REGISTER) {
        values[index] = new Value(value.type, this.freeTemporary(kindOfType(value.type)));
        this.copy(value, values[index].register);
      }
      registers.push(values[index].register);
    }
    for (let left = count; left > 0; left--) values.pop();
    return registers;
  }

  /** Pops a call's arguments, into the outgoing registers if they are too many to list. */
  popArguments(count: number): VirtualRegister[] {
    let words = 0;
    for (let depth = 0; depth < count; depth++) words += wordsOf(kindOfType(this.peek(depth).type));
    if (words > MAX_ARGUMENT_WORDS) malformed(`a call's arguments take more than ${MAX_ARGUMENT_WORDS} slots`);
    if (words <= 5) return this.popRegisters(count);

    const inPlace = this.values.slice(-count).map((value) => value.register);
    const isRange = inPlace.every(
      (register, index) =>
        spaceOf(register) === Space.Local && (index === 0 || slotOf(register) === endSlotOf(inPlace[index - 1])),
    );
    if (isRange) return this.popRegisters(count);
    const registers = new Array<VirtualRegister>(count);
    for (let index = count - 1; index >= 0; index--) {
      const value = this.values.pop()!;
      words -= wordsOf(kindOfType(value.type));
      registers[index] = virtualRegister(Space.Outgoing, words, kindOfType(value.type));
      this.assign(value, registers[index]);
    }
    return registers;
  }

  copy(value: Value, to: VirtualRegister): void {
    if (value.literal !== undefined) {
      this.emit(kindOf(to) === Kind.Wide ? OPCODES["const-wide"] : OPCODES.const, to).literal = value.literal;
    } else if (value.register !== to) {
      this.append(newMove(kindOf(to), to, value.register));
    }
  }

  /** Puts a popped value in `to`, if possible by having computed it there in the first place. */
  assign(value: Value, to: VirtualRegister): void {
    if (!this.canRedirect(value, to)) {
      this.copy(value, to);
      return;
    }
    const from = value.register;
    const { instructions } = this.block;
    instructions[value.position].a = to;
    for (let position = value.position + 1; position < instructions.length; position++) {
      const instruction = instructions[position];
      if (instruction.a === from) instruction.a = to;
      if (instruction.b === from) instruction.b = to;
      if (instruction.c === from) instruction.c = to;
      if (instruction.args?.includes(from)) instruction.args = instruction.args.map((arg) => (arg === from ? to : arg));
    }
    value.register = to;
    value.block = undefined;
  }

  private canRedirect(value: Value, to: VirtualRegister): boolean {
    const { instructions } = this.block;
    if (value.block !== this.block || instructions.length - value.position > MAX_REDIRECT_DISTANCE) return false;
    const isLocal = spaceOf(to) === Space.Local;
    if (this.values.includes(value) && !(isLocal && this.rules.canStayIn(value, to))) return false;
    let throws = false;
    for (let position = value.position + 1; position < instructions.length; position++) {
      const { spec, a, b, c, args } = instructions[position];
      if (overlaps(to, a) || overlaps(to, b) || overlaps(to, c) || args?.some((arg) => overlaps(to, arg))) return false;
      throws ||= spec.throws;
    }
    return !(throws && isLocal && this.rules.isVisibleToHandlers(value, to));
  }
}
