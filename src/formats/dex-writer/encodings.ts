import { OPCODES, OPCODES_BY_CODE, type OpcodeSpec, type Operation } from "../dex/opcodes.ts";
import { type AssemblyInstruction, fitsArgumentList, fitsSigned } from "./assembly.ts";

const TWO_ADDRESS_STEP = OPCODES["add-int/2addr"].code - OPCODES["add-int"].code;
const INVOKE_RANGE_STEP = OPCODES["invoke-virtual/range"].code - OPCODES["invoke-virtual"].code;

/** Floating-point operations are left out: which NaN they return depends on the order. */
const COMMUTATIVE = /^(add|mul|and|or|xor)-(int|long)$/;

export function isCommutative(operation: Operation): boolean {
  return COMMUTATIVE.test(operation);
}

/** The opcode `step` places after `spec` in the table, where the variants of an operation lie at fixed distances. */
export function variantOf(spec: OpcodeSpec, step: number): OpcodeSpec {
  return OPCODES_BY_CODE[spec.code + step]!;
}

/** Turns the instruction into its shortest form. Branches depend on the layout, and are left alone. */
export function selectEncoding(instruction: AssemblyInstruction): void {
  const { spec, a, b, c, args } = instruction;
  if (args !== undefined) {
    const isPlainInvoke = spec.format === "35c" && spec.pool === "method";
    if (!fitsArgumentList(args)) instruction.spec = variantOf(spec, isPlainInvoke ? INVOKE_RANGE_STEP : 1);
  } else if (spec === OPCODES.move || spec === OPCODES["move-wide"] || spec === OPCODES["move-object"]) {
    if ((a | b) >= 16) instruction.spec = variantOf(spec, a < 256 ? 1 : 2);
  } else if (spec === OPCODES.const) {
    selectNarrowConstant(instruction, instruction.literal as number);
  } else if (spec === OPCODES["const-wide"]) {
    selectWideConstant(instruction, instruction.literal as bigint);
  } else if (spec.format === "23x" && spec.code >= OPCODES["add-int"].code && (a | b | c) < 16) {
    if (a === b || (a === c && isCommutative(spec.operation))) {
      instruction.spec = variantOf(spec, TWO_ADDRESS_STEP);
      instruction.b = a === b ? c : b;
    }
  }
}

function selectNarrowConstant(instruction: AssemblyInstruction, value: number): void {
  if (instruction.a < 16 && fitsSigned(value, 4)) {
    instruction.spec = OPCODES["const/4"];
  } else if (fitsSigned(value, 16)) {
    instruction.spec = OPCODES["const/16"];
  } else if ((value & 0xffff) === 0) {
    instruction.spec = OPCODES["const/high16"];
    instruction.literal = value >> 16;
  }
}

function selectWideConstant(instruction: AssemblyInstruction, value: bigint): void {
  if (BigInt.asIntN(32, value) === value) {
    instruction.literal = Number(value);
    instruction.spec = OPCODES[fitsSigned(instruction.literal, 16) ? "const-wide/16" : "const-wide/32"];
  } else if (BigInt.asUintN(48, value) === 0n) {
    instruction.literal = Number(value >> 48n);
    instruction.spec = OPCODES["const-wide/high16"];
  }
}

export function putWord(units: Uint16Array, at: number, word: number): void {
  units[at] = word;
  units[at + 1] = word >> 16;
}

/** Writes everything but pool indices. `offset` is the distance to the branch target or the payload. */
export function encode(units: Uint16Array, at: number, instruction: AssemblyInstruction, offset: number): void {
  const { spec, a, b, c } = instruction;
  const literal = instruction.literal as number;
  let high = a;
  switch (spec.format) {
    case "10x":
      high = 0;
      break;
    case "10t":
      high = offset;
      break;
    case "11n":
      high = a | (literal << 4);
      break;
    case "12x":
    case "22c":
      high = a | (b << 4);
      break;
    case "20t":
      high = 0;
      units[at + 1] = offset;
      break;
    case "21t":
      units[at + 1] = offset;
      break;
    case "21s":
    case "21h":
      units[at + 1] = literal;
      break;
    case "22x":
      units[at + 1] = b;
      break;
    case "23x":
      units[at + 1] = b | (c << 8);
      break;
    case "22b":
      units[at + 1] = b | (literal << 8);
      break;
    case "22t":
    case "22s":
      high = a | (b << 4);
      units[at + 1] = spec.format === "22t" ? offset : literal;
      break;
    case "30t":
      high = 0;
      putWord(units, at + 1, offset);
      break;
    case "32x":
      high = 0;
      putWord(units, at + 1, a | (b << 16));
      break;
    case "31i":
    case "31t":
      putWord(units, at + 1, spec.format === "31t" ? offset : literal);
      break;
    case "35c":
    case "45cc": {
      const args = instruction.args!;
      high = (args.length << 4) | (args[4] ?? 0);
      for (let index = 0; index < args.length && index < 4; index++) units[at + 2] |= args[index] << (4 * index);
      break;
    }
    case "3rc":
    case "4rcc":
      high = instruction.args!.length;
      units[at + 2] = instruction.args![0];
      break;
    case "51l":
      new DataView(units.buffer).setBigInt64(2 * at + 2, instruction.literal as bigint, true);
      break;
  }
  units[at] = spec.code | (high << 8);
}
