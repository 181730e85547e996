// Arithmetic, comparisons, intrinsics and the values that code starts with.
import { OPCODES } from "../../formats/dex/opcodes.ts";
import { ARITHMETIC, type ArithmeticOperation } from "../../runtime/emit/arithmetic.ts";
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import type { Intrinsic } from "../../runtime/emit/intrinsics.ts";
import { registerStorage, STORAGE } from "../../runtime/emit/storage.ts";
import { select, ValueType } from "../../wasm/code.ts";
import { type Binary, f32, f64, i32, i64, plus } from "../../wasm/instructions.ts";
import { Effect, memoized, type Operator, operator } from "./operator.ts";

export const arithmetic = memoized((operation: ArithmeticOperation) => {
  const { reads, writes } = OPCODES[operation];
  const operands = reads.map((type) => STORAGE[type].type);
  const result = STORAGE[writes!].type;
  return operator(operation, Effect.Pure, operands, ({ helpers }, a, b) => ARITHMETIC[operation](a, b, helpers), {
    result,
  });
});

/** Whether its result is 0 or 1. */
export const isComparison = ({ name }: Operator): boolean => /^(equal|less|below|is-subtype)/.test(name);

/** Takes a condition, the value if that is non-zero, and the value if it is zero. */
export const selection = memoized((type: ValueType) =>
  operator(`select-value-${type}`, Effect.Pure, [ValueType.I32, type, type], (_, test, a, b) => select(test, a, b), {
    result: type,
  }),
);

function comparison(name: string, type: ValueType, test: Binary): Operator {
  return operator(name, Effect.Pure, [type, type], (_, a, b) => test(a, b), { result: ValueType.I32 });
}

/** The other relations are these with the operands or the outcomes swapped, so that equal tests look equal. */
export const EQUAL = comparison("equal", ValueType.I32, i32.eq);
export const LESS = comparison("less", ValueType.I32, i32.lt_s);
export const BELOW = comparison("below", ValueType.I32, i32.lt_u);

export interface Relations {
  readonly equal: Operator;
  readonly less: Operator;
  /** Only floats need it: for them it is not the negation of a `less`. */
  readonly lessOrEqual?: Operator;
}

export const INT_RELATIONS: Relations = { equal: EQUAL, less: LESS };
export const LONG_RELATIONS: Relations = {
  equal: comparison("equal-long", ValueType.I64, i64.eq),
  less: comparison("less-long", ValueType.I64, i64.lt_s),
};

function floatRelations(name: string, type: ValueType, { eq, lt, le }: Record<"eq" | "lt" | "le", Binary>): Relations {
  return {
    equal: comparison(`equal-${name}`, type, eq),
    less: comparison(`less-${name}`, type, lt),
    lessOrEqual: comparison(`less-or-equal-${name}`, type, le),
  };
}

export const FLOAT_RELATIONS = floatRelations("float", ValueType.F32, f32);
export const DOUBLE_RELATIONS = floatRelations("double", ValueType.F64, f64);

const INTRINSIC_EFFECTS = { none: Effect.Pure, reads: Effect.Read, writes: Effect.Write, allocates: Effect.Allocate };
let intrinsicCount = 0;

export const intrinsic = memoized(({ kinds, effect, emit }: Intrinsic) => {
  const [result, ...operands] = [...kinds].map(valueTypeOfKind);
  return operator(`intrinsic-${intrinsicCount++}`, INTRINSIC_EFFECTS[effect], operands, emit, { result });
});

export const parameter = memoized((position: number) =>
  operator(`parameter-${position}`, Effect.Pure, [], (lowering) => lowering.parameter(position)),
);

/** A register of the interpreted frame that the code takes over, `distance` bytes below the caller's frame. */
export const interpretedRegister = memoized((distance: number) =>
  operator(
    "interpreted-register",
    Effect.Read,
    [],
    ({ node, callerFrame }) => registerStorage(node.type!).load(plus(callerFrame, -distance)),
    { isUntyped: true },
  ),
);
