// Emits the interpreter: one Wasm loop around a jump table. Calls between interpreted methods stay inside the loop.
import type { Barrier } from "../heap/collectors/collector.ts";
import { addHelpers, declareAll, wordSignature } from "../runtime/emit/helpers.ts";
import { CELL_BYTES, Frame, Global, Pending } from "../runtime/layout.ts";
import {
  br,
  brTable,
  type Code,
  Label,
  labelledBlock,
  labelledLoop,
  rarely,
  ret,
  select,
  UNREACHABLE,
  ValueType,
  when,
} from "../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../wasm/instructions.ts";
import { ModuleBuilder, type WasmFunction } from "../wasm/module.ts";
import { Cell } from "./cells.ts";
import { callHandlers, countReceiverBody, openWindow } from "./handlers/calls.ts";
import { controlHandlers } from "./handlers/control.ts";
import { objectHandlers } from "./handlers/objects.ts";
import { valueHandlers } from "./handlers/values.ts";
import { type Handler, Machine, SERVICE_SIGNATURES } from "./machine.ts";

/** The boot image stores this, so that a run need not emit it again. */
export interface InterpreterCode {
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** Each handler's number, by name. */
  readonly ops: Readonly<Record<string, number>>;
}

/** What an activation of the interpreter takes from the stack window, to stand for its host frames. */
const ACTIVATION_BYTES = 64;

/** The barrier changes no handler's number, so the cells of a boot image suit every interpreter. */
export function emitInterpreter(barrier: Barrier): InterpreterCode {
  const named = { ...callHandlers(), ...controlHandlers(), ...valueHandlers(), ...objectHandlers() };
  const handlers = [...new Set(Object.values(named))];
  const module = new ModuleBuilder();
  const services = declareAll(SERVICE_SIGNATURES, (name, signature) => module.importFunction(name, signature));
  const helpers = addHelpers(module);
  const countReceiver = module.addFunction("countReceiver", wordSignature(2, false));
  countReceiver.body = countReceiverBody(countReceiver);
  const interpret = module.addFunction("interpret", wordSignature(1, false));
  interpret.body = mainLoop(new Machine(module, interpret, helpers, services, countReceiver, barrier), handlers, named);
  const interpretNested = module.addFunction("interpretNested", wordSignature(2, false));
  interpretNested.body = nestedBody(interpretNested, interpret);
  const link = module.addFunction("link", SERVICE_SIGNATURES.link);
  link.body = services.link.call(...link.parameters);
  for (const exported of [interpret, interpretNested, link]) module.exportFunction(exported);
  const ops = Object.fromEntries(Object.entries(named).map(([name, handler]) => [name, handlers.indexOf(handler)]));
  return { wasm: module.encode(), ops };
}

export function nestedBody(owner: WasmFunction, interpret: WasmFunction): Code {
  const [stop, extraBytes] = owner.parameters;
  const [limit, hard] = [owner.local(ValueType.I32), wordAt(Global.HardStackLimit)];
  return [
    setWordAt(Global.StackLimit, i32.add(limit.tee(wordAt(Global.StackLimit)), plus(extraBytes, ACTIVATION_BYTES))),
    interpret.call(stop),
    setWordAt(Global.StackLimit, select(i32.gt_s(limit, hard), limit, hard)),
  ];
}

/** Nests `body` in a block for each case, so that a branch to a case's label runs its code. */
function withCases(body: Code, cases: readonly (readonly [Label, Code])[]): Code {
  return cases.reduce<Code>((inner, [label, code]) => [labelledBlock(label, inner), code], body);
}

function mainLoop(m: Machine, handlers: readonly Handler[], named: Record<string, Handler>): Code {
  const cases = handlers.map((handler) => [new Label(), m.emit(handler)] as const);
  const labels = cases.map(([label]) => label);
  /** Runs the cell after `cell`. A test for the likeliest handler is cheaper than a dispatch. */
  const expecting = (handler: Handler): Code => [
    when(i32.ne(m.nextOp(), i32.const(handlers.indexOf(handler))), m.next()),
    m.cell.set(plus(m.cell, CELL_BYTES)),
    m.emit(handler),
  ];
  const tails = [
    [m.called, [m.cell.set(plus(m.cell, -CELL_BYTES)), expecting(named.enter)]],
    [m.faulted, [m.helpers.fault.call(m.frame, m.op, ...m.faultFacts), br(m.resume)]],
    [m.loopEdge, m.emit(loopEdge)],
    [m.callsCompiled, callCompiled(m)],
    [m.returned, [returned(m), expecting(named["move-result"])]],
  ] as const;
  const dispatch = labelledLoop(m.dispatch, [
    m.cell.set(plus(m.cell, CELL_BYTES)),
    withCases(brTable(m.op, labels, labels[0]), [...cases, ...tails]),
  ]);
  // Each loop costs a check of the host's stack, so no other lies around the handlers.
  return [labelledLoop(m.resume, [resume(m), dispatch]), UNREACHABLE];
}

export const isUnwinding = (): Code => i32.and(wordAt(Global.Pending), i32.const(Pending.Unwind));
export const isCompiled = (tag: Code): Code => i32.and(tag, i32.const(Frame.CompiledBit));

function resume(m: Machine): Code {
  return [
    when(i32.or(i32.eq(m.frame.tee(wordAt(Global.StackTop)), m.stop), isUnwinding()), ret()),
    rarely(wordAt(Global.Pending), m.serve(m.services.findHandler, m.stop)),
    rarely(isCompiled(m.cell.tee(i32.load(m.frame))), m.serve(m.services.expand)),
    m.op.set(m.operand(Cell.Op)),
    m.cell.set(plus(m.cell, -CELL_BYTES)),
  ];
}

/** Leaves `cell` at the call. */
function returned(m: Machine): Code {
  return [
    when(i32.eq(m.frame, m.stop), ret()),
    rarely(isCompiled(m.cell.tee(i32.load(m.frame))), [
      m.services.expand.call(m.frame),
      m.cell.set(i32.load(m.frame.tee(wordAt(Global.StackTop)))),
    ]),
  ];
}

/** Calls an adapter or a loop's entry, and falls through to `returned`. */
function callCompiled(m: Machine): Code {
  const [slot, method] = m.callee;
  return [
    when(i32.eqz(m.stop), openWindow(m.frame)),
    m.module.callIndirect(wordSignature(2, false), slot, [m.frame, method]),
    // Code that unwound has left its frames on the stack; code that threw has not.
    rarely(wordAt(Global.Pending), [when(i32.eqz(isUnwinding()), setWordAt(Global.StackTop, m.frame)), br(m.resume)]),
  ];
}

/** Falls through to `callCompiled`. */
function loopEdge(m: Machine): Code {
  const [slot, method] = m.callee;
  return [
    m.saveCell(),
    when(i32.eqz(slot.tee(m.services.loopEdge.call(m.frame, m.stop))), br(m.resume)),
    method.set(i32.load(m.frame, Frame.Method)),
    m.popFrame(),
  ];
}
