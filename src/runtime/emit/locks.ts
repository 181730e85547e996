// Threads switch only at safepoints, so plain loads and stores make a lock.
import { type Code, choose, rarely, ValueType, when } from "../../wasm/code.ts";
import { i32, plus, wordAt } from "../../wasm/instructions.ts";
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

export function identityHash(context: EmitContext, object: Code): Code {
  const word = context.temp(ValueType.I32);
  const isHashed = i32.eq(
    i32.and(word.tee(lockWordOf(object)), i32.const(LockWord.StateMask)),
    i32.const(LockWord.Hashed),
  );
  const stored = i32.shr_u(word, i32.const(LockWord.PayloadShift));
  return choose(ValueType.I32, isHashed, stored, context.helpers.identityHash.call(object), "likely");
}
