// The Wasm functions through which compiled code reaches the interpreter and the JIT.
import { declareAll, HELPER_SIGNATURES, wordSignature } from "../runtime/emit/helpers.ts";
import { Global } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";
import { br, choose, loop, ret, UNREACHABLE, ValueType, when } from "../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../wasm/instructions.ts";
import { ModuleBuilder, type WasmFunction } from "../wasm/module.ts";

const MAX_POLL_STRIDE = 1024;
/** A prime, so that samples do not fall into step with a loop. */
const METERED_POLL_STRIDE = 1021;

export const pollStrideOf = (vm: Vm): number =>
  Math.min(vm.meter ? METERED_POLL_STRIDE : MAX_POLL_STRIDE, vm.options.switchInterval);

export const SUPPORT_SIGNATURES = {
  /** `(frame, callerFrame)`: finishes the activation in the interpreter. */
  deoptimize: wordSignature(2, false),
  /** `(frame, fault, first, second)` */
  raise: wordSignature(4, false),
  /** `(frame, method, cell)` */
  ensureLinked: wordSignature(3, false),
  /** `(unit, strides)`: whether the code must leave its loop for the interpreter. */
  pollLoop: wordSignature(2, true),
};

export type Support = Readonly<Record<keyof typeof SUPPORT_SIGNATURES, WasmFunction>>;

/**
 * Imports `leaveCompiled(frame)` and `sliceEnded(unit, strides)` from the JIT, and the rest from the interpreter.
 * Without `linkOp` there are no cells, and no code may call `ensureLinked`.
 */
export function emitSupport(pollStride: number, linkOp?: number): ModuleBuilder {
  const module = new ModuleBuilder();
  const { interpretNested, fault, leaveCompiled, sliceEnded } = declareAll(
    {
      interpretNested: wordSignature(2, false),
      fault: HELPER_SIGNATURES.fault,
      leaveCompiled: wordSignature(1, false),
      sliceEnded: wordSignature(2, true),
    },
    (name, signature) => module.importFunction(name, signature),
  );
  const link = linkOp === undefined ? undefined : module.importFunction("link", wordSignature(3, false));
  const support = declareAll(SUPPORT_SIGNATURES, (name, signature) => module.addFunction(name, signature));
  const { deoptimize, raise, ensureLinked, pollLoop } = support;

  // The host frame of the compiled code stays, though its guest frame goes, so the window is charged for it.
  const [frame, callerFrame] = deoptimize.parameters;
  deoptimize.body = [leaveCompiled.call(frame), interpretNested.call(callerFrame, i32.sub(callerFrame, frame))];

  raise.body = [fault.call(...raise.parameters), interpretNested.call(raise.parameters[0], i32.const(0))];

  const [linkingFrame, , cell] = ensureLinked.parameters;
  ensureLinked.body = !link
    ? UNREACHABLE
    : loop((again) => [
        when(i32.ne(i32.load16_u(cell), i32.const(linkOp!)), ret()),
        link.call(...ensureLinked.parameters),
        when(wordAt(Global.LinkedOp), ret()),
        interpretNested.call(linkingFrame, i32.const(0)),
        when(i32.eqz(wordAt(Global.Pending)), br(again)),
      ]);

  pollLoop.body = [
    setWordAt(Global.PollBudget, plus(wordAt(Global.PollBudget), -pollStride)),
    choose(
      ValueType.I32,
      i32.lt_s(wordAt(Global.PollBudget), i32.const(0)),
      sliceEnded.call(...pollLoop.parameters),
      i32.const(0),
    ),
  ];

  for (const each of Object.values(support)) module.exportFunction(each);
  return module;
}
