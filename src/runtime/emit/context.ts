// Each operation's Wasm is written once, here in emit/, for the interpreter and the compiler alike.
// Operands must be free of effects and cheap, since an emitter may evaluate them several times.
import type { Barrier } from "../../heap/collectors/collector.ts";
import { type Code, type Local, ValueType } from "../../wasm/code.ts";
import type { Fault } from "../faults.ts";
import type { Helpers } from "./helpers.ts";

/** What differs between the tiers. */
export interface EmitContext {
  readonly helpers: Helpers;
  readonly barrier: Barrier;
  /** A local that is free until the operation ends. */
  temp(type: ValueType): Local;
  /** Makes the instruction throw. Control does not come back. */
  fault(fault: Fault, first?: Code, second?: Code): Code;
  /** Wraps a statement that may collect garbage. Operands that are references are stale afterwards. */
  safepoint(statement: (frame: Code) => Code): Code;
}

/** The Wasm type of a shorty letter, or undefined for void. */
export function valueTypeOfKind(kind: string): ValueType | undefined {
  if (kind === "J") return ValueType.I64;
  if (kind === "F") return ValueType.F32;
  if (kind === "D") return ValueType.F64;
  return kind === "V" ? undefined : ValueType.I32;
}
