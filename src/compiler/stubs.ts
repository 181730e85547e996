// The functions that carry a call from one tier to the other. Methods whose Wasm signatures are equal share them.
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { valueTypeOfKind } from "../runtime/emit/context.ts";
import { wordSignature } from "../runtime/emit/helpers.ts";
import { registerStorage } from "../runtime/emit/storage.ts";
import { FixedCell, Frame, Global, MethodRecord } from "../runtime/layout.ts";
import { bytesOfKind } from "../runtime/natives.ts";
import { type Code, ValueType, when } from "../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../wasm/instructions.ts";
import { ModuleBuilder, type Signature, type WasmFunction } from "../wasm/module.ts";
import { kindsOf } from "./ir/control-operators.ts";

/** Of compiled code, given the shorty letters of its result and arguments. */
export function signatureOf(kinds: string): Signature {
  const [result, ...types] = [...kinds].map(valueTypeOfKind);
  return { parameters: [ValueType.I32, ...(types as ValueType[]), ValueType.I32], result };
}

export const shapeOf = (kinds: string): string => kinds.replace(/[^VJFD]/g, "I");

/** Makes a module's exports, given the interpreter's as imports. */
export type Instantiate = (module: ModuleBuilder) => WebAssembly.Exports;

export class Stubs {
  /** The slot of each shape's bridge. Its adapter is in the next. */
  private readonly slots = new Map<string, number>();

  constructor(
    private readonly table: WebAssembly.Table,
    private readonly instantiate: Instantiate,
  ) {}

  /** The slot of a function that has compiled code's signature, and runs the method in the interpreter. */
  bridgeOf(kinds: string): number {
    const shape = shapeOf(kinds);
    let slot = this.slots.get(shape);
    if (slot === undefined) {
      const { bridge, adapter } = this.instantiate(emitStubs(shape));
      slot = this.table.grow(2);
      this.table.set(slot, bridge);
      this.table.set(slot + 1, adapter);
      this.slots.set(shape, slot);
    }
    return slot;
  }

  /** Compiled code calls a known method through its entry, without a test for none. */
  makeCallable(method: RuntimeMethod): void {
    if (method.word(MethodRecord.Entry) === 0) method.setWord(MethodRecord.Entry, this.bridgeOf(kindsOf(method)));
  }

  /** The slot of a function that the interpreter calls to run a method's compiled code. */
  adapterOf(kinds: string): number {
    return this.bridgeOf(kinds) + 1;
  }
}

function emitStubs(kinds: string): ModuleBuilder {
  const module = new ModuleBuilder();
  for (const stub of addStubs(module, importInterpretNested(module), kinds)) module.exportFunction(stub);
  return module;
}

export const importInterpretNested = (module: ModuleBuilder): WasmFunction =>
  module.importFunction("interpretNested", wordSignature(2, false));

export function addStubs(
  module: ModuleBuilder,
  interpretNested: WasmFunction,
  kinds: string,
): [bridge: WasmFunction, adapter: WasmFunction] {
  const signature = signatureOf(kinds);
  const result = signature.result && registerStorage(signature.result);
  let frameBytes: number = Frame.Registers;
  const args = [...kinds.slice(1)].map((kind) => {
    const offset = frameBytes;
    frameBytes += bytesOfKind(kind);
    return { offset, ...registerStorage(valueTypeOfKind(kind)!) };
  });

  const bridge = module.addFunction("bridge", signature);
  const [callerFrame, ...values] = bridge.parameters;
  const frame = bridge.local(ValueType.I32);
  bridge.body = [
    setWordAt(Global.StackTop, frame.tee(plus(callerFrame, -frameBytes))),
    i32.store(frame, i32.const(FixedCell.Start), Frame.Tag),
    i32.store(frame, values[values.length - 1], Frame.Method),
    i32.store(frame, i32.const(frameBytes), Frame.Bytes),
    args.map(({ store, offset }, i) => store(frame, values[i], offset)),
    interpretNested.call(callerFrame, i32.const(0)),
    result ? result.load(i32.const(0), Global.Result) : [],
  ];

  const adapter = module.addFunction("adapter", wordSignature(2, false));
  const [caller, method] = adapter.parameters;
  const loads = args.map(({ load, offset }): Code => load(plus(caller, offset - frameBytes)));
  const call = module.callIndirect(signature, i32.load(method, MethodRecord.Entry), [caller, loads, method]);
  adapter.body = call;
  if (result) {
    // Code that unwinds returns no value, and `Global.Result` may hold that of a native which has just finished.
    const value = adapter.local(result.type);
    adapter.body = [
      value.set(call),
      when(i32.eqz(wordAt(Global.Pending)), result.store(i32.const(0), value, Global.Result)),
    ];
  }
  return [bridge, adapter];
}
