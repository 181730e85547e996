import type { Operation } from "../../formats/dex/opcodes.ts";
import { type Code, choose, ValueType } from "../../wasm/code.ts";
import { type Binary, f32, f64, i32, i64 } from "../../wasm/instructions.ts";
import type { Helpers } from "./helpers.ts";

export type Arithmetic = (left: Code, right: Code, helpers: Helpers) => Code;

function longShift(shift: Binary): Arithmetic {
  return (value, distance) => shift(value, i64.extend_i32_u(distance));
}

type Comparisons = Record<"lt" | "gt" | "le" | "ge", Binary>;

/** The two differ only for NaN, which is less in the first and greater in the second. */
function compareLow({ gt, ge }: Comparisons): Arithmetic {
  return (a, b) => i32.sub(gt(a, b), i32.eqz(ge(a, b)));
}

function compareHigh({ le, lt }: Comparisons): Arithmetic {
  return (a, b) => i32.sub(i32.eqz(le(a, b)), lt(a, b));
}

/** Operations that are functions of their operands. An integer divisor must already be known not to be zero. */
export const ARITHMETIC = {
  "cmpl-float": compareLow(f32),
  "cmpg-float": compareHigh(f32),
  "cmpl-double": compareLow(f64),
  "cmpg-double": compareHigh(f64),
  "cmp-long": (a, b) => i32.sub(i64.gt_s(a, b), i64.lt_s(a, b)),

  "neg-int": (a) => i32.sub(i32.const(0), a),
  "not-int": (a) => i32.xor(a, i32.const(-1)),
  "neg-long": (a) => i64.sub(i64.const(0n), a),
  "not-long": (a) => i64.xor(a, i64.const(-1n)),
  "neg-float": f32.neg,
  "neg-double": f64.neg,

  "int-to-long": i64.extend_i32_s,
  "int-to-float": f32.convert_i32_s,
  "int-to-double": f64.convert_i32_s,
  "long-to-int": i32.wrap_i64,
  "long-to-float": f32.convert_i64_s,
  "long-to-double": f64.convert_i64_s,
  "float-to-int": i32.trunc_sat_f32_s,
  "float-to-long": i64.trunc_sat_f32_s,
  "float-to-double": f64.promote_f32,
  "double-to-int": i32.trunc_sat_f64_s,
  "double-to-long": i64.trunc_sat_f64_s,
  "double-to-float": f32.demote_f64,
  "int-to-byte": i32.extend8_s,
  "int-to-char": (a) => i32.and(a, i32.const(0xffff)),
  "int-to-short": i32.extend16_s,

  "add-int": i32.add,
  "sub-int": i32.sub,
  "rsub-int": (a, b) => i32.sub(b, a),
  "mul-int": i32.mul,
  // Wasm traps on MIN_VALUE / -1, where Dalvik wraps.
  "div-int": (a, b) =>
    choose(ValueType.I32, i32.eq(b, i32.const(-1)), i32.sub(i32.const(0), a), i32.div_s(a, b), "unlikely"),
  "rem-int": i32.rem_s,
  "and-int": i32.and,
  "or-int": i32.or,
  "xor-int": i32.xor,
  "shl-int": i32.shl,
  "shr-int": i32.shr_s,
  "ushr-int": i32.shr_u,

  "add-long": i64.add,
  "sub-long": i64.sub,
  "mul-long": i64.mul,
  "div-long": (a, b) =>
    choose(ValueType.I64, i64.eq(b, i64.const(-1n)), i64.sub(i64.const(0n), a), i64.div_s(a, b), "unlikely"),
  "rem-long": i64.rem_s,
  "and-long": i64.and,
  "or-long": i64.or,
  "xor-long": i64.xor,
  "shl-long": longShift(i64.shl),
  "shr-long": longShift(i64.shr_s),
  "ushr-long": longShift(i64.shr_u),

  "add-float": f32.add,
  "sub-float": f32.sub,
  "mul-float": f32.mul,
  "div-float": f32.div,
  // A remainder is exact, so computing it in doubles changes nothing.
  "rem-float": (a, b, { remainder }) => f32.demote_f64(remainder.call(f64.promote_f32(a), f64.promote_f32(b))),

  "add-double": f64.add,
  "sub-double": f64.sub,
  "mul-double": f64.mul,
  "div-double": f64.div,
  "rem-double": (a, b, { remainder }) => remainder.call(a, b),
} satisfies Partial<Record<Operation, Arithmetic>>;

export type ArithmeticOperation = keyof typeof ARITHMETIC;

export const isArithmetic = (operation: string): operation is ArithmeticOperation => operation in ARITHMETIC;

export const CONDITIONS = {
  eq: i32.eq,
  ne: i32.ne,
  lt: i32.lt_s,
  ge: i32.ge_s,
  gt: i32.gt_s,
  le: i32.le_s,
} satisfies Record<string, Binary>;

export type Condition = keyof typeof CONDITIONS;

/** "if-ge" and "if-gez" both give "ge". */
export const conditionOf = (branch: Operation): Condition => branch.slice(3, 5) as Condition;
