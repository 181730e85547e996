import { codeOf } from "../linker/method-bodies.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { FixedCell, Frame, Global, MethodRecord } from "../runtime/layout.ts";
import { runtimeServices } from "../runtime/services.ts";
import { cellOf } from "../runtime/stack.ts";
import type { Interpreter } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import { instantiate } from "../wasm/link.ts";
import { CellWriter } from "./cell-writer.ts";
import type { InterpreterCode } from "./module.ts";
import { interpreterServices, OUTERMOST } from "./services.ts";

const FIXED_OPS: readonly (readonly [FixedCell, string])[] = [
  [FixedCell.Start, "start"],
  [FixedCell.Finish, "return-void"],
  [FixedCell.Await, "continue"],
  [FixedCell.Continue, "continue"],
  [FixedCell.Bottom, "exit"],
  [FixedCell.Exit, "exit"],
];

/** The most iterations of a loop that pass before the runtime hears of them. */
const MAX_LOOP_STRIDE = 256;
const NEVER_HOT = 2 ** 31 - 1;

/** The first tier: it starts at once, and keeps the profiles that the compiler reads. */
export class WasmInterpreter implements Interpreter {
  /** Compiled code, by slot. Slot 0 stays empty. */
  readonly table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  /** The runtime's helpers, `link`, and `interpretNested(stop, extraBytes)`, for compiled code to import. */
  readonly exports: WebAssembly.Exports;
  readonly cells: CellWriter;
  private readonly interpret: (stop: number) => void;

  constructor(
    private readonly vm: Vm,
    code: InterpreterCode,
  ) {
    const { i32, memory } = vm.views;
    this.cells = new CellWriter(vm, code.ops);
    for (const [cell, op] of FIXED_OPS) this.cells.setOp(cell, op);
    const stride = Math.min(MAX_LOOP_STRIDE, vm.options.switchInterval);
    i32[Global.LoopMask >> 2] = 2 ** Math.floor(Math.log2(stride)) - 1;
    i32[Global.HotThreshold >> 2] = NEVER_HOT;
    const env = { memory, table: this.table, ...runtimeServices(vm), ...interpreterServices(vm, this.cells) };
    const start = () => instantiate(code.wasm, env);
    this.exports = (vm.host.startInterpreter?.(start) ?? start()).exports;
    this.interpret = this.exports.interpret as (stop: number) => void;
  }

  resume(): void {
    this.interpret(OUTERMOST);
  }

  refreshEntry(method: RuntimeMethod): void {
    const entry = method.word(MethodRecord.Code);
    if (entry !== method.record && !method.isNative) this.cells.setEntryOp(entry, method);
  }

  enterUnhooked(): void {
    const { stack, views, natives, exceptions } = this.vm;
    const start = stack.top;
    const method = stack.methodOf(start);
    if (method.isNative) return natives.call(start, false);
    // The arguments are the last registers, so they stay where they are.
    const [caller, { registers }] = [stack.callerOf(start), codeOf(method)];
    if (caller - Frame.Registers - 4 * registers < views.i32[Global.HardStackLimit >> 2]) {
      return exceptions.overflowStack();
    }
    stack.top = stack.writeFrame(caller, cellOf({ method, index: 0 }), method.record, registers);
  }
}
