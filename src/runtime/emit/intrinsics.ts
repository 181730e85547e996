import { emitRememberRange, emitStoreRef } from "../../heap/fast-paths.ts";
import { ShapeField } from "../../heap/shape.ts";
import { type Code, select } from "../../wasm/code.ts";
import { type Binary, f32, f64, i32, i64, memory, wordAt } from "../../wasm/instructions.ts";
import type { RuntimeMethod } from "../classes/members.ts";
import { ClassRecord, ClassState, Global, LockWord, ObjectLayout } from "../layout.ts";
import { newArray, newInstance, newString } from "./allocation.ts";
import type { EmitContext } from "./context.ts";
import { identityHash } from "./locks.ts";
import { STORAGE, type Storage } from "./storage.ts";
import { isSubtype, lengthOf, recordOf } from "./types.ts";

/** A method that both tiers replace by Wasm. */
export interface Intrinsic {
  /** Shorty letters: the result, then the arguments, the receiver included. */
  readonly kinds: string;
  /** "none": a function of its arguments. "reads" and "writes" may touch any memory. */
  readonly effect: "none" | "reads" | "writes" | "allocates";
  readonly emit: (context: EmitContext, ...args: Code[]) => Code;
}

const pure = (kinds: string, emit: Binary): Intrinsic => ({
  kinds,
  effect: "none",
  emit: (_, a, b) => emit(a, b),
});
const ofRecord = (kinds: string, offset: number): Intrinsic => pure(kinds, (record) => i32.load(record, offset));

function getter(kind: string, { load }: Storage): Intrinsic {
  return { kinds: `${kind}LI`, effect: "reads", emit: (_, base, offset) => load(i32.add(base, offset)) };
}

function setter(kind: string, { store }: Storage): Intrinsic {
  return { kinds: `VLI${kind}`, effect: "writes", emit: (_, base, at, value) => store(i32.add(base, at), value) };
}

const copy: Intrinsic["emit"] = ({ helpers }, from, fromOffset, to, toOffset, bytes) =>
  helpers.copy.call(i32.add(to, toOffset), i32.add(from, fromOffset), bytes);

const RAW: Record<string, Intrinsic> = {
  getByte: getter("B", STORAGE.byte),
  getChar: getter("C", STORAGE.char),
  getShort: getter("S", STORAGE.short),
  getInt: getter("I", STORAGE.int),
  getLong: getter("J", STORAGE.long),
  getFloat: getter("F", STORAGE.float),
  getDouble: getter("D", STORAGE.double),
  getRef: getter("L", STORAGE.object),
  putByte: setter("B", STORAGE.byte),
  putChar: setter("C", STORAGE.char),
  putShort: setter("S", STORAGE.short),
  putInt: setter("I", STORAGE.int),
  putLong: setter("J", STORAGE.long),
  putFloat: setter("F", STORAGE.float),
  putDouble: setter("D", STORAGE.double),
  putRef: {
    kinds: "VLIL",
    effect: "writes",
    emit: (context, base, at, value) => emitStoreRef(context, i32.add(base, at), 0, value),
  },
  copy: { kinds: "VLILII", effect: "writes", emit: copy },
  copyRefs: {
    kinds: "VLILII",
    effect: "writes",
    emit: (context, from, fromOffset, to, toOffset, bytes) => [
      emitRememberRange(context, i32.add(to, toOffset), bytes),
      copy(context, from, fromOffset, to, toOffset, bytes),
    ],
  },
  fill: {
    kinds: "VLIIB",
    effect: "writes",
    emit: (_, base, offset, bytes, value) => memory.fill(i32.add(base, offset), value, bytes),
  },
  mismatch: {
    kinds: "ILILII",
    effect: "reads",
    emit: ({ helpers }, a, aOffset, b, bOffset, bytes) =>
      helpers.mismatch.call(i32.add(a, aOffset), i32.add(b, bOffset), bytes),
  },
  recordOf: pure("IL", recordOf),
  length: pure("IL", lengthOf),
  mirrorOf: ofRecord("LI", ClassRecord.Mirror),
  componentOf: ofRecord("II", ClassRecord.Component),
  elementShiftOf: ofRecord("II", ClassRecord.ElementShift),
  instanceBytesOf: ofRecord("II", ShapeField.BaseBytes),
  isSubtype: { kinds: "ZII", effect: "none", emit: isSubtype },
  isInitialized: {
    kinds: "ZI",
    effect: "reads",
    emit: (_, record) => i32.eq(i32.load(record, ClassRecord.State), i32.const(ClassState.Initialized)),
  },
  newInstance: { kinds: "LI", effect: "allocates", emit: (context, record) => newInstance(context, record) },
  newArray: { kinds: "LII", effect: "allocates", emit: (context, record, length) => newArray(context, record, length) },
  newString: {
    kinds: "LII",
    effect: "allocates",
    emit: (context, byteLength, flags) => newString(context, wordAt(Global.StringClass), byteLength, flags),
  },
  cast: pure("LL", (object) => object),
  asBytes: pure("LL", (string) => string),
  identityHash: { kinds: "IL", effect: "reads", emit: identityHash },
  hostClockMs: {
    kinds: "DZ",
    effect: "writes",
    emit: ({ helpers }, isWallClock) => [
      helpers.readClock.call(isWallClock, i32.const(Global.Result)),
      f64.load(i32.const(Global.Result)),
    ],
  },
  currentThread: { kinds: "L", effect: "reads", emit: () => wordAt(Global.CurrentThread) },
};

/** They never change, which is more than the compiler can tell of a `Raw.getInt`. */
const stringFlags = (string: Code): Code =>
  i32.and(i32.load(string, ObjectLayout.Lock), i32.const(LockWord.StringFlags));

const MATH: Record<string, Intrinsic> = {
  sqrt: pure("DD", f64.sqrt),
  floor: pure("DD", f64.floor),
  ceil: pure("DD", f64.ceil),
  rint: pure("DD", f64.nearest),
  "abs(I)I": pure("II", (a) => select(i32.lt_s(a, i32.const(0)), i32.sub(i32.const(0), a), a)),
  "abs(J)J": pure("JJ", (a) => select(i64.lt_s(a, i64.const(0n)), i64.sub(i64.const(0n), a), a)),
  "abs(F)F": pure("FF", f32.abs),
  "abs(D)D": pure("DD", f64.abs),
  "min(II)I": pure("III", (a, b) => select(i32.lt_s(a, b), a, b)),
  "max(II)I": pure("III", (a, b) => select(i32.gt_s(a, b), a, b)),
  "min(JJ)J": pure("JJJ", (a, b) => select(i64.lt_s(a, b), a, b)),
  "max(JJ)J": pure("JJJ", (a, b) => select(i64.gt_s(a, b), a, b)),
  "min(FF)F": pure("FFF", f32.min),
  "max(FF)F": pure("FFF", f32.max),
  "min(DD)D": pure("DDD", f64.min),
  "max(DD)D": pure("DDD", f64.max),
};

/** By class, then by method name, which an overloaded method follows with its descriptor. */
export const INTRINSICS: Readonly<Record<string, Readonly<Record<string, Intrinsic>>>> = {
  "Ldexheap/vm/Raw;": RAW,
  "Ldexheap/vm/Strings;": {
    flags: pure("IL", stringFlags),
    coder: pure("BL", (string) => i32.shr_u(stringFlags(string), i32.const(1))),
  },
  "Ljava/lang/Math;": MATH,
  "Ljava/lang/StrictMath;": MATH,
  "Ljava/lang/Object;": { getClass: pure("LL", (object) => i32.load(recordOf(object), ClassRecord.Mirror)) },
  "Ljava/lang/Float;": {
    floatToRawIntBits: pure("IF", i32.reinterpret_f32),
    intBitsToFloat: pure("FI", f32.reinterpret_i32),
  },
  "Ljava/lang/Double;": {
    doubleToRawLongBits: pure("JD", i64.reinterpret_f64),
    longBitsToDouble: pure("DJ", f64.reinterpret_i64),
  },
  "Ljava/lang/Integer;": {
    numberOfLeadingZeros: pure("II", i32.clz),
    numberOfTrailingZeros: pure("II", i32.ctz),
    bitCount: pure("II", i32.popcnt),
    rotateLeft: pure("III", i32.rotl),
    rotateRight: pure("III", i32.rotr),
  },
  "Ljava/lang/Long;": {
    numberOfLeadingZeros: pure("IJ", (a) => i32.wrap_i64(i64.clz(a))),
    numberOfTrailingZeros: pure("IJ", (a) => i32.wrap_i64(i64.ctz(a))),
    bitCount: pure("IJ", (a) => i32.wrap_i64(i64.popcnt(a))),
    rotateLeft: pure("JJI", (a, distance) => i64.rotl(a, i64.extend_i32_u(distance))),
    rotateRight: pure("JJI", (a, distance) => i64.rotr(a, i64.extend_i32_u(distance))),
  },
};

/** The method's key in its class's table, if it is an intrinsic. */
export function intrinsicKeyOf({ owner, name, proto }: RuntimeMethod): string | undefined {
  const table = owner.loader.isBoot ? INTRINSICS[owner.descriptor] : undefined;
  return table && [name, name + proto.descriptor].find((key) => Object.hasOwn(table, key));
}

export function intrinsicOf(method: RuntimeMethod): Intrinsic | undefined {
  const key = intrinsicKeyOf(method);
  return key === undefined ? undefined : INTRINSICS[method.owner.descriptor][key];
}
