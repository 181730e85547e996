/** Wasm's numeric and memory instructions, under their names in the specification. */
import { type Code, signed, signedBig, unsigned } from "./code.ts";

export type Unary = (operand: Code) => Code;
export type Binary = (left: Code, right: Code) => Code;
/** `offset` is a constant, never negative, that is added to `address`. */
export type Load = (address: Code, offset?: number) => Code;
export type Store = (address: Code, value: Code, offset?: number) => Code;

function unary(opcode: Code): Unary {
  return (operand) => [operand, opcode];
}

function binary(opcode: Code): Binary {
  return (left, right) => [left, right, opcode];
}

function load(opcode: Code, alignShift: number): Load {
  return (address, offset = 0) => [address, opcode, alignShift, unsigned(offset)];
}

function store(opcode: Code, alignShift: number): Store {
  return (address, value, offset = 0) => [address, value, opcode, alignShift, unsigned(offset)];
}

const bytesOf = (view: Float32Array | Float64Array | Int32Array): Code => [...new Uint8Array(view.buffer)];

/** A float or, with `high`, a double, by its bits: through a number, a NaN would lose its payload. */
export function floatConstant(low: number, high?: number): Code {
  return high === undefined ? [0x43, bytesOf(Int32Array.of(low))] : [0x44, bytesOf(Int32Array.of(low, high))];
}

export const i32 = {
  const: (value: number): Code => [0x41, signed(value | 0)],
  load: load(0x28, 2),
  load8_s: load(0x2c, 0),
  load8_u: load(0x2d, 0),
  load16_s: load(0x2e, 1),
  load16_u: load(0x2f, 1),
  store: store(0x36, 2),
  store8: store(0x3a, 0),
  store16: store(0x3b, 1),
  eqz: unary(0x45),
  clz: unary(0x67),
  ctz: unary(0x68),
  popcnt: unary(0x69),
  wrap_i64: unary(0xa7),
  reinterpret_f32: unary(0xbc),
  extend8_s: unary(0xc0),
  extend16_s: unary(0xc1),
  trunc_sat_f32_s: unary([0xfc, 0]),
  trunc_sat_f64_s: unary([0xfc, 2]),
  eq: binary(0x46),
  ne: binary(0x47),
  lt_s: binary(0x48),
  lt_u: binary(0x49),
  gt_s: binary(0x4a),
  gt_u: binary(0x4b),
  le_s: binary(0x4c),
  le_u: binary(0x4d),
  ge_s: binary(0x4e),
  ge_u: binary(0x4f),
  add: binary(0x6a),
  sub: binary(0x6b),
  mul: binary(0x6c),
  div_s: binary(0x6d),
  div_u: binary(0x6e),
  rem_s: binary(0x6f),
  rem_u: binary(0x70),
  and: binary(0x71),
  or: binary(0x72),
  xor: binary(0x73),
  shl: binary(0x74),
  shr_s: binary(0x75),
  shr_u: binary(0x76),
  rotl: binary(0x77),
  rotr: binary(0x78),
};

export const i64 = {
  const: (value: bigint): Code => [0x42, signedBig(BigInt.asIntN(64, value))],
  load: load(0x29, 3),
  store: store(0x37, 3),
  eqz: unary(0x50),
  clz: unary(0x79),
  ctz: unary(0x7a),
  popcnt: unary(0x7b),
  extend_i32_s: unary(0xac),
  extend_i32_u: unary(0xad),
  reinterpret_f64: unary(0xbd),
  trunc_sat_f32_s: unary([0xfc, 4]),
  trunc_sat_f64_s: unary([0xfc, 6]),
  eq: binary(0x51),
  ne: binary(0x52),
  lt_s: binary(0x53),
  lt_u: binary(0x54),
  gt_s: binary(0x55),
  gt_u: binary(0x56),
  le_s: binary(0x57),
  le_u: binary(0x58),
  ge_s: binary(0x59),
  ge_u: binary(0x5a),
  add: binary(0x7c),
  sub: binary(0x7d),
  mul: binary(0x7e),
  div_s: binary(0x7f),
  div_u: binary(0x80),
  rem_s: binary(0x81),
  rem_u: binary(0x82),
  and: binary(0x83),
  or: binary(0x84),
  xor: binary(0x85),
  shl: binary(0x86),
  shr_s: binary(0x87),
  shr_u: binary(0x88),
  rotl: binary(0x89),
  rotr: binary(0x8a),
};

export const f32 = {
  const: (value: number): Code => [0x43, bytesOf(Float32Array.of(value))],
  load: load(0x2a, 2),
  store: store(0x38, 2),
  abs: unary(0x8b),
  neg: unary(0x8c),
  ceil: unary(0x8d),
  floor: unary(0x8e),
  trunc: unary(0x8f),
  nearest: unary(0x90),
  sqrt: unary(0x91),
  convert_i32_s: unary(0xb2),
  convert_i64_s: unary(0xb4),
  demote_f64: unary(0xb6),
  reinterpret_i32: unary(0xbe),
  eq: binary(0x5b),
  ne: binary(0x5c),
  lt: binary(0x5d),
  gt: binary(0x5e),
  le: binary(0x5f),
  ge: binary(0x60),
  add: binary(0x92),
  sub: binary(0x93),
  mul: binary(0x94),
  div: binary(0x95),
  min: binary(0x96),
  max: binary(0x97),
  copysign: binary(0x98),
};

export const f64 = {
  const: (value: number): Code => [0x44, bytesOf(Float64Array.of(value))],
  load: load(0x2b, 3),
  store: store(0x39, 3),
  abs: unary(0x99),
  neg: unary(0x9a),
  ceil: unary(0x9b),
  floor: unary(0x9c),
  trunc: unary(0x9d),
  nearest: unary(0x9e),
  sqrt: unary(0x9f),
  convert_i32_s: unary(0xb7),
  convert_i64_s: unary(0xb9),
  promote_f32: unary(0xbb),
  reinterpret_i64: unary(0xbf),
  eq: binary(0x61),
  ne: binary(0x62),
  lt: binary(0x63),
  gt: binary(0x64),
  le: binary(0x65),
  ge: binary(0x66),
  add: binary(0xa0),
  sub: binary(0xa1),
  mul: binary(0xa2),
  div: binary(0xa3),
  min: binary(0xa4),
  max: binary(0xa5),
  copysign: binary(0xa6),
};

export const v128 = {
  load: load([0xfd, 0x00], 0),
  store: store([0xfd, 0x0b], 0),
  and: binary([0xfd, 0x4e]),
  any_true: unary([0xfd, 0x53]),
};

export const i8x16 = {
  splat: unary([0xfd, 0x0f]),
  bitmask: unary([0xfd, 0x64]),
  eq: binary([0xfd, 0x23]),
  ne: binary([0xfd, 0x24]),
};

/** Sequentially consistent. Those that write return what was there, except `store`. */
export const atomic = {
  load: load([0xfe, 0x10], 2),
  store: store([0xfe, 0x17], 2),
  or8: store([0xfe, 0x35], 0),
  compareExchange: (address: Code, expected: Code, value: Code, offset?: number): Code =>
    store([0xfe, 0x48], 2)(address, [expected, value], offset),
};

export const memory = {
  copy: (to: Code, from: Code, bytes: Code): Code => [to, from, bytes, 0xfc, 10, 0, 0],
  fill: (to: Code, value: Code, bytes: Code): Code => [to, value, bytes, 0xfc, 11, 0],
};

export const plus = (value: Code, constant: number): Code =>
  constant === 0 ? value : i32.add(value, i32.const(constant));

/** The 32-bit word at a fixed address. */
export const wordAt = (address: number): Code => i32.load(i32.const(0), address);
export const setWordAt = (address: number, value: Code): Code => i32.store(i32.const(0), value, address);
