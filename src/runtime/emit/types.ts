// Type tests and dispatch, over class records.
import { type Code, choose, rarely, ValueType, when } from "../../wasm/code.ts";
import { i32 } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { Fault } from "../faults.ts";
import { CACHE_KEY_SHIFT, ClassRecord, ObjectLayout, Subtype } from "../layout.ts";
import type { EmitContext } from "./context.ts";

export const recordOf = (object: Code): Code => i32.load(object, ObjectLayout.Class);
export const lengthOf = (array: Code): Code => i32.load(array, ObjectLayout.Length);

/** The first probe of a class's cache, in line; `slow` makes the others. */
function cached(context: EmitContext, record: Code, key: Code, slow: WasmFunction): Code {
  const entry = context.temp(ValueType.I32);
  const offset = i32.and(i32.shr_u(key, i32.const(CACHE_KEY_SHIFT)), i32.load(record, ClassRecord.CacheMask));
  const isHit = i32.eq(i32.load(entry.tee(i32.add(i32.load(record, ClassRecord.Cache), offset))), key);
  return choose(ValueType.I32, isHit, i32.load(entry, 4), slow.call(record, key), "likely");
}

/** Right for any target, but slower than the display where that applies. */
export function isSubtypeByCache(context: EmitContext, record: Code, target: Code): Code {
  return i32.eq(cached(context, record, target, context.helpers.findSubtype), i32.const(Subtype.Yes));
}

/** For a target that is known only when the code runs. */
export function isSubtype(context: EmitContext, record: Code, target: Code): Code {
  const offset = context.temp(ValueType.I32);
  const inDisplay = i32.eq(i32.load(i32.add(record, offset)), target);
  const search = choose(
    ValueType.I32,
    offset.tee(i32.load(target, ClassRecord.DisplayOffset)),
    inDisplay,
    isSubtypeByCache(context, record, target),
  );
  return choose(ValueType.I32, i32.eq(record, target), i32.const(1), search);
}

/** The record of the method that implements an interface method, or 0 if the call must fail. */
export function implementationOf(context: EmitContext, record: Code, method: Code): Code {
  return cached(context, record, method, context.helpers.findImplementation);
}

/** Whether a non-null value may be stored in a reference array. */
export function isStorable(context: EmitContext, array: Code, value: Code): Code {
  const [from, to] = [context.temp(ValueType.I32), context.temp(ValueType.I32)];
  return [
    from.set(recordOf(value)),
    to.set(i32.load(recordOf(array), ClassRecord.Component)),
    isSubtype(context, from, to),
  ];
}

export function checkArrayStore(context: EmitContext, array: Code, value: Code): Code {
  const fault = context.fault(Fault.ArrayStore, recordOf(value), recordOf(array));
  return when(value, rarely(i32.eqz(isStorable(context, array, value)), fault));
}
