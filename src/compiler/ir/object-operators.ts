// Fields, arrays, classes, allocation and locks. An object input has already been checked for null, unless a
// comment says that it may be null.

import type { OperandType } from "../../formats/dex/opcodes.ts";
import { emitStoreRef, ignoresOldValues } from "../../heap/fast-paths.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import type { Address } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { newArray, newInstance } from "../../runtime/emit/allocation.ts";
import { enterMonitor, exitMonitor } from "../../runtime/emit/locks.ts";
import { registerStorage, STORAGE, storedTypeOf } from "../../runtime/emit/storage.ts";
import { implementationOf, isStorable, isSubtypeByCache, lengthOf, recordOf } from "../../runtime/emit/types.ts";
import { ClassRecord } from "../../runtime/layout.ts";
import { type Code, choose, rarely, ValueType } from "../../wasm/code.ts";
import { i32, wordAt } from "../../wasm/instructions.ts";
import { Effect, ExitReason, type Lowering, memoized, type Operator, operator } from "./operator.ts";
import { classRecord, constantFor, methodRecord, NAMELESS, staticAddress } from "./referent.ts";

const I32 = ValueType.I32;
const WORD = { result: I32 };

/** The object may be null, which gives 0: the lowest addresses hold zeros. */
export const CLASS_OF = operator("class-of", Effect.Pure, [I32], (_, object) => recordOf(object), WORD);
export const LENGTH = operator("length", Effect.Pure, [I32], (_, array) => lengthOf(array), WORD);

/** Takes a class record, or 0 for null, which is an instance of nothing. */
export function isSubtypeOf(target: RuntimeClass): Operator {
  const displayOffset = target.word(ClassRecord.DisplayOffset);
  const wanted = classRecord(target);
  const emit = (lowering: Lowering, record: Code): Code => {
    if (displayOffset !== 0) return i32.eq(i32.load(record, displayOffset), wanted);
    const search = choose(I32, record, isSubtypeByCache(lowering, record, wanted), i32.const(0));
    return target.isArray ? choose(I32, i32.eq(record, wanted), i32.const(1), search) : search;
  };
  return operator(`is-subtype-${target.record}`, Effect.Pure, [I32], emit, WORD);
}

/** In a release build: whether the class needs no initialising. Once it is so, it stays so while the frame lasts. */
export const isReady = ({ record }: RuntimeClass): Operator =>
  operator(`is-ready-${record}`, Effect.Pure, [], () => wordAt(record + ClassRecord.IsReady), WORD);

/** The value may be null. */
export const IS_STORABLE = operator(
  "is-storable",
  Effect.Pure,
  [I32, I32],
  (lowering, array, value) => choose(I32, value, isStorable(lowering, array, value), i32.const(1)),
  WORD,
);

/** Takes a class record, and gives the record of the method that it selects, or 0. */
export function selectedMethod(method: RuntimeMethod): Operator {
  const { owner, record, vtableIndex } = method;
  const emit = (lowering: Lowering, cls: Code): Code =>
    owner.isInterface
      ? implementationOf(lowering, cls, methodRecord(method))
      : i32.load(cls, ClassRecord.Vtable + 4 * vtableIndex);
  return operator(`select-${record}`, Effect.Pure, [I32], emit, WORD);
}

function emitStore(lowering: Lowering, type: OperandType, address: Code, offset: number, value: Code): Code {
  const { inputs } = lowering.node;
  const stored = inputs[inputs.length - 1];
  if (type === "narrow" || type === "wide") return registerStorage(stored.type!).store(address, value, offset);
  // A constant reference is null or immortal.
  const isExempt = stored.isConstant && ignoresOldValues(lowering);
  const needsBarrier = type === "object" && !isExempt && !(inputs.length > 1 && lowering.isYoung(inputs[0]));
  return needsBarrier ? emitStoreRef(lowering, address, offset, value) : STORAGE[type].store(address, value, offset);
}

const fieldPlace = (field: RuntimeField): string => `${field.owner.record}.${field.offset}`;

/** Takes the object, unless the field is static. */
export function loadField(field: RuntimeField): Operator {
  const { load, type } = STORAGE[storedTypeOf(field.type)];
  const emit = (_: Lowering, object: Code): Code =>
    field.isStatic ? load(staticAddress(field), 0) : load(object, field.offset);
  return operator(`get ${field.name}`, Effect.Load, [], emit, { result: type, place: fieldPlace(field), field });
}

export function storeField(field: RuntimeField): Operator {
  const stored = storedTypeOf(field.type);
  const { type, shift } = STORAGE[stored];
  const emit = (lowering: Lowering, ...args: Code[]): Code =>
    field.isStatic
      ? emitStore(lowering, stored, staticAddress(field), 0, args[0])
      : emitStore(lowering, stored, args[0], field.offset, args[1]);
  const operands = field.isStatic ? [type] : [I32, type];
  return operator(`set ${field.name}`, Effect.Store, operands, emit, {
    place: fieldPlace(field),
    field,
    flag: shift >= 2,
  });
}

const elementAddress = (array: Code, index: Code, shift: number): Code =>
  i32.add(array, shift === 0 ? index : i32.shl(index, i32.const(shift)));

export const loadElement = memoized((type: OperandType) => {
  const { shift, load, type: result } = STORAGE[type];
  const isUntyped = type === "narrow" || type === "wide";
  const emit = ({ node }: Lowering, array: Code, index: Code): Code =>
    (isUntyped ? registerStorage(node.type!).load : load)(elementAddress(array, index, shift), arrayDataOffset(shift));
  return operator(`${type}-element`, Effect.Load, [I32, I32], emit, { result, place: type, isUntyped });
});

export const storeElement = memoized((type: OperandType) => {
  const { shift } = STORAGE[type];
  const emit = (lowering: Lowering, array: Code, index: Code, value: Code): Code =>
    emitStore(lowering, type, elementAddress(array, index, shift), arrayDataOffset(shift), value);
  const operands = [I32, I32, shift < 2 ? I32 : undefined];
  return operator(`set-${type}-element`, Effect.Store, operands, emit, { place: type, flag: shift >= 2 });
});

export function fillArray(offset: number, data: Address, bytes: number): Operator {
  return operator("fill-array", Effect.Write, [I32], ({ helpers }, array) =>
    helpers.copy.call(i32.add(array, i32.const(offset)), constantFor(data, NAMELESS), i32.const(bytes)),
  );
}

export function allocateInstance(cls: RuntimeClass): Operator {
  const emit = (lowering: Lowering): Code =>
    newInstance(lowering, classRecord(cls), cls.word(ClassRecord.AllocationBytes));
  return operator(`new ${cls.name}`, Effect.Allocate, [], emit, WORD);
}

export function allocateArray(cls: RuntimeClass): Operator {
  const emit = (lowering: Lowering, length: Code): Code => {
    const [{ isConstant, low }] = lowering.node.inputs;
    return newArray(lowering, classRecord(cls), length, {
      shift: cls.elementShift,
      baseBytes: cls.baseBytes,
      length: isConstant ? low : undefined,
    });
  };
  return operator("new-array", Effect.Allocate, [I32], emit, WORD);
}

// Another thread runs only once this frame has gone back to the interpreter. So neither a lock nor a volatile field
// limits what the passes may do with loads.
export const ENTER_MONITOR = operator("enter-monitor", Effect.Fixed, [I32], (lowering, object) => {
  const isBlocked = i32.eqz(lowering.helpers.enterMonitor.call(lowering.frame, object));
  return enterMonitor(lowering, object, rarely(isBlocked, lowering.exit(ExitReason.Routine)));
});

export const EXIT_MONITOR = operator("exit-monitor", Effect.Fixed, [I32], exitMonitor);
