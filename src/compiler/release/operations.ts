// What plain code calls rather than expands in line, which keeps it small.

import type { Barrier } from "../../heap/collectors/collector.ts";
import { emitStoreRef } from "../../heap/fast-paths.ts";
import { newArray, newInstance } from "../../runtime/emit/allocation.ts";
import type { EmitContext } from "../../runtime/emit/context.ts";
import { declareAll, HELPER_SIGNATURES, type Helpers, wordSignature } from "../../runtime/emit/helpers.ts";
import { INTRINSICS } from "../../runtime/emit/intrinsics.ts";
import { enterMonitor, exitMonitor } from "../../runtime/emit/locks.ts";
import { checkArrayStore, implementationOf, isSubtype, lengthOf, recordOf } from "../../runtime/emit/types.ts";
import { Fault } from "../../runtime/faults.ts";
import { ClassRecord, Global, MethodRecord, ObjectLayout, Pending } from "../../runtime/layout.ts";
import { type Code, choose, type Local, rarely, ret, ValueType, when } from "../../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import { ModuleBuilder, type Signature, type WasmFunction } from "../../wasm/module.ts";
import { Core, LEFT, markAt } from "./core.ts";

/** A call passes this many words of its arguments as operands. Its caller stores the others. */
export const PASSED_WORDS = 4;
/** What `loopEdge` answers if the loop is to go on in plain code. */
export const STAY = -1;

class Operation implements EmitContext {
  readonly helpers: Helpers;
  readonly barrier: Barrier;
  readonly frame: Local;
  readonly mark: Code;

  constructor(
    readonly core: Core,
    private readonly owner: WasmFunction,
    /** The answer that makes the plain code leave. */
    readonly leave: Code,
  ) {
    this.helpers = core.helpers;
    this.barrier = core.barrier;
    [this.frame] = owner.parameters;
    this.mark = markAt(this.frame, owner.parameters[1]);
  }

  temp(type: ValueType = ValueType.I32): Local {
    return this.owner.local(type);
  }

  fault(fault: Fault, first: Code = i32.const(0), second: Code = i32.const(0)): Code {
    return [this.mark, this.helpers.fault.call(this.frame, i32.const(fault), first, second), this.leave];
  }

  safepoint(statement: (frame: Code) => Code): Code {
    return [this.mark, statement(this.frame)];
  }

  serve(name: Parameters<Core["serve"]>[0], ...args: Code[]): Code {
    return [this.mark, this.core.serve(name, this.frame, ...args), this.leave];
  }

  checkNonNull(object: Code): Code {
    return rarely(i32.eqz(object), this.fault(Fault.NullPointer));
  }

  /** The instruction runs again once the class is ready. */
  initialize(record: Code): Code {
    return rarely(i32.eqz(i32.load(record, ClassRecord.IsReady)), this.serve("initialize", record));
  }
}

interface Definition {
  /** Words, after the frame and the instruction's index. */
  readonly operands: number;
  /** Whether it answers a new object, or 0 to leave. Others answer non-zero to leave. */
  readonly allocates?: boolean;
  readonly emit: (operation: Operation, ...operands: Local[]) => Code;
}

const statement = (operands: number, emit: Definition["emit"]): Definition => ({
  operands,
  emit: (...args) => [emit(...args), i32.const(0)],
});
const allocation = (operands: number, emit: Definition["emit"]): Definition => ({ operands, allocates: true, emit });

const isInstance = (o: Operation, object: Code, target: Code): Code => {
  const record = o.temp();
  return [record.set(recordOf(object)), isSubtype(o, record, target)];
};

/** Each turns `target` into the record of the method to call. */
const SELECTORS = {
  static: (o, target) => o.initialize(i32.load(target, MethodRecord.Owner)),
  direct: (o, _, receiver) => o.checkNonNull(receiver),
  virtual: (o, offset, receiver) => [
    o.checkNonNull(receiver),
    offset.set(i32.load(i32.add(recordOf(receiver), offset))),
  ],
  interface(o, target, receiver) {
    const [record, method] = [o.temp(), o.temp()];
    return [
      o.checkNonNull(receiver),
      record.set(recordOf(receiver)),
      rarely(i32.eqz(method.tee(implementationOf(o, record, target))), o.fault(Fault.Dispatch, record, target)),
      target.set(method),
    ];
  },
} satisfies Record<string, (operation: Operation, target: Local, receiver: Code) => Code>;

export type CallKind = keyof typeof SELECTORS;

function call(kind: CallKind, count: number): Definition {
  const emit: Definition["emit"] = (o, target, ...words) => {
    const first = o.temp();
    return [
      SELECTORS[kind](o, target, words[0]),
      first.set(i32.sub(o.frame, i32.shl(i32.load16_u(target, MethodRecord.ArgumentWords), i32.const(2)))),
      words.map((word, position) => i32.store(first, word, 4 * position)),
      o.mark,
      o.core.invoke.call(o.frame, target),
    ];
  };
  return { operands: 1 + count, emit };
}

/** `slot` is that of the loop's optimised code, if it has any. The answer is `STAY` or an `Outcome`. */
function loopEdge(o: Operation, slot: Local): Code {
  const count = o.temp();
  const runsOut = (counter: number): Code => [
    setWordAt(counter, count.tee(plus(wordAt(counter), -1))),
    i32.lt_s(count, i32.const(0)),
  ];
  const enter = [
    setWordAt(Global.LoopRest, i32.const(0)),
    // Leaving a loop's code and entering it again deepens the host stack alone.
    rarely(i32.lt_s(o.frame, wordAt(Global.StackLimit)), [
      o.mark,
      setWordAt(Global.StackTop, o.frame),
      setWordAt(Global.Pending, i32.const(Pending.Unwind)),
      o.leave,
    ]),
    ret(o.core.enterLoop(o.frame, slot)),
  ];
  return [
    rarely(runsOut(Global.PollBudget), o.serve("poll")),
    when(slot, when(runsOut(Global.LoopRest), enter)),
    i32.const(STAY),
  ];
}

function definitions(): Record<string, Definition> {
  const all: Record<string, Definition> = {
    fail: statement(0, (o) => o.serve("fail")),
    raise: statement(3, (o, fault, first, second) => [
      o.mark,
      o.helpers.fault.call(o.frame, fault, first, second),
      o.leave,
    ]),
    initialize: statement(1, (o, record) => o.initialize(record)),
    computeConstant: statement(2, (o, producer, root) =>
      rarely(i32.eqz(i32.load(root)), o.serve("computeConstant", producer, root)),
    ),
    loopEdge: { operands: 1, emit: loopEdge },
    throw: statement(1, (o, exception) => [
      o.checkNonNull(exception),
      o.mark,
      setWordAt(Global.Exception, exception),
      setWordAt(Global.Pending, i32.const(Pending.Exception)),
      setWordAt(Global.StackTop, o.frame),
      o.leave,
    ]),
    checkCast: statement(2, (o, object, target) =>
      when(object, rarely(i32.eqz(isInstance(o, object, target)), o.fault(Fault.ClassCast, recordOf(object), target))),
    ),
    instanceOf: {
      operands: 2,
      emit: (o, object, target) => choose(ValueType.I32, object, isInstance(o, object, target), i32.const(0)),
    },
    storeField: statement(3, (o, object, offset, value) => [
      o.checkNonNull(object),
      emitStoreRef(o, i32.add(object, offset), 0, value),
    ]),
    storeElement: statement(3, (o, array, index, value) => [
      o.checkNonNull(array),
      rarely(i32.ge_u(index, lengthOf(array)), o.fault(Fault.ArrayIndex, lengthOf(array), index)),
      checkArrayStore(o, array, value),
      emitStoreRef(o, i32.add(array, i32.shl(index, i32.const(2))), ObjectLayout.Data, value),
    ]),
    lock: statement(1, (o, object) => {
      const contended = o.safepoint((frame) => when(i32.eqz(o.helpers.enterMonitor.call(frame, object)), o.leave));
      return [o.checkNonNull(object), enterMonitor(o, object, contended)];
    }),
    unlock: statement(1, (o, object) => [o.checkNonNull(object), exitMonitor(o, object)]),
    construct: allocation(1, (o, record) => [o.initialize(record), newInstance(o, record)]),
    allocateArray: allocation(2, (o, record, length) => newArray(o, record, length)),
  };
  for (const kind of Object.keys(SELECTORS) as CallKind[]) {
    for (let count = kind === "static" ? 0 : 1; count <= PASSED_WORDS; count++) all[kind + count] = call(kind, count);
  }
  for (const [name, { effect, kinds, emit }] of Object.values(INTRINSICS).flatMap((each) => Object.entries(each))) {
    if (effect === "allocates") all[name] = allocation(kinds.length - 1, emit);
  }
  return all;
}

export type Operations = Readonly<Record<string, WasmFunction>>;

const signatureOf = ({ operands }: Definition): Signature => wordSignature(2 + operands, true);

/** A module for plain code, and what that code calls. */
export interface PlainModule {
  readonly builder: ModuleBuilder;
  readonly helpers: Helpers;
  readonly operations: Operations;
  readonly barrier: Barrier;
}

export function coreModule(barrier: Barrier): PlainModule {
  const core = new Core(barrier);
  const operations: Record<string, WasmFunction> = {};
  for (const [name, definition] of Object.entries(definitions())) {
    const owner = core.add(name, signatureOf(definition));
    const operation = new Operation(core, owner, ret(definition.allocates ? i32.const(0) : LEFT));
    owner.body = definition.emit(operation, ...owner.parameters.slice(2));
    operations[name] = owner;
  }
  return { builder: core.module, helpers: core.helpers, operations, barrier };
}

export function moduleOverCore(barrier: Barrier): PlainModule {
  const builder = new ModuleBuilder({ hasNames: false });
  const importOf = (name: string, signature: Signature): WasmFunction => builder.importFunction(name, signature);
  const signatures = Object.entries(definitions()).map(([name, each]) => [name, signatureOf(each)] as const);
  const helpers = declareAll<keyof Helpers>(HELPER_SIGNATURES, importOf);
  return { builder, helpers, operations: declareAll(Object.fromEntries(signatures), importOf), barrier };
}
