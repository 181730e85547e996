// Until the frame is laid out, a register operand is a slot in one of three spaces, together with what it holds.

import { OPCODES, type OpcodeSpec } from "../../formats/dex/opcodes.ts";
import { AssemblyInstruction } from "../../formats/dex-writer/assembly.ts";
import { ValueType } from "./stack-effects.ts";

export type VirtualRegister = number;

export const MAX_ARGUMENT_WORDS = 255;

export const enum Space {
  /** Slots are the class file's. A variable keeps one register, so that storing null in it frees its object. */
  Local,
  Temporary,
  /** Consecutive registers, for the calls that need a range. */
  Outgoing,
}

/** In the order of the `move`, `move-result`, `return`, `aget` and field opcode families. */
export const enum Kind {
  Narrow,
  Wide,
  Reference,
}

export const virtualRegister = (space: Space, slot: number, kind: Kind): VirtualRegister =>
  (slot << 4) | (space << 2) | kind;
export const slotOf = (register: VirtualRegister): number => register >> 4;
export const spaceOf = (register: VirtualRegister): Space => (register >> 2) & 3;
export const kindOf = (register: VirtualRegister): Kind => register & 3;
export const wordsOf = (kind: Kind): number => (kind === Kind.Wide ? 2 : 1);
export const endSlotOf = (register: VirtualRegister): number => slotOf(register) + wordsOf(kindOf(register));

export function kindOfType(type: ValueType): Kind {
  return type >= ValueType.Null ? Kind.Reference : type === ValueType.Wide ? Kind.Wide : Kind.Narrow;
}

/** `other` may be `NO_REGISTER`, which is in no space. */
export function overlaps(register: VirtualRegister, other: VirtualRegister): boolean {
  return (
    spaceOf(register) === spaceOf(other) && slotOf(register) < endSlotOf(other) && slotOf(other) < endSlotOf(register)
  );
}

const MOVES: readonly OpcodeSpec[] = [OPCODES.move, OPCODES["move-wide"], OPCODES["move-object"]];

export function isMove(spec: OpcodeSpec): boolean {
  return MOVES.includes(spec);
}

export function newMove(kind: Kind, to: number, from: number): AssemblyInstruction {
  return new AssemblyInstruction(MOVES[kind], to, from);
}
