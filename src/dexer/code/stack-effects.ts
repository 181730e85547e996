// What each JVM instruction does to the operand stack. Depths count values, so a long or a double is one.

import { protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Constant, Instruction } from "../../formats/classfile/model.ts";
import { malformed } from "../code-error.ts";

/**
 * As much of a type as choosing dex opcodes takes. `baload` serves both byte and boolean arrays, and dex tells them
 * apart, so a boolean array of n dimensions is `Reference + n`.
 */
export const enum ValueType {
  /** No value, or different types on different paths. */
  None,
  Narrow,
  Wide,
  Null,
  Reference,
  BooleanArray,
}

export function typeOfDescriptor(descriptor: string): ValueType {
  if (descriptor.length > 1) return ValueType.Reference + (descriptor.endsWith("Z") ? descriptor.length - 1 : 0);
  if (descriptor === "J" || descriptor === "D") return ValueType.Wide;
  return descriptor === "V" ? ValueType.None : ValueType.Narrow;
}

export function mergeTypes(left: ValueType, right: ValueType): ValueType {
  if (left === right) return left;
  if (left < ValueType.Null || right < ValueType.Null) return ValueType.None;
  return left === ValueType.Null ? right : right === ValueType.Null ? left : ValueType.Reference;
}

/** The type of the member of an int, long, float, double, reference family that is `offset` places into it. */
export function familyType(offset: number): ValueType {
  if (offset === 4) return ValueType.Reference;
  return offset < 4 && offset & 1 ? ValueType.Wide : ValueType.Narrow;
}

export const isLoad = (op: Op): boolean => op >= Op.Iload && op <= Op.Aload;
export const isStore = (op: Op): boolean => op >= Op.Istore && op <= Op.Astore;
export const isReturn = (op: Op): boolean => op >= Op.Ireturn && op <= Op.Return;
export const isShuffle = (op: Op): boolean => (op >= Op.Pop && op <= Op.Swap) || op === Op.Pick || op === Op.Slide;

export function fallsThrough(op: Op): boolean {
  return op !== Op.Goto && op !== Op.Ret && op !== Op.Switch && op !== Op.Athrow && !isReturn(op);
}

function constantType({ kind }: Constant): ValueType {
  if (kind === "int" || kind === "float") return ValueType.Narrow;
  return kind === "long" || kind === "double" ? ValueType.Wide : ValueType.Reference;
}

/** True at least wherever the dex code for the instruction can throw. */
export function canThrow({ op, constant }: Instruction): boolean {
  if (op === Op.Ldc) return constantType(constant!) === ValueType.Reference;
  if ((op >= Op.Iaload && op <= Op.Saload) || (op >= Op.Iastore && op <= Op.Sastore)) return true;
  if (op === Op.Idiv || op === Op.Ldiv || op === Op.Irem || op === Op.Lrem) return true;
  return op >= Op.Getstatic && op <= Op.Monitorexit;
}

/** How many values the instruction pops. Not for shuffles. */
export function operandCount({ op, member, site }: Instruction): number {
  if (op <= Op.Aload || op === Op.Iinc || op === Op.Goto || op === Op.Return) return 0;
  if (op <= Op.Saload) return 2;
  if (op <= Op.Astore) return 1;
  if (op <= Op.Sastore) return 3;
  if (op <= Op.Lxor) return op >= Op.Ineg && op <= Op.Dneg ? 1 : 2;
  if (op <= Op.Areturn) return (op >= Op.Lcmp && op <= Op.Dcmpg) || (op >= Op.IfIcmpeq && op <= Op.IfAcmpne) ? 2 : 1;
  if (op === Op.Getstatic || op === Op.New) return 0;
  if (op === Op.Putfield) return 2;
  if (op < Op.Invokevirtual || op > Op.Invokedynamic) return 1;
  const { parameters } = protoOf((member ?? site!).descriptor);
  return parameters.length + (op === Op.Invokestatic || op === Op.Invokedynamic ? 0 : 1);
}

const WIDE_CONVERSIONS: readonly Op[] = [Op.I2l, Op.I2d, Op.L2d, Op.F2l, Op.F2d, Op.D2l];

/** The type that the instruction pushes, given its deepest operand's. Not for shuffles and loads of locals. */
export function resultType(instruction: Instruction, first: ValueType | undefined): ValueType {
  const { op } = instruction;
  switch (op) {
    case Op.AconstNull:
      return ValueType.Null;
    case Op.Ldc:
      return constantType(instruction.constant!);
    case Op.Aaload:
      return first! > ValueType.BooleanArray ? first! - 1 : first === ValueType.Null ? first : ValueType.Reference;
    case Op.Getstatic:
    case Op.Getfield:
      return typeOfDescriptor(instruction.member!.descriptor);
    case Op.New:
    case Op.Newarray:
    case Op.Checkcast:
      return instruction.type![0] === "[" ? typeOfDescriptor(instruction.type!) : ValueType.Reference;
    case Op.Arraylength:
    case Op.Instanceof:
      return ValueType.Narrow;
  }
  if (op >= Op.Iaload && op <= Op.Saload) return familyType(op - Op.Iaload);
  if (op >= Op.Iadd && op <= Op.Lxor) return familyType((op - Op.Iadd) & 1);
  if (op >= Op.I2l && op <= Op.Dcmpg) return WIDE_CONVERSIONS.includes(op) ? ValueType.Wide : ValueType.Narrow;
  if (op < Op.Invokevirtual || op > Op.Invokedynamic) return ValueType.None;
  return typeOfDescriptor(protoOf((instruction.member ?? instruction.site!).descriptor).returnType);
}

export function underflow(): never {
  return malformed("it takes more from the operand stack than is there");
}

/** The index at which the `slots` stack slots under index `end` begin. */
function startOfSlots(stack: readonly { type: ValueType }[], end: number, slots: number): number {
  let index = end;
  let left = slots;
  while (left > 0) {
    if (--index < 0) underflow();
    left -= stack[index].type === ValueType.Wide ? 2 : 1;
  }
  return left === 0 ? index : malformed("it splits a long or a double on the operand stack");
}

/** Applies an instruction that only drops, copies or reorders values. */
export function shuffle(stack: { type: ValueType }[], { op, count }: Instruction): void {
  const depth = stack.length;
  if (op === Op.Pick || op === Op.Slide) {
    if (count >= depth) underflow();
    if (op === Op.Pick) stack.push(stack[depth - 1 - count]);
    else stack.splice(depth - 1 - count, count);
  } else if (op <= Op.Pop2) {
    stack.length = startOfSlots(stack, depth, op - Op.Pop + 1);
  } else if (op === Op.Swap) {
    stack.splice(startOfSlots(stack, startOfSlots(stack, depth, 1), 1), 0, stack.pop()!);
  } else {
    const copied = startOfSlots(stack, depth, op < Op.Dup2 ? 1 : 2);
    stack.splice(startOfSlots(stack, copied, (op - Op.Dup) % 3), 0, ...stack.slice(copied));
  }
}
