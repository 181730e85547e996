// Each function here is an expression whose value is the new object.
import { emitAllocate } from "../../heap/fast-paths.ts";
import { LARGE_OBJECT_BYTES } from "../../heap/layout.ts";
import { arrayBytes, ShapeField } from "../../heap/shape.ts";
import { type Code, type Local, rarely, select, ValueType } from "../../wasm/code.ts";
import { i32, plus, wordAt } from "../../wasm/instructions.ts";
import { Fault } from "../faults.ts";
import { ClassRecord, Global, LockWord, NEVER_INLINE_BYTES, ObjectLayout } from "../layout.ts";
import type { EmitContext } from "./context.ts";

interface Request {
  readonly bytes: Code | { readonly constant: number };
  readonly header: (object: Local) => Code;
  readonly slow: (frame: Code) => Code;
  /** A statement that runs before the slow path. */
  readonly check?: Code;
}

function allocate(context: EmitContext, { bytes, header, slow, check = [] }: Request): Code {
  const [result, scratch] = [context.temp(ValueType.I32), context.temp(ValueType.I32)];
  const size = typeof bytes === "object" && "constant" in bytes ? { constantBytes: bytes.constant } : { bytes };
  const slowly = [
    check,
    context.safepoint((frame) => result.set(slow(frame))),
    rarely(i32.eqz(result), context.fault(Fault.OutOfMemory)),
  ];
  return [emitAllocate({ ...size, result, scratch, initialize: header(result), slow: slowly }), result];
}

export function newInstance(context: EmitContext, record: Code, knownBytes?: number): Code {
  return allocate(context, {
    bytes: knownBytes === undefined ? i32.load(record, ClassRecord.AllocationBytes) : { constant: knownBytes },
    header: (object) => i32.store(object, record),
    slow: (frame) => context.helpers.allocate.call(frame, record, i32.const(0)),
  });
}

/** Lengths that could overflow, negative ones included, give a size that takes the slow path. */
function sizeOf(length: Code, shift: Code, baseBytes: Code): Code {
  const bytes = i32.and(plus(i32.add(i32.shl(length, shift), baseBytes), 7), i32.const(-8));
  return select(i32.lt_u(length, i32.const(LARGE_OBJECT_BYTES)), bytes, i32.const(NEVER_INLINE_BYTES));
}

/** `known` is what a compiler can tell of the class and the length. */
export function newArray(
  context: EmitContext,
  record: Code,
  length: Code,
  known?: { shift: number; baseBytes: number; length: number | undefined },
): Code {
  const shift = known ? i32.const(known.shift) : i32.load(record, ClassRecord.ElementShift);
  const baseBytes = known ? i32.const(known.baseBytes) : i32.load(record, ShapeField.BaseBytes);
  const isConstant = known?.length !== undefined && known.length >= 0;
  return allocate(context, {
    bytes: isConstant
      ? { constant: arrayBytes(known.shift, known.length!, known.baseBytes) }
      : sizeOf(length, shift, baseBytes),
    header: (array) => [i32.store(array, record), i32.store(array, length, ObjectLayout.Length)],
    check: isConstant ? [] : rarely(i32.lt_s(length, i32.const(0)), context.fault(Fault.NegativeArraySize, length)),
    slow: (frame) => context.helpers.allocate.call(frame, record, length),
  });
}

export function newString(context: EmitContext, record: Code, byteLength: Code, wantedFlags: Code): Code {
  const flags = select(wantedFlags, wantedFlags, wordAt(Global.PlainStringFlags));
  return allocate(context, {
    bytes: sizeOf(byteLength, i32.and(flags, i32.const(LockWord.Padded)), i32.load(record, ShapeField.BaseBytes)),
    header: (string) => [
      i32.store(string, record),
      i32.store(string, flags, ObjectLayout.Lock),
      i32.store(string, byteLength, ObjectLayout.Length),
    ],
    slow: (frame) => context.helpers.allocateString.call(frame, byteLength, flags),
  });
}
