// Guards, calls, exceptions and the ways out of compiled code.

import type { Address } from "../../heap/views.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import type { Fault } from "../../runtime/faults.ts";
import { Global, Pending } from "../../runtime/layout.ts";
import { type Code, ValueType, when } from "../../wasm/code.ts";
import { i32, setWordAt, wordAt } from "../../wasm/instructions.ts";
import { Effect, ExitReason, type Lowering, memoized, type Operator, operator } from "./operator.ts";
import { constantFor, methodRecord, NAMELESS } from "./referent.ts";

const I32 = ValueType.I32;

/** A second input, if there is one, excuses a failure by being null: that is how a cast treats its object. */
function guardOperator(expectsNonZero: boolean, exitReason: ExitReason): Operator {
  const emit = (lowering: Lowering, condition: Code, object?: Code): Code => {
    if (object !== undefined) return when(i32.eqz(condition), lowering.exitIf(object));
    return lowering.exitIf(expectsNonZero ? i32.eqz(condition) : condition);
  };
  return operator(expectsNonZero ? "guard" : "guard-not", Effect.Guard, [I32, I32], emit, {
    flag: expectsNonZero,
    exitReason,
  });
}

export const guard = memoized((expectsNonZero: boolean) => guardOperator(expectsNonZero, ExitReason.Speculation));
export const hoistedGuard = memoized((expectsNonZero: boolean) => guardOperator(expectsNonZero, ExitReason.Hoisting));

export const guardFor = (reason: ExitReason, expectsNonZero: boolean): Operator =>
  (reason === ExitReason.Hoisting ? hoistedGuard : guard)(expectsNonZero);

/** `weight` is the iterations that one stands for, with those of inner loops that do not poll. */
export const pollEvery = (weight: number): Operator =>
  operator("poll", Effect.Fixed, [], (lowering) => lowering.poll(weight));

export const POLL = pollEvery(1);

/** Stands before a loop for all its iterations, which the input counts. */
export const POLL_AHEAD = operator("poll-ahead", Effect.Fixed, [I32], (lowering, iterations) =>
  lowering.poll(0, iterations),
);

/** Shorty letters for the result and each argument, the receiver included. */
export const kindsOf = (method: RuntimeMethod): string => method.proto.shorty[0] + method.argumentKinds;

export function callDirectly(method: RuntimeMethod): Operator {
  const kinds = kindsOf(method);
  const [result, ...operands] = [...kinds].map(valueTypeOfKind);
  const emit = (lowering: Lowering, ...args: Code[]): Code =>
    lowering.invoke(kinds, args, methodRecord(method), method);
  return operator(`call ${method.qualifiedName}`, Effect.Call, operands, emit, { result });
}

/** The last input is the record of the method to call. */
export const callSelected = memoized((kinds: string) => {
  const [result, ...operands] = [...kinds].map(valueTypeOfKind);
  const emit = (lowering: Lowering, ...args: Code[]): Code =>
    lowering.invoke(kinds, args.slice(0, -1), args[args.length - 1]);
  return operator("call-selected", Effect.Call, operands, emit, { result });
});

/** Builds and throws the exception for a failed check. Something is always pending afterwards. */
export const raise = memoized((fault: Fault) =>
  operator("raise", Effect.Call, [I32, I32], ({ support, frame }, first, second) =>
    support.raise.call(frame, i32.const(fault), first, second),
  ),
);

/** Initialises the class that an instruction needs, unless its cell shows that this has been done. */
export function ensureLinked(method: RuntimeMethod, cell: Address): Operator {
  return operator("ensure-linked", Effect.Call, [], ({ support, frame }) =>
    support.ensureLinked.call(frame, methodRecord(method), constantFor(cell, NAMELESS)),
  );
}

/** Follows a call whose exceptions the compiled code catches itself. */
export const IS_PENDING = operator("is-pending", Effect.Read, [], () => wordAt(Global.Pending), { result: I32 });

/** Starts the block that IS_PENDING branches to, and has the call's state. */
export const CATCH = operator(
  "catch",
  Effect.Fixed,
  [],
  (lowering) => [
    lowering.parkIfUnwinding(),
    wordAt(Global.Exception),
    setWordAt(Global.Exception, i32.const(0)),
    setWordAt(Global.Pending, i32.const(0)),
  ],
  { result: I32 },
);

export const THROW = operator("throw", Effect.End, [I32], (lowering, exception) => [
  setWordAt(Global.Exception, exception),
  setWordAt(Global.Pending, i32.const(Pending.Exception)),
  lowering.leave(),
]);

export const returning = memoized((type: ValueType | undefined) =>
  operator("return", Effect.End, [type], (lowering, value) => lowering.leave(value)),
);

export const DEOPTIMIZE = operator("deoptimize", Effect.End, [], (lowering) => lowering.exit(ExitReason.Speculation));
