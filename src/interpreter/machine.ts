import type { Barrier } from "../heap/collectors/collector.ts";
import type { EmitContext } from "../runtime/emit/context.ts";
import { type Helpers, wordSignature } from "../runtime/emit/helpers.ts";
import { registerStorage } from "../runtime/emit/storage.ts";
import { Fault } from "../runtime/faults.ts";
import { CELL_BYTES, Frame } from "../runtime/layout.ts";
import { br, type Code, Label, type Local, rarely, ValueType } from "../wasm/code.ts";
import { i32, plus } from "../wasm/instructions.ts";
import type { ModuleBuilder, WasmFunction } from "../wasm/module.ts";
import { Cell } from "./cells.ts";

/** Each takes the innermost frame first. services.ts implements them. */
export const SERVICE_SIGNATURES = {
  prepare: wordSignature(1, false),
  link: wordSignature(3, false),
  callNative: wordSignature(1, false),
  checkEntry: wordSignature(3, false),
  methodIsHot: wordSignature(1, false),
  loopEdge: wordSignature(2, true),
  findHandler: wordSignature(2, false),
  expand: wordSignature(1, false),
  continue: wordSignature(1, false),
  exit: wordSignature(1, false),
};

export type Services = Readonly<Record<keyof typeof SERVICE_SIGNATURES, WasmFunction>>;

const MAX_BELOW_BYTES = 64;

/** The code of one operation. It must end by branching to one of the machine's labels. */
export type Handler = (machine: Machine) => Code;

/**
 * The interpreter loop's variables and labels, and the phrases that handlers are written in. No two handlers may compute
 * the same sum from those variables alone: V8 would compute it, and spill it, before every dispatch.
 */
export class Machine implements EmitContext {
  /** The frame below which this activation ends: its host caller's, or 0 for the outermost. */
  readonly stop: Local;
  readonly frame: Local;
  readonly cell: Local;
  readonly op: Local;

  /** Goes on at `Global.StackTop`, after seeing to whatever is pending. */
  readonly resume = new Label();
  /** Runs the cell after `cell` as `op`. */
  readonly dispatch = new Label();
  /** `frame` is a caller's, and `callee` has the table's slot and the method to call. */
  readonly callsCompiled = new Label();
  readonly callee: readonly [slot: Local, method: Local];
  /** `cell` is a method's first, and `frame` its caller's. */
  readonly called = new Label();
  /** A call from `frame` has returned. */
  readonly returned = new Label();
  /** `cell` is the target of a loop edge that has run out of its count. */
  readonly loopEdge = new Label();
  /** Throws the fault whose kind is in `op`. */
  readonly faulted = new Label();
  readonly faultFacts: readonly [Local, Local];

  /** False while an intrinsic is emitted: it runs in its caller's frame, whose tag must stay at the call. */
  ownsFrame = true;
  private readonly temps: Local[] = [];
  private busy = new Set<Local>();
  private bias = 0;

  constructor(
    readonly module: ModuleBuilder,
    private readonly owner: WasmFunction,
    readonly helpers: Helpers,
    readonly services: Services,
    readonly countReceiver: WasmFunction,
    readonly barrier: Barrier,
  ) {
    [this.stop] = owner.parameters;
    const word = (): Local => owner.local(ValueType.I32);
    [this.frame, this.cell, this.op] = [word(), word(), word()];
    this.faultFacts = [word(), word()];
    this.callee = [word(), word()];
  }

  emit(handler: Handler): Code {
    this.busy = new Set();
    this.ownsFrame = true;
    this.bias += 4;
    return handler(this);
  }

  temp(type: ValueType = ValueType.I32): Local {
    let local = this.temps.find((each) => each.type === type && !this.busy.has(each));
    if (!local) {
      local = this.owner.local(type);
      this.temps.push(local);
    }
    this.busy.add(local);
    return local;
  }

  fault(fault: Fault, first?: Code, second?: Code): Code {
    const facts = [first, second].map((fact, i) => (fact === undefined ? [] : this.faultFacts[i].set(fact)));
    return [facts, this.op.set(i32.const(fault)), this.saveCell(), br(this.faulted)];
  }

  safepoint(statement: (frame: Code) => Code): Code {
    return [this.saveCell(), statement(this.frame)];
  }

  saveCell(): Code {
    return this.ownsFrame ? i32.store(this.frame, this.cell, Frame.Tag) : [];
  }

  /** Calls a service, and goes on wherever it has left the stack. */
  serve(service: WasmFunction, ...args: Code[]): Code {
    return [service.call(this.frame, ...args), br(this.resume)];
  }

  word(field: Cell): Code {
    return i32.load(this.cell, field);
  }

  operand(field: Cell): Code {
    return i32.load16_u(this.cell, field);
  }

  /** The address of a register, less `Frame.Registers`. */
  at(register: Code): Code {
    return i32.add(this.frame, i32.shl(register, i32.const(2)));
  }

  get(field: Cell, type: ValueType = ValueType.I32): Code {
    return registerStorage(type).load(this.at(this.operand(field)), Frame.Registers);
  }

  /** Writes register A, and goes on to the next cell. */
  give(value: Code, type: ValueType = ValueType.I32): Code {
    const result = this.temp(type);
    const store = registerStorage(type).store(this.at(this.operand(Cell.A)), result, Frame.Registers);
    return [result.set(value), store, this.next()];
  }

  /** Evaluates `value` once, for a `body` that uses it several times. */
  with(value: Code, body: (local: Local) => Code, type: ValueType = ValueType.I32): Code {
    const local = this.temp(type);
    return [local.set(value), body(local)];
  }

  withObject(value: Code, body: (object: Local) => Code): Code {
    return this.with(value, (object) => [rarely(i32.eqz(object), this.fault(Fault.NullPointer)), body(object)]);
  }

  /** A base and an offset for the address that lies this far below `frame`. No other handler has that base. */
  below(bytes: number): [base: Code, offset: number] {
    return [plus(this.frame, -MAX_BELOW_BYTES - this.bias), MAX_BELOW_BYTES + this.bias - bytes];
  }

  nextOp(): Code {
    return i32.load16_u(this.cell, CELL_BYTES + Cell.Op);
  }

  next(op: Code = this.nextOp()): Code {
    return [this.op.set(op), br(this.dispatch)];
  }

  jump(target: Code, op?: Code): Code {
    return [this.cell.set(plus(target, -CELL_BYTES)), this.next(op)];
  }

  popFrame(): Code {
    return this.frame.set(i32.add(this.frame, i32.load(this.frame, Frame.Bytes)));
  }
}
