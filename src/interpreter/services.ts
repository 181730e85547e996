// The TypeScript half of the interpreter: what its loop calls for whatever is rare.
import type { Address } from "../heap/views.ts";
import { codeOf, verifiedCodeOf } from "../linker/method-bodies.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { intrinsicKeyOf } from "../runtime/emit/intrinsics.ts";
import { GuestError } from "../runtime/guest-error.ts";
import { CELL_BYTES, Global, MethodRecord } from "../runtime/layout.ts";
import type { Work } from "../runtime/meter.ts";
import { frameServices, guestService, type Service } from "../runtime/services.ts";
import { cellOf } from "../runtime/stack.ts";
import type { Vm } from "../runtime/vm.ts";
import { linkCell, linkCellAhead } from "./cell-linker.ts";
import type { CellWriter } from "./cell-writer.ts";
import type { Services } from "./machine.ts";

/** What `stop` is in the interpreter that the scheduler calls. */
export const OUTERMOST = 0;

export function interpreterServices(vm: Vm, writer: CellWriter): Record<keyof Services, Service> {
  const { stack, scheduler, linker } = vm;
  const words = vm.views.i32;

  function pollIfDue(stop: Address): void {
    if (words[Global.PollBudget >> 2] >= 0) return;
    scheduler.poll();
    // The engine swaps its optimised code in only when a function is entered, and here leaving costs nothing.
    if (stop === OUTERMOST) scheduler.requestUnwind();
  }

  /** As `guestService`, for work that a profile shows by name. */
  const meteredService = (work: Work, body: Service): Service =>
    guestService(vm, (frame, a, b, c) => {
      const end = vm.meter?.begin(work);
      try {
        body(frame, a, b, c);
      } finally {
        end?.();
      }
    });

  const link = meteredService("(class loading)", (_frame, record, cell) => {
    const method = linker.methodAt(record);
    const instruction = codeOf(method).instructions[(cell - method.word(MethodRecord.Code)) / CELL_BYTES - 1];
    const finishCell = (): number => linkCell(vm, writer, method, instruction, cell);
    const op = vm.debugger ? vm.debugger.link(cell, finishCell) : finishCell();
    // Loading a class can invalidate compiled code, which must then unwind before anything runs.
    if (words[Global.Pending >> 2] === 0) words[Global.LinkedOp >> 2] = op;
  });

  return {
    ...frameServices(vm),
    prepare: meteredService("(class loading)", (frame) => {
      const method = stack.methodOf(frame);
      method.setWord(MethodRecord.Code, prepare(vm, writer, method));
      vm.debugger?.methodPrepared(method);
    }),
    link(frame, record, cell) {
      words[Global.LinkedOp >> 2] = 0;
      link(frame, record, cell, 0);
    },
    checkEntry: guestService(vm, (frame, frameBytes, stop) => {
      const wanted = stack.callerOf(frame) - frameBytes;
      if (wanted < words[Global.HardStackLimit >> 2] && !scheduler.extendStack(wanted))
        return vm.exceptions.overflowStack();
      if (wanted >= words[Global.StackLimit >> 2]) return pollIfDue(stop);
      if (stop === OUTERMOST) scheduler.openWindow(wanted);
      else scheduler.requestUnwind();
    }),
    methodIsHot: meteredService("(compiler)", (frame) => {
      const method = stack.methodOf(frame);
      if (vm.jit) vm.jit.methodIsHot(method);
      else method.setWord(MethodRecord.Calls, 0);
    }),
    loopEdge(frame, stop) {
      const rounds = words[Global.LoopMask >> 2] + 1;
      stack.top = frame;
      words[Global.PollBudget >> 2] -= rounds;
      pollIfDue(stop);
      // Leaving a loop's code and entering it again deepens the host stack alone.
      if (stop !== OUTERMOST && frame < words[Global.StackLimit >> 2]) scheduler.requestUnwind();
      const end = vm.meter?.begin("(compiler)");
      const slot = vm.jit?.loopIsHot(stack.positionOf(frame), rounds) ?? 0;
      end?.();
      return words[Global.Pending >> 2] === 0 ? slot : 0;
    },
  };
}

/** Does, before the method runs, all the preparing and linking that takes no guest code. */
export function linkAhead(vm: Vm, writer: CellWriter, method: RuntimeMethod): void {
  if (method.word(MethodRecord.Code) === method.record) method.setWord(MethodRecord.Code, prepare(vm, writer, method));
  if (method.isNative || intrinsicKeyOf(method) !== undefined) return;
  for (const [index, instruction] of codeOf(method).instructions.entries()) {
    linkCellAhead(vm, writer, method, instruction, cellOf({ method, index }));
  }
}

/** Returns the method's first cell. */
function prepare(vm: Vm, writer: CellWriter, method: RuntimeMethod): Address {
  const intrinsic = intrinsicKeyOf(method);
  if (intrinsic !== undefined) return writer.writeStub(method, method.owner.descriptor + intrinsic);
  if (method.isNative) return writer.writeStub(method, "native");
  if (method.isAbstract) throw new GuestError("java.lang.AbstractMethodError", `abstract method "${method}"`);
  return writer.writeMethod(method, verifiedCodeOf(vm.linker, method));
}
