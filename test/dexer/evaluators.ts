// Two small machines for the code that `RandomMethod` makes, one for each instruction set. Every value is a bigint,
// and what a run does is the list of calls that it makes.
import { protoOf } from "../../src/formats/classfile/descriptors.ts";
import { Op } from "../../src/formats/classfile/jvm-opcodes.ts";
import type { Code } from "../../src/formats/classfile/model.ts";
import type { DexFile } from "../../src/formats/dex/dex-file.ts";
import { decodeCode } from "../../src/formats/dex/instructions.ts";
import { isWide } from "../../src/formats/dex/opcodes.ts";
import type { MethodDef } from "../../src/formats/dex/records.ts";
import { applyShuffle, SHUFFLES } from "./random-code.ts";

const THROWN = Symbol("thrown");
const EXCEPTION = 77n;
const CONDITIONS = ["eq", "ne", "lt", "ge", "gt", "le"];

function holds(condition: string, left: bigint, right: bigint): boolean {
  const outcomes = [left === right, left !== right, left < right, left >= right, left > right, left <= right];
  return outcomes[CONDITIONS.indexOf(condition)];
}

function fail(): never {
  throw THROWN;
}

const ARITHMETIC: Record<string, (left: bigint, right: bigint) => bigint> = {
  add: (left, right) => left + right,
  sub: (left, right) => left - right,
  rsub: (left, right) => right - left,
  mul: (left, right) => left * right,
  div: (left, right) => left / (right || fail()),
  rem: (left, right) => left % (right || fail()),
  shl: (left, right) => left << (right & 31n),
  shr: (left, right) => left >> (right & 31n),
  and: (left, right) => left & right,
  or: (left, right) => left | right,
  xor: (left, right) => left ^ right,
  not: (left) => ~left,
};

// biome-ignore format: a table
const STACK_ARITHMETIC = new Map<Op, string>([
  [Op.Iadd, "add-int"], [Op.Isub, "sub-int"], [Op.Imul, "mul-int"], [Op.Idiv, "div-int"], [Op.Irem, "rem-int"],
  [Op.Ishl, "shl-int"], [Op.Ishr, "shr-int"], [Op.Iand, "and-int"], [Op.Ior, "or-int"], [Op.Ixor, "xor-int"],
  [Op.Ladd, "add-long"], [Op.Lsub, "sub-long"], [Op.Lmul, "mul-long"], [Op.Lxor, "xor-long"],
]);

function compute(operation: string, left: bigint, right: bigint): bigint {
  const [name, type] = operation.split("-");
  return BigInt.asIntN(type === "long" ? 64 : 32, ARITHMETIC[name](left, right));
}

/** What the code calls. An exception that no handler takes is noted, and ends the run. */
class World {
  readonly trace: string[] = [];

  call(args: readonly bigint[]): bigint {
    this.trace.push(args.join());
    return BigInt.asIntN(
      32,
      args.reduce((hash, arg) => hash * 31n + arg, BigInt(this.trace.length)),
    );
  }

  /** Casts and field reads fail only where they are caught, so that runs get far. */
  check(object: bigint, isCaught: boolean): bigint {
    return isCaught && object % 3n === 1n ? fail() : object;
  }

  run(step: () => boolean, enterHandler: () => boolean): string[] {
    for (;;) {
      try {
        if (!step()) return this.trace;
      } catch (error) {
        if (error !== THROWN) throw error;
        if (!enterHandler()) return [...this.trace, "uncaught"];
      }
    }
  }
}

export function runStackCode({ instructions, handlers }: Code, argumentSlots: readonly bigint[]): string[] {
  const world = new World();
  const locals = [...argumentSlots];
  const positions = new Map(instructions.map((instruction, index) => [instruction, index]));
  let stack: bigint[] = [];
  let next = 0;
  const push = (value: bigint, wide = false): number => (wide ? stack.push(value, 0n) : stack.push(value));
  const pop = (wide = false): bigint => stack.splice(wide ? -2 : -1)[0];
  const handler = () => handlers.find(({ start, end }) => positions.get(start)! < next && next <= positions.get(end)!);

  const step = (): boolean => {
    const { op, local, count, constant, member, target, cases } = instructions[next++];
    const operation = STACK_ARITHMETIC.get(op);
    if (operation !== undefined) {
      const wide = operation.endsWith("long");
      const right = pop(wide);
      push(compute(operation, pop(wide), right), wide);
    } else if (SHUFFLES.has(op)) applyShuffle(stack, op);
    else if (op === Op.AconstNull) push(0n);
    else if (constant?.kind === "int" || constant?.kind === "long")
      push(BigInt(constant.value), constant.kind === "long");
    else if (op >= Op.Iload && op <= Op.Aload) push(locals[local], op === Op.Lload);
    else if (op >= Op.Istore && op <= Op.Astore) locals[local] = pop(op === Op.Lstore);
    else if (op === Op.Iinc) locals[local] = compute("add-int", locals[local], BigInt(count));
    else if (op === Op.I2l) push(pop(), true);
    else if (op === Op.L2i) push(BigInt.asIntN(32, pop(true)));
    else if (op === Op.Checkcast) push(world.check(pop(), handler() !== undefined));
    else if (op === Op.Getfield) push(world.call([pop()]), member!.descriptor === "J");
    else if (op === Op.Invokestatic) {
      const { parameters, returnType } = protoOf(member!.descriptor);
      const result = world.call(
        parameters
          .toReversed()
          .map((type) => pop(type === "J"))
          .reverse(),
      );
      if (returnType !== "V") push(result, returnType === "J");
    } else if (op === Op.Ret) next = Number(locals[local]);
    else if (op === Op.Switch) {
      const value = Number(pop());
      next = positions.get(cases!.find(({ key }) => key === value)?.target ?? target!)!;
    } else if (op === Op.Goto || op === Op.Jsr) {
      if (op === Op.Jsr) push(BigInt(next));
      next = positions.get(target!)!;
    } else if (target !== undefined) {
      const right = op < Op.IfIcmpeq ? 0n : pop();
      if (holds(CONDITIONS[(op - Op.Ifeq) % 6], pop(), right)) next = positions.get(target)!;
    }
    return op !== Op.Return;
  };
  return world.run(step, () => {
    const found = handler();
    stack = [EXCEPTION];
    if (found !== undefined) next = positions.get(found.handler)!;
    return found !== undefined;
  });
}

export function runRegisterCode(dex: DexFile, method: MethodDef, argumentSlots: readonly bigint[]): string[] {
  const world = new World();
  const code = dex.code(method.codeOffset);
  const instructions = decodeCode(code);
  const registers = [...new Array<bigint>(code.registers - code.ins), ...argumentSlots];
  let result = 0n;
  let next = 0;

  const step = (): boolean => {
    const { operation, spec, a, b, c, literal, literalHigh, index, args, target, cases, handlers } =
      instructions[next++];
    const write = (value: bigint): void => {
      if (isWide(spec.writes)) registers[a + 1] = 0n;
      registers[a] = value;
    };
    if (operation === "const") write(BigInt(literal));
    else if (operation === "const-wide") write((BigInt(literalHigh) << 32n) | BigInt(literal >>> 0));
    else if (operation.startsWith("move-result")) write(result);
    else if (operation === "move-exception") write(EXCEPTION);
    else if (operation.startsWith("move") || operation === "int-to-long") write(registers[b]);
    else if (operation === "long-to-int") write(BigInt.asIntN(32, registers[b]));
    else if (operation === "check-cast") world.check(registers[a], handlers.length > 0);
    else if (operation.startsWith("iget")) write(world.call([registers[b]]));
    else if (operation === "invoke-static") {
      const words = [...args];
      result = world.call(
        dex.method(index).proto.parameters.map((type) => registers[words.splice(0, type === "J" ? 2 : 1)[0]]),
      );
    } else if (operation === "switch") next = cases!.targets[cases!.keys.indexOf(Number(registers[a]))] ?? next;
    else if (operation === "goto") next = target;
    else if (spec.flow === "branch")
      next = holds(operation.slice(3, 5), registers[a], registers[b] ?? 0n) ? target : next;
    else if (spec.flow === "next") write(compute(operation, registers[b], registers[c] ?? BigInt(literal)));
    return spec.flow !== "return";
  };
  return world.run(step, () => {
    const [found] = instructions[next - 1].handlers;
    if (found !== undefined) next = found.target;
    return found !== undefined;
  });
}
