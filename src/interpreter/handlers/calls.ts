// Calls, and the cells that a call can land on. A caller writes the arguments below its frame and jumps to the
// method's first cell with `frame` still its own. That cell makes whatever frame the method needs.
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import { INTRINSICS, type Intrinsic } from "../../runtime/emit/intrinsics.ts";
import { registerStorage } from "../../runtime/emit/storage.ts";
import { implementationOf, recordOf } from "../../runtime/emit/types.ts";
import { Fault } from "../../runtime/faults.ts";
import { FixedCell, Frame, Global, MethodRecord, STACK_WINDOW_BYTES } from "../../runtime/layout.ts";
import { bytesOfKind } from "../../runtime/natives.ts";
import { br, brIf, type Code, type Local, rarely, ret, select, when } from "../../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { Cell, LISTED_ARGUMENTS, ReceiverProfile } from "../cells.ts";
import type { Handler, Machine } from "../machine.ts";

interface Passing {
  readonly receiver: (m: Machine) => Code;
  readonly pass: (m: Machine) => Code;
}

const listed = (m: Machine, field: number): Code => i32.load(m.at(i32.load8_u(m.cell, field)), Frame.Registers);

const PASSINGS: Record<string, Passing> = {
  // Copying all five is quicker than counting. The surplus lands in registers that the callee has yet to write.
  "": {
    receiver: (m) => listed(m, Cell.Receiver),
    pass(m) {
      const [below, offset] = m.below(4 * LISTED_ARGUMENTS);
      return m.with(below, (base) =>
        Array.from({ length: LISTED_ARGUMENTS }, (_, i) =>
          i32.store(base, listed(m, Cell.Arguments + i), offset + 4 * i),
        ),
      );
    },
  },
  "/range": {
    receiver: (m) => m.get(Cell.A),
    pass: (m) =>
      m.with(i32.shl(m.operand(Cell.B), i32.const(2)), (bytes) =>
        m.helpers.copy.call(i32.sub(m.frame, bytes), plus(m.at(m.operand(Cell.A)), Frame.Registers), bytes),
      ),
  },
};

function dispatched(m: Machine, receiver: Code, select: (record: Local) => Code): Code {
  const [record, rows] = [m.temp(), m.temp()];
  const count = i32.store(rows, plus(i32.load(rows, ReceiverProfile.Count), 1), ReceiverProfile.Count);
  return m.withObject(receiver, (object) => [
    record.set(recordOf(object)),
    when(
      i32.eq(i32.load(rows.tee(m.word(Cell.Receivers))), record),
      count,
      m.countReceiver.call(rows, record),
      "likely",
    ),
    select(record),
  ]);
}

/** Each gives the record of the method to call. */
const TARGETS: Record<string, (m: Machine, receiver: Code) => Code> = {
  static: (m) => m.word(Cell.X),
  direct: (m, receiver) => m.withObject(receiver, () => m.word(Cell.X)),
  virtual: (m, receiver) => dispatched(m, receiver, (record) => i32.load(i32.add(record, m.word(Cell.X)))),
  interface: (m, receiver) =>
    dispatched(m, receiver, (record) =>
      m.with(implementationOf(m, record, m.word(Cell.X)), (method) => [
        rarely(i32.eqz(method), m.fault(Fault.Dispatch, record, m.word(Cell.X))),
        method,
      ]),
    ),
};

export function countReceiverBody({ parameters: [rows, record] }: WasmFunction): Code {
  const add = (offset: number): Code => i32.store(rows, plus(i32.load(rows, offset), 1), offset);
  const tries = Array.from({ length: ReceiverProfile.Rows }, (_, row) => {
    const offset = row * ReceiverProfile.RowBytes;
    return [
      when(i32.eqz(i32.load(rows, offset)), i32.store(rows, record, offset)),
      when(i32.eq(i32.load(rows, offset), record), [add(offset + ReceiverProfile.Count), ret()]),
    ];
  });
  return [tries, add(ReceiverProfile.Others)];
}

function pushFrame(m: Machine, method: Code, bytes: Code): Code {
  return [
    m.frame.set(i32.sub(m.frame, bytes)),
    i32.store(m.frame, method, Frame.Method),
    i32.store(m.frame, bytes, Frame.Bytes),
  ];
}

/** Makes a frame of the arguments alone, so that the runtime sees a whole stack and can start the call again. */
function pushStartFrame(m: Machine, method: Code): Code {
  const bytes = plus(i32.shl(i32.load16_u(method, MethodRecord.ArgumentWords), i32.const(2)), Frame.Registers);
  return [m.with(bytes, (local) => pushFrame(m, method, local)), i32.store(m.frame, i32.const(FixedCell.Start))];
}

/** For when nothing lies beneath `frame` on the host stack. */
export function openWindow(frame: Code): Code {
  const [wanted, hard] = [plus(frame, -STACK_WINDOW_BYTES), wordAt(Global.HardStackLimit)];
  return setWordAt(Global.StackLimit, select(i32.gt_s(wanted, hard), wanted, hard));
}

/** X is the method, and Y the size of its frame. */
function enter(polls: boolean): Handler {
  return (m) => {
    const [slot, method] = m.callee;
    const [bytes, word] = [m.temp(), m.temp()];
    const isLow = i32.lt_s(i32.sub(m.frame, bytes), wordAt(Global.StackLimit));
    const check = (): Code => [pushStartFrame(m, method), m.serve(m.services.checkEntry, bytes, m.stop)];
    return [
      method.set(m.word(Cell.X)),
      bytes.set(m.word(Cell.Y)),
      polls ? setWordAt(Global.PollBudget, word.tee(plus(wordAt(Global.PollBudget), -1))) : [],
      rarely(polls ? i32.or(isLow, i32.lt_s(word, i32.const(0))) : isLow, check()),
      brIf(m.callsCompiled, slot.tee(i32.load(method, MethodRecord.Adapter))),
      i32.store(method, word.tee(plus(i32.load(method, MethodRecord.Calls), 1)), MethodRecord.Calls),
      rarely(i32.ge_s(word, wordAt(Global.HotThreshold)), [pushStartFrame(m, method), m.serve(m.services.methodIsHot)]),
      pushFrame(m, method, bytes),
      m.next(),
    ];
  };
}

function intrinsic({ kinds, emit }: Intrinsic): Handler {
  return (m) => {
    m.ownsFrame = false;
    const [resultType, ...types] = [...kinds].map(valueTypeOfKind);
    const args = types.map((type) => m.temp(type));
    let bytes = [...kinds.slice(1)].reduce((sum, kind) => sum + bytesOfKind(kind), 0);
    const loads = args.map((local, i) => {
      const load = local.set(registerStorage(local.type).load(...m.below(bytes)));
      bytes -= bytesOfKind(kinds[i + 1]);
      return load;
    });
    const value = emit(m, ...args);
    return [
      loads,
      resultType ? registerStorage(resultType).store(i32.const(0), value, Global.Result) : value,
      br(m.returned),
    ];
  };
}

/** Runs a handler that the link service has chosen for this once, if there is one. */
function link(m: Machine): Code {
  return [
    m.saveCell(),
    m.services.link.call(m.frame, i32.load(m.frame, Frame.Method), m.cell),
    when(wordAt(Global.LinkedOp), m.jump(m.cell, wordAt(Global.LinkedOp))),
    br(m.resume),
  ];
}

export function callHandlers(): Record<string, Handler> {
  const handlers: Record<string, Handler> = {
    // First, so that it is handler 0: the cell is the record of a method that has no code yet.
    prepare: (m) => [pushStartFrame(m, m.cell), m.serve(m.services.prepare)],
    link,
    enter: enter(true),
    "enter-uninterrupted": enter(false),
    native: (m) => [pushStartFrame(m, m.word(Cell.X)), m.serve(m.services.callNative)],
    start: (m) =>
      m.with(i32.load(i32.load(m.frame, Frame.Method), MethodRecord.Code), (code) => [m.popFrame(), m.jump(code)]),
    continue: (m) => m.serve(m.services.continue),
    exit: (m) => m.serve(m.services.exit),
  };
  for (const [kind, target] of Object.entries(TARGETS)) {
    for (const [suffix, { receiver, pass }] of Object.entries(PASSINGS)) {
      handlers[`invoke-${kind}${suffix}`] = (m) =>
        m.with(target(m, receiver(m)), (method) => [
          pass(m),
          m.saveCell(),
          m.cell.set(i32.load(method, MethodRecord.Code)),
          br(m.called),
        ]);
    }
  }
  for (const [owner, methods] of Object.entries(INTRINSICS)) {
    for (const [name, each] of Object.entries(methods)) handlers[owner + name] = intrinsic(each);
  }
  return handlers;
}
