// The out-of-line Wasm functions that emitted code calls. One module defines them, and compiled code imports them
// from it: importing a JavaScript function instead would make the engine compile a wrapper for each module.
import { br, type Code, loop, ret, UNREACHABLE, ValueType, when, whileLoop } from "../../wasm/code.ts";
import { i8x16, i32, i64, type Load, memory, plus, type Store, v128 } from "../../wasm/instructions.ts";
import type { ModuleBuilder, Signature, WasmFunction } from "../../wasm/module.ts";
import { CACHE_KEY_SHIFT, ClassRecord } from "../layout.ts";
import { enterSpareMonitor, exitSpareMonitor } from "./locks.ts";

export function wordSignature(parameters: number, returnsWord: boolean): Signature {
  return { parameters: new Array(parameters).fill(ValueType.I32), result: returnsWord ? ValueType.I32 : undefined };
}

/** Those that only pass their arguments on to the service of the same name. */
const FORWARDED = {
  allocate: wordSignature(3, true),
  allocateString: wordSignature(3, true),
  readClock: wordSignature(2, false),
  identityHash: wordSignature(1, true),
  rememberRange: wordSignature(2, false),
  remainder: { parameters: [ValueType.F64, ValueType.F64], result: ValueType.F64 },
  fault: wordSignature(4, false),
} satisfies Record<string, Signature>;

/** These try the spare monitor before the service of the same name. */
const LOCKING = { enterMonitor: wordSignature(2, true), exitMonitor: wordSignature(1, true) };

export const HELPER_SIGNATURES = {
  ...FORWARDED,
  ...LOCKING,
  findSubtype: wordSignature(2, true),
  findImplementation: wordSignature(2, true),
  copy: wordSignature(3, false),
  mismatch: wordSignature(3, true),
} satisfies Record<string, Signature>;

export type Helpers = Readonly<Record<keyof typeof HELPER_SIGNATURES, WasmFunction>>;

export function declareAll<Name extends string>(
  signatures: Record<Name, Signature>,
  declare: (name: Name, signature: Signature) => WasmFunction,
): Record<Name, WasmFunction> {
  const names = Object.keys(signatures) as Name[];
  return Object.fromEntries(names.map((name) => [name, declare(name, signatures[name])])) as Record<Name, WasmFunction>;
}

/** Imports `runtimeServices`, then defines and exports the helpers. So every other import must come first. */
export function addHelpers(module: ModuleBuilder): Helpers {
  const services = declareAll(
    { ...FORWARDED, ...LOCKING, cacheSubtype: wordSignature(2, true), cacheImplementation: wordSignature(2, true) },
    (name, signature) => module.importFunction(name, signature),
  );
  const helpers = declareAll(HELPER_SIGNATURES, (name, signature) => module.addFunction(name, signature));
  for (const name of Object.keys(FORWARDED) as (keyof typeof FORWARDED)[]) {
    helpers[name].body = services[name].call(...helpers[name].parameters);
  }
  helpers.enterMonitor.body = enterSpareMonitor(helpers.enterMonitor, services.enterMonitor);
  helpers.exitMonitor.body = exitSpareMonitor(helpers.exitMonitor, services.exitMonitor);
  helpers.findSubtype.body = probeCache(helpers.findSubtype, services.cacheSubtype);
  helpers.findImplementation.body = probeCache(helpers.findImplementation, services.cacheImplementation);
  helpers.copy.body = copyBody(helpers.copy);
  helpers.mismatch.body = mismatchBody(helpers.mismatch);
  for (const helper of Object.values(helpers)) module.exportFunction(helper);
  return helpers;
}

function probeCache(owner: WasmFunction, fill: WasmFunction): Code {
  const [record, key] = owner.parameters;
  const [offset, entry] = [owner.local(ValueType.I32), owner.local(ValueType.I32)];
  return [
    offset.set(i32.shr_u(key, i32.const(CACHE_KEY_SHIFT))),
    loop((again) => [
      offset.set(i32.and(offset, i32.load(record, ClassRecord.CacheMask))),
      entry.set(i32.add(i32.load(record, ClassRecord.Cache), offset)),
      when(i32.eq(i32.load(entry), key), ret(i32.load(entry, 4))),
      when(i32.eqz(i32.load(entry)), ret(fill.call(record, key))),
      offset.set(plus(offset, 8)),
      br(again),
    ]),
    UNREACHABLE,
  ];
}

/** `memory.copy` is a call into the engine, which costs more than a short copy does. */
function copyBody(owner: WasmFunction): Code {
  const [to, from, bytes] = owner.parameters;
  // Two pieces that may overlap each other cover the range. Both are loaded before either is stored.
  const twoPieces = (size: number, load: Load, store: Store): Code => {
    const tail = plus(bytes, -size);
    const loadBoth = [to, load(from), i32.add(to, tail), load(i32.add(from, tail))];
    return when(i32.ge_u(bytes, i32.const(size)), [loadBoth, store([], []), store([], []), ret()]);
  };
  return [
    when(i32.gt_u(bytes, i32.const(32)), [memory.copy(to, from, bytes), ret()]),
    twoPieces(16, v128.load, v128.store),
    twoPieces(8, i64.load, i64.store),
    twoPieces(4, i32.load, i32.store),
    twoPieces(2, i32.load16_u, i32.store16),
    when(bytes, i32.store8(to, i32.load8_u(from))),
  ];
}

/** Reads up to 15 bytes past the ranges, which is harmless: the stacks lie beyond the heap. */
function mismatchBody(owner: WasmFunction): Code {
  const [left, right, bytes] = owner.parameters;
  const [at, differing] = [owner.local(ValueType.I32), owner.local(ValueType.I32)];
  return [
    whileLoop(i32.lt_s(at, bytes), [
      differing.set(i8x16.bitmask(i8x16.ne(v128.load(i32.add(left, at)), v128.load(i32.add(right, at))))),
      when(differing, [
        at.set(i32.add(at, i32.ctz(differing))),
        when(i32.lt_s(at, bytes), ret(at)),
        ret(i32.const(-1)),
      ]),
      at.set(plus(at, 16)),
    ]),
    i32.const(-1),
  ];
}
