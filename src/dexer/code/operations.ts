// Translates the stack instructions that do not branch.

import { protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Constant, Instruction, MemberRef } from "../../formats/classfile/model.ts";
import { OPCODES, type OpcodeSpec } from "../../formats/dex/opcodes.ts";
import { fitsSigned } from "../../formats/dex-writer/assembly.ts";
import { isCommutative, variantOf } from "../../formats/dex-writer/encodings.ts";
import type { PoolReference } from "../../formats/dex-writer/model.ts";
import { encodeCallSite, handleItemOf } from "../call-sites.ts";
import { malformed } from "../code-error.ts";
import type { ClassContext } from "./class-context.ts";
import type { Frames } from "./frames.ts";
import { type OperandStack, Value } from "./operand-stack.ts";
import { Kind, kindOfType, newMove, Space, spaceOf, type VirtualRegister, virtualRegister } from "./registers.ts";
import { isLoad, isShuffle, isStore, operandCount, shuffle, ValueType } from "./stack-effects.ts";

/** Distances from `aget` and `aput`, for the element types in the order of `iaload` to `saload`. */
const ARRAY_VARIANTS = [0, 1, 0, 1, 2, 4, 5, 6];
const BOOLEAN_VARIANT = 3;

function fieldVariant(descriptor: string): number {
  if (descriptor.length > 1) return Kind.Reference;
  const small = "ZBCS".indexOf(descriptor);
  return small >= 0 ? BOOLEAN_VARIANT + small : descriptor === "J" || descriptor === "D" ? Kind.Wide : Kind.Narrow;
}

/** In the order of `getstatic` to `putfield`. */
const FIELD_ACCESSES = [OPCODES.sget, OPCODES.sput, OPCODES.iget, OPCODES.iput];
/** In the order of `iadd` to `dadd`. */
const ADDITIONS = [OPCODES["add-int"], OPCODES["add-long"], OPCODES["add-float"], OPCODES["add-double"]];
const NEGATIONS = [OPCODES["neg-int"], OPCODES["neg-long"], OPCODES["neg-float"], OPCODES["neg-double"]];

/** The opcode for `iadd` to `dcmpg`, `iinc` aside. Both instruction sets list these in regular, if different, orders. */
function arithmeticSpec(op: Op): OpcodeSpec {
  if (op <= Op.Drem) return variantOf(ADDITIONS[(op - Op.Iadd) & 3], (op - Op.Iadd) >> 2);
  if (op <= Op.Dneg) return NEGATIONS[op - Op.Ineg];
  if (op <= Op.Lushr) return variantOf(OPCODES[op & 1 ? "shl-long" : "shl-int"], (op - Op.Ishl) >> 1);
  if (op <= Op.Lxor) return variantOf(OPCODES[op & 1 ? "and-long" : "and-int"], (op - Op.Iand) >> 1);
  if (op <= Op.I2s) return variantOf(OPCODES["int-to-long"], op - Op.I2l);
  return op === Op.Lcmp ? OPCODES["cmp-long"] : variantOf(OPCODES["cmpl-float"], op - Op.Fcmpl);
}

/** The form of an int operation that takes `literal` in place of a register. Subtraction's is literal minus register. */
function literalSpec(spec: OpcodeSpec, literal: number): OpcodeSpec | undefined {
  const step = spec.code - OPCODES["add-int"].code;
  if (fitsSigned(literal, 8)) return variantOf(OPCODES["add-int/lit8"], step);
  const hasLongForm = spec.code <= OPCODES["xor-int"].code && fitsSigned(literal, 16);
  return hasLongForm ? variantOf(OPCODES["add-int/lit16"], step) : undefined;
}

/** The bits of a numeric constant. */
export function literalOf(constant: Constant | undefined): number | bigint | undefined {
  if (constant?.kind === "int" || constant?.kind === "long") return constant.value;
  return constant?.kind === "float" || constant?.kind === "double" ? constant.bits : undefined;
}

export class Operations {
  /** The instruction being translated, and the type that it pushes. */
  private index = 0;
  private result = ValueType.None;

  constructor(
    private readonly stack: OperandStack,
    private readonly frames: Frames,
    private readonly context: ClassContext,
    /** Locals that a cast may narrow in place. In any other, the verifier would forget a type that it needs. */
    private readonly untypedLocals: readonly VirtualRegister[],
  ) {}

  translate(instruction: Instruction, index: number): void {
    const { stack } = this;
    const { op } = instruction;
    this.index = index;
    this.result = this.frames.results[index];
    if (op === Op.Nop) return;
    if (op === Op.AconstNull) stack.pushConstant(ValueType.Null, 0);
    else if (op === Op.Ldc) this.constant(instruction.constant!);
    else if (isLoad(op)) this.load(instruction.local);
    else if (isStore(op)) this.store(instruction.local);
    else if (isShuffle(op)) shuffle(stack.values, instruction);
    else if (op <= Op.Saload) this.compute(this.arrayAccess(OPCODES.aget, op - Op.Iaload, 1), 2);
    else if (op <= Op.Sastore) this.consume(this.arrayAccess(OPCODES.aput, op - Op.Iastore, 2), 3);
    else if (op === Op.Iinc) this.increment(instruction);
    else if (op <= Op.Dcmpg) this.arithmetic(arithmeticSpec(op));
    else if (op <= Op.Putfield) this.fieldAccess(op, instruction.member!);
    else if (op <= Op.Invokedynamic) this.invoke(instruction);
    else this.objectOperation(instruction);
  }

  /** Emits an instruction that replaces its operands by its result. */
  private compute(spec: OpcodeSpec, operands: number, reference?: PoolReference, literal = 0): void {
    const [b, c] = this.stack.popRegisters(operands);
    const instruction = this.stack.emit(spec, this.stack.pushResult(this.result, this.index), b, c);
    instruction.reference = reference;
    instruction.literal = literal;
  }

  /** Emits an instruction without a result. The top operand comes first, as stores have it. */
  private consume(spec: OpcodeSpec, operands: number, reference?: PoolReference): void {
    const registers = this.stack.popRegisters(operands);
    this.stack.emit(spec, registers.pop(), registers[0], registers[1]).reference = reference;
  }

  private constant(constant: Constant): void {
    if (constant.kind === "string") {
      this.compute(OPCODES["const-string"], 0, { pool: "string", value: constant.value });
    } else if (constant.kind === "class") {
      this.compute(OPCODES["const-class"], 0, this.context.typeReference(constant.value));
    } else if (constant.kind === "method-type") {
      this.compute(OPCODES["const-method-type"], 0, { pool: "proto", value: protoOf(constant.value) });
    } else if (constant.kind === "method-handle") {
      this.compute(OPCODES["const-method-handle"], 0, { pool: "method-handle", value: handleItemOf(constant.value) });
    } else {
      this.stack.pushConstant(this.result, literalOf(constant)!);
    }
  }

  private load(slot: number): void {
    const kind = kindOfType(this.result);
    const local = virtualRegister(Space.Local, slot, kind);
    if (this.frames.canStayIn(this.index, slot, this.result)) this.stack.values.push(new Value(this.result, local));
    else this.stack.append(newMove(kind, this.stack.pushResult(this.result, this.index), local));
  }

  private store(slot: number): void {
    const value = this.stack.values.pop()!;
    this.stack.assign(value, virtualRegister(Space.Local, slot, kindOfType(value.type)));
  }

  private increment({ local, count }: Instruction): void {
    const register = virtualRegister(Space.Local, local, Kind.Narrow);
    this.stack.emit(literalSpec(OPCODES["add-int"], count)!, register, register).literal = count;
  }

  private arrayAccess(family: OpcodeSpec, offset: number, arrayDepth: number): OpcodeSpec {
    const isBoolean = offset === Op.Baload - Op.Iaload && this.stack.peek(arrayDepth).type === ValueType.BooleanArray;
    return variantOf(family, isBoolean ? BOOLEAN_VARIANT : ARRAY_VARIANTS[offset]);
  }

  private arithmetic(spec: OpcodeSpec): void {
    const { values } = this.stack;
    const right = this.stack.peek().literal;
    if ((spec === OPCODES["xor-int"] && right === -1) || (spec === OPCODES["xor-long"] && right === -1n)) {
      values.pop();
      this.compute(OPCODES[right === -1 ? "not-int" : "not-long"], 1);
    } else if (spec.reads.length === 1 || spec.reads[0] !== "int" || !this.tryLiteralForm(spec)) {
      this.compute(spec, spec.reads.length);
    }
  }

  private tryLiteralForm(spec: OpcodeSpec): boolean {
    const subtracts = spec === OPCODES["sub-int"];
    const depth = typeof this.stack.peek().literal === "number" ? 0 : 1;
    const constant = this.stack.peek(depth).literal;
    if (typeof constant !== "number" || (depth === 1 && !subtracts && !isCommutative(spec.operation))) return false;
    const negates = subtracts && depth === 0;
    const literal = negates ? -constant | 0 : constant;
    const form = literalSpec(negates ? OPCODES["add-int"] : spec, literal);
    if (form === undefined) return false;
    this.stack.values.splice(-1 - depth, 1);
    this.compute(form, 1, undefined, literal);
    return true;
  }

  private fieldAccess(op: Op, field: MemberRef): void {
    const spec = variantOf(FIELD_ACCESSES[op - Op.Getstatic], fieldVariant(field.descriptor));
    if (spec.writes === undefined) this.consume(spec, spec.reads.length, this.context.fieldReference(field));
    else this.compute(spec, spec.reads.length, this.context.fieldReference(field));
  }

  private invoke(instruction: Instruction): void {
    const { stack } = this;
    const { op, member, site } = instruction;
    const args = stack.popArguments(operandCount(instruction));
    const call = stack.emit(OPCODES["invoke-custom"]);
    call.args = args;
    if (op === Op.Invokedynamic) call.reference = { pool: "call-site", value: encodeCallSite(site!) };
    else this.context.linkCall(call, op, member!);
    if (this.result === ValueType.None) return;
    stack.emit(variantOf(OPCODES["move-result"], kindOfType(this.result)), stack.pushResult(this.result, this.index));
  }

  private objectOperation({ op, type }: Instruction): void {
    const reference = type === undefined ? undefined : this.context.typeReference(type);
    if (op === Op.New) this.compute(OPCODES["new-instance"], 0, reference);
    else if (op === Op.Newarray) this.compute(OPCODES["new-array"], 1, reference);
    else if (op === Op.Arraylength) this.compute(OPCODES["array-length"], 1);
    else if (op === Op.Instanceof) this.compute(OPCODES["instance-of"], 1, reference);
    else if (op === Op.Checkcast) this.cast(reference!);
    else if (op === Op.Monitorenter) this.consume(OPCODES["monitor-enter"], 1);
    else if (op === Op.Monitorexit) this.consume(OPCODES["monitor-exit"], 1);
    else malformed(`it has the unknown opcode ${op}`);
  }

  private cast(reference: PoolReference): void {
    const { stack } = this;
    const source = stack.values.pop()!;
    const { register } = source;
    if (source.type < ValueType.Null) malformed("it casts a primitive value");
    const isOwnTemporary = spaceOf(register) === Space.Temporary && !stack.values.includes(source);
    if (isOwnTemporary || this.untypedLocals.includes(register)) {
      stack.values.push(Object.assign(new Value(this.result), source, { type: this.result, origin: this.index }));
    } else {
      const copy = stack.pushResult(this.result, this.index);
      stack.copy(source, copy);
    }
    stack.emit(OPCODES["check-cast"], stack.peek().register).reference = reference;
  }
}
