/**
 * What every thread of a parallel mark runs, as Wasm. Each has a private stack, and keeps some of its older entries,
 * which lead to the most work, on a shelf. A thread whose stack is empty takes the whole of a shelf, its own
 * if it can.
 */
import { block, br, brIf, type Code, type Local, loop, ret, select, when } from "../../wasm/code.ts";
import { atomic, i32, memory, plus } from "../../wasm/instructions.ts";
import { ModuleBuilder, type WasmFunction } from "../../wasm/module.ts";
import {
  DISCOVERED_BYTES,
  MARKER_STATE_BYTES,
  MAX_MARK_THREADS,
  MarkerField,
  markerState,
  WORK_STACK_TOP,
} from "../layout.ts";
import {
  addDrain,
  constant,
  I32,
  increase,
  RANGE_TAG,
  shiftLeft,
  shiftRight,
  stateIn,
} from "../tracing/drain-kernel.ts";
import { markMacros } from "./mark-kernel.ts";

/** `mark(state)` returns how many entries it popped: 0 if it found none, or has no room to go on. */
export type MarkStep = (state: number) => number;

/** Few enough that a thread restocks its shelf, and sees the end of a slice, within some microseconds. */
const ENTRIES_PER_STEP = 512;
const MAX_SHELF_BYTES = 2048;
const MAX_DISCOVERED_BYTES = 256 * 1024;
const BEING_TAKEN = -1;

function steal(owner: WasmFunction, state: Local, top: Local): Code {
  const [victim, bytes] = [owner.local(I32), owner.local(I32)];
  const isWon = i32.eq(atomic.compareExchange(victim, bytes, constant(BEING_TAKEN), MarkerField.ShelfBytes), bytes);
  return block((done) => [
    victim.set(state),
    loop((next) => [
      when(
        i32.gt_s(bytes.tee(atomic.load(victim, MarkerField.ShelfBytes)), constant(0)),
        when(isWon, [
          memory.copy(top, plus(victim, MarkerField.Shelf), bytes),
          when(
            i32.ne(victim, state),
            i32.store(state, plus(i32.load(victim, MarkerField.Lateness), 1), MarkerField.Lateness),
          ),
          atomic.store(victim, constant(0), MarkerField.ShelfBytes),
          i32.store(state, top.tee(i32.add(top, bytes)), WORK_STACK_TOP),
          br(done),
        ]),
      ),
      increase(victim, MARKER_STATE_BYTES),
      when(i32.eq(victim, constant(markerState(MAX_MARK_THREADS))), victim.set(constant(markerState(0)))),
      brIf(next, i32.ne(victim, state)),
    ]),
    ret(constant(0)),
  ]);
}

/** Shelves the lower half of the top of the stack. */
function restock(owner: WasmFunction, state: Local, top: Local, base: Local): Code {
  const [from, to, bytes] = Array.from({ length: 3 }, () => owner.local(I32));
  // A tagged word is the second of a range's two.
  const keepRangeWhole = (cut: Local): Code => when(i32.and(i32.load(cut), constant(RANGE_TAG)), increase(cut, -4));
  return [
    from.set(plus(top, -2 * MAX_SHELF_BYTES)),
    from.set(select(i32.gt_u(from, base), from, base)),
    keepRangeWhole(from),
    to.set(i32.add(from, shiftLeft(shiftRight(i32.sub(top, from), 3), 2))),
    keepRangeWhole(to),
    when(bytes.tee(i32.sub(to, from)), [
      memory.copy(plus(state, MarkerField.Shelf), from, bytes),
      memory.copy(from, to, i32.sub(top, to)),
      i32.store(state, i32.sub(top, bytes), WORK_STACK_TOP),
      atomic.store(state, bytes, MarkerField.ShelfBytes),
    ]),
  ];
}

/** Exports `mark`. */
export function encodeStealingKernel(): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder();
  const drain = addDrain(module, "mark-in-parallel", {
    ...markMacros(true),
    isFull: (owner, top) => i32.gt_u(top, i32.load(stateIn(owner), MarkerField.StackLimit)),
  });
  const mark = module.addFunction("mark", { parameters: [I32], result: I32 });
  const [state] = mark.parameters;
  const [top, base, popped] = Array.from({ length: 3 }, () => mark.local(I32));
  mark.body = [
    when(i32.gt_u(i32.load(state, DISCOVERED_BYTES), constant(MAX_DISCOVERED_BYTES)), ret(constant(0))),
    when(
      i32.eq(top.tee(i32.load(state, WORK_STACK_TOP)), base.tee(i32.load(state, MarkerField.StackBase))),
      steal(mark, state, top),
    ),
    when(i32.eqz(atomic.load(state, MarkerField.ShelfBytes)), restock(mark, state, top, base)),
    popped.set(i32.sub(constant(ENTRIES_PER_STEP), drain.call(constant(ENTRIES_PER_STEP), state))),
    i32.store(state, i32.add(i32.load(state, MarkerField.Work), popped), MarkerField.Work),
    popped,
  ];
  module.exportFunction(mark);
  return module.encode();
}
