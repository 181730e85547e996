import type { OperandType } from "../../formats/dex/opcodes.ts";
import { ValueType } from "../../wasm/code.ts";
import { f32, f64, i32, i64, type Load, type Store } from "../../wasm/instructions.ts";

/** How a value of one type lies in a field or an array. */
export interface Storage {
  readonly type: ValueType;
  readonly shift: number;
  readonly load: Load;
  readonly store: Store;
}

const WORD: Storage = { type: ValueType.I32, shift: 2, load: i32.load, store: i32.store };
const LONG: Storage = { type: ValueType.I64, shift: 3, load: i64.load, store: i64.store };

/** Storing an "object" this way skips the barrier. */
export const STORAGE: Readonly<Record<OperandType, Storage>> = {
  narrow: WORD,
  int: WORD,
  object: WORD,
  "int-or-object": WORD,
  wide: LONG,
  long: LONG,
  float: { type: ValueType.F32, shift: 2, load: f32.load, store: f32.store },
  double: { type: ValueType.F64, shift: 3, load: f64.load, store: f64.store },
  boolean: { type: ValueType.I32, shift: 0, load: i32.load8_u, store: i32.store8 },
  byte: { type: ValueType.I32, shift: 0, load: i32.load8_s, store: i32.store8 },
  char: { type: ValueType.I32, shift: 1, load: i32.load16_u, store: i32.store16 },
  short: { type: ValueType.I32, shift: 1, load: i32.load16_s, store: i32.store16 },
};

/** How a value lies in a register, an argument or `Global.Result`. */
export function registerStorage(type: ValueType): Storage {
  if (type === ValueType.F32) return STORAGE.float;
  if (type === ValueType.F64) return STORAGE.double;
  return type === ValueType.I64 ? LONG : WORD;
}

const STORED_TYPES: Readonly<Record<string, OperandType | undefined>> = {
  Z: "boolean",
  B: "byte",
  C: "char",
  S: "short",
  I: "int",
  J: "long",
  F: "float",
  D: "double",
};

export const storedTypeOf = (descriptor: string): OperandType => STORED_TYPES[descriptor] ?? "object";
