// The module that every release build starts with. It resumes frames, and starts calls.
//
// Plain code is a function `(frame, index)` that runs a frame of dex registers from an instruction. It answers
// `Outcome.Ended` as compiled code returns, or `Outcome.Left` if the thread is to go on from `Global.StackTop`.
import type { Barrier } from "../../heap/collectors/collector.ts";
import { openWindow } from "../../interpreter/handlers/calls.ts";
import { isCompiled, isUnwinding, nestedBody } from "../../interpreter/module.ts";
import { addHelpers, declareAll, type Helpers, wordSignature } from "../../runtime/emit/helpers.ts";
import { CELL_BYTES, FixedCell, Frame, Global, MethodRecord } from "../../runtime/layout.ts";
import { br, brIf, type Code, type Local, loop, rarely, ret, select, ValueType, when } from "../../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import { ModuleBuilder, type Signature, type WasmFunction } from "../../wasm/module.ts";

export const enum Outcome {
  Ended,
  Left,
}

export const ENDED: Code = i32.const(Outcome.Ended);
export const LEFT: Code = i32.const(Outcome.Left);

export const PLAIN_SIGNATURE = wordSignature(2, true);
const ADAPTER_SIGNATURE = wordSignature(2, false);

/** Each takes the innermost frame first. The engine compiles a wrapper for each signature, so they are the helpers'. */
const SERVICE_SIGNATURES = {
  checkEntry: wordSignature(2, false),
  callNative: wordSignature(2, false),
  findHandler: wordSignature(2, false),
  expand: wordSignature(2, false),
  continue: wordSignature(2, false),
  exit: wordSignature(2, false),
  poll: wordSignature(2, false),
  initialize: wordSignature(2, false),
  fail: wordSignature(2, false),
  computeConstant: wordSignature(4, false),
};

/** What a plain call takes from the stack window, besides its frame, to stand for its host frames. */
const CALL_BYTES = 32;

const wordsToBytes = (words: Code): Code => plus(i32.shl(words, i32.const(2)), Frame.Registers);
const callerOf = (frame: Code): Code => i32.add(frame, i32.load(frame, Frame.Bytes));
const firstCellOf = (frame: Code): Code => plus(i32.load(i32.load(frame, Frame.Method), MethodRecord.Code), CELL_BYTES);

export const markAt = (frame: Code, index: Code): Code =>
  i32.store(frame, i32.add(firstCellOf(frame), i32.mul(index, i32.const(CELL_BYTES))), Frame.Tag);

export class Core {
  readonly module = new ModuleBuilder({ hasNames: false });
  private readonly services = declareAll(SERVICE_SIGNATURES, (name, signature) =>
    this.module.importFunction(name, signature),
  );
  readonly helpers: Helpers = addHelpers(this.module);
  private readonly run = this.add("run", wordSignature(1, false));
  /** `(frame, method)`: calls with the arguments that lie below the frame, and gives non-zero if that must leave. */
  readonly invoke = this.module.addFunction("invoke", wordSignature(2, true));

  constructor(readonly barrier: Barrier) {
    const nested = this.add("interpretNested", wordSignature(2, false));
    const native = this.add("native", PLAIN_SIGNATURE);
    const [frame] = native.parameters;
    nested.body = nestedBody(nested, this.run);
    native.body = [i32.store(frame, i32.const(FixedCell.Start)), this.serve("callNative", frame), LEFT];
    this.run.body = this.runBody();
    this.invoke.body = this.invokeBody();
  }

  add(name: string, signature: Signature): WasmFunction {
    const added = this.module.addFunction(name, signature);
    this.module.exportFunction(added);
    return added;
  }

  serve(name: keyof typeof SERVICE_SIGNATURES, ...args: Code[]): Code {
    const service = this.services[name];
    return service.call(...service.parameters.map((_, position) => args[position] ?? i32.const(0)));
  }

  /** Gives the frame to an optimised loop, which ends as an adapter does. The value is an `Outcome`. */
  enterLoop(frame: Code, slot: Code): Code {
    const operands = [callerOf(frame), i32.load(frame, Frame.Method)];
    return [this.module.callIndirect(ADAPTER_SIGNATURE, slot, operands), ENDED];
  }

  /** Sets `outcome` by calling `method`, whose arguments lie below `caller`. */
  private enter(owner: WasmFunction, caller: Code, method: Code, outcome: Local): Code {
    const [frame, bytes, word] = [0, 0, 0].map(() => owner.local(ValueType.I32));
    const pushFrame = (words: Code): Code => [
      i32.store(frame.tee(i32.sub(caller, bytes.tee(wordsToBytes(words)))), method, Frame.Method),
      i32.store(frame, bytes, Frame.Bytes),
    ];
    const [registers, plain] = [i32.load16_u(method, MethodRecord.Registers), i32.load(method, MethodRecord.PlainSlot)];
    const adapter = i32.load(method, MethodRecord.Adapter);
    const obstacles = [
      i32.lt_s(word, i32.const(0)),
      i32.eqz(i32.or(plain, adapter)),
      i32.lt_s(caller, wordAt(Global.StackLimit)),
      i32.lt_s(i32.sub(caller, wordsToBytes(registers)), wordAt(Global.HardStackLimit)),
    ];
    const check = [
      pushFrame(i32.load16_u(method, MethodRecord.ArgumentWords)),
      i32.store(frame, i32.const(FixedCell.Start)),
      this.serve("checkEntry", frame),
      outcome.set(LEFT),
    ];
    const call = when(
      word.tee(adapter),
      [this.module.callIndirect(ADAPTER_SIGNATURE, word, [caller, method]), outcome.set(ENDED)],
      [pushFrame(registers), outcome.set(this.module.callIndirect(PLAIN_SIGNATURE, plain, [frame, i32.const(0)]))],
    );
    return [
      setWordAt(Global.PollBudget, word.tee(plus(wordAt(Global.PollBudget), -1))),
      rarely(
        obstacles.reduce((any, each) => i32.or(any, each)),
        check,
        call,
      ),
    ];
  }

  private invokeBody(): Code {
    const [frame, method] = this.invoke.parameters;
    const [limit, outcome] = [0, 0].map(() => this.invoke.local(ValueType.I32));
    const hard = wordAt(Global.HardStackLimit);
    return [
      setWordAt(Global.StackLimit, plus(limit.tee(wordAt(Global.StackLimit)), CALL_BYTES)),
      this.enter(this.invoke, frame, method, outcome),
      when(outcome, this.run.call(frame)),
      setWordAt(Global.StackLimit, select(i32.gt_s(limit, hard), limit, hard)),
      rarely(wordAt(Global.Pending), [afterThrowFrom(frame), ret(LEFT)]),
      i32.const(0),
    ];
  }

  /** Runs frames until `stop` is the innermost, or the stack unwinds. */
  private runBody(): Code {
    const { run } = this;
    const [stop] = run.parameters;
    const [frame, tag, caller, method, outcome] = [0, 0, 0, 0, 0].map(() => run.local(ValueType.I32));
    const isAt = (...cells: FixedCell[]): Code =>
      cells.map((cell) => i32.eq(tag, i32.const(cell))).reduce((any, each) => i32.or(any, each));
    const index = i32.div_u(i32.sub(tag, firstCellOf(frame)), i32.const(CELL_BYTES));
    const resumePlain = this.module.callIndirect(PLAIN_SIGNATURE, i32.load(method, MethodRecord.PlainSlot), [
      frame,
      index,
    ]);
    return loop((again) => [
      when(i32.or(i32.eq(frame.tee(wordAt(Global.StackTop)), stop), isUnwinding()), ret()),
      rarely(wordAt(Global.Pending), [this.serve("findHandler", frame, stop), br(again)]),
      rarely(isCompiled(tag.tee(i32.load(frame))), [this.serve("expand", frame), br(again)]),
      rarely(isAt(FixedCell.Await, FixedCell.Continue), [this.serve("continue", frame), br(again)]),
      rarely(isAt(FixedCell.Bottom, FixedCell.Exit), [this.serve("exit", frame), br(again)]),
      caller.set(callerOf(frame)),
      method.set(i32.load(frame, Frame.Method)),
      when(i32.eqz(stop), openWindow(frame)),
      when(
        isAt(FixedCell.Start),
        this.enter(run, caller, method, outcome),
        when(isAt(FixedCell.Finish), outcome.set(ENDED), outcome.set(resumePlain)),
      ),
      brIf(again, outcome),
      rarely(wordAt(Global.Pending), [afterThrowFrom(caller), br(again)]),
      when(i32.eq(caller, stop), ret()),
      setWordAt(Global.StackTop, caller),
      rarely(isCompiled(i32.load(caller)), this.serve("expand", caller)),
      i32.store(frame.tee(wordAt(Global.StackTop)), plus(i32.load(frame), CELL_BYTES)),
      br(again),
    ]);
  }
}

/** Code that unwound has left its frames on the stack; code that threw has not. */
const afterThrowFrom = (caller: Code): Code => when(i32.eqz(isUnwinding()), setWordAt(Global.StackTop, caller));
