// Threads switch only at safepoints, so plain loads and stores make a lock.
import { type Code, choose, rarely, ret, ValueType, when } from "../../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { Fault } from "../faults.ts";
import { Global, LockWord, ObjectLayout } from "../layout.ts";
import type { EmitContext } from "./context.ts";

const lockWordOf = (object: Code): Code => i32.load(object, ObjectLayout.Lock);
const setLockWord = (object: Code, word: Code): Code => i32.store(object, word, ObjectLayout.Lock);
const withoutFlags = (word: Code): Code => i32.and(word, i32.const(~LockWord.StringFlags));

/** Thin, and owned by the running thread at any depth. */
function isOurs(word: Code): Code {
  return i32.eq(i32.and(word, i32.const(LockWord.OwnerMask | LockWord.StateMask)), wordAt(Global.LockOwner));
}

/** `contended` must call the `enterMonitor` helper, and leave the instruction if that answers 0. */
export function enterMonitor(context: EmitContext, object: Code, contended: Code): Code {
  const word = context.temp(ValueType.I32);
  const canNest = i32.and(isOurs(word), i32.lt_u(word, i32.const(LockWord.MaxDepth << LockWord.DepthShift)));
  return when(
    i32.eqz(withoutFlags(word.tee(lockWordOf(object)))),
    setLockWord(object, i32.or(word, wordAt(Global.LockOwner))),
    when(canNest, setLockWord(object, plus(word, LockWord.DepthOne)), contended, "likely"),
    "likely",
  );
}

export function exitMonitor(context: EmitContext, object: Code): Code {
  const word = context.temp(ValueType.I32);
  const slow = rarely(i32.eqz(context.helpers.exitMonitor.call(object)), context.fault(Fault.IllegalMonitorState));
  return when(
    i32.eq(withoutFlags(word.tee(lockWordOf(object))), wordAt(Global.LockOwner)),
    setLockWord(object, i32.and(word, i32.const(LockWord.StringFlags))),
    when(isOurs(word), setLockWord(object, plus(word, -LockWord.DepthOne)), slow, "likely"),
    "likely",
  );
}

const isHashed = (word: Code): Code => i32.eq(i32.and(word, i32.const(LockWord.StateMask)), i32.const(LockWord.Hashed));

/** The body of the `enterMonitor` helper. */
export function enterSpareMonitor({ parameters }: WasmFunction, service: WasmFunction): Code {
  const [frame, object] = parameters;
  const flags = i32.and(lockWordOf(object), i32.const(LockWord.StringFlags));
  return [
    when(i32.and(isHashed(lockWordOf(object)), i32.eqz(wordAt(Global.SpareMonitorOwner))), [
      setWordAt(Global.SpareMonitorOwner, wordAt(Global.LockOwner)),
      setWordAt(Global.SpareMonitorWord, lockWordOf(object)),
      setLockWord(object, i32.or(flags, i32.const(LockWord.Inflated))),
      ret(i32.const(1)),
    ]),
    service.call(frame, object),
  ];
}

/** The body of the `exitMonitor` helper. */
export function exitSpareMonitor({ parameters }: WasmFunction, service: WasmFunction): Code {
  const [object] = parameters;
  const hasSpare = i32.eq(withoutFlags(lockWordOf(object)), i32.const(LockWord.Inflated));
  return [
    when(i32.and(hasSpare, i32.eq(wordAt(Global.SpareMonitorOwner), wordAt(Global.LockOwner))), [
      setWordAt(Global.SpareMonitorOwner, i32.const(0)),
      setLockWord(object, wordAt(Global.SpareMonitorWord)),
      ret(i32.const(1)),
    ]),
    service.call(object),
  ];
}

export function identityHash(context: EmitContext, object: Code): Code {
  const word = context.temp(ValueType.I32);
  const stored = i32.shr_u(word, i32.const(LockWord.PayloadShift));
  return choose(
    ValueType.I32,
    isHashed(word.tee(lockWordOf(object))),
    stored,
    context.helpers.identityHash.call(object),
    "likely",
  );
}
