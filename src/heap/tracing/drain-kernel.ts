/**
 * The loop that both the scavenger and the marker run, as Wasm. It pops the work stack and applies one macro to each
 * slot, so no graph needs recursion. It makes no calls, because V8 would then keep its variables in memory: what it
 * needs from TypeScript, it asks for by returning.
 *
 * A stack entry is an object to scan (one word), or a range of slots (two: the end, then the start plus RANGE_TAG).
 * A zero word marks the bottom.
 */
import {
  br,
  brIf,
  type Code,
  Label,
  type Local,
  labelledBlock,
  loop,
  NOTHING,
  rarely,
  ValueType,
  when,
  whileLoop,
} from "../../wasm/code.ts";
import { i32, plus } from "../../wasm/instructions.ts";
import type { ModuleBuilder, WasmFunction } from "../../wasm/module.ts";
import {
  ARRAY_DATA_OFFSET,
  BITMAP_SHIFT,
  DISCOVERED_BYTES,
  DISCOVERED_LIST,
  FIRST_WEAK_KIND,
  LENGTH_OFFSET,
  LOCK_WORD_OFFSET,
  MARK_BITMAP,
  OBJECT_ALIGNMENT,
  PAGE_KINDS,
  PAGE_SHIFT,
  STRING_DOUBLE_SIZE_BIT,
  WORK_STACK_TOP,
} from "../layout.ts";
import { ShapeField, ShapeKind } from "../shape.ts";

export const RANGE_TAG = 1;
/** Longer ranges are halved, which bounds the stack and the time between checks of the budget, and lets threads share. */
const RANGE_STEP_BYTES = 512;
/**
 * No more than this is cut off the front of a range at once, so threads that share an array take turns along it.
 * Programs fill arrays in the order of allocation and link back to earlier elements, which are then already marked.
 */
const RANGE_PIECE_BYTES = 16 * 1024;

export const I32 = ValueType.I32;
export const constant = i32.const;
export const shiftRight = (value: Code, bits: number): Code => i32.shr_u(value, constant(bits));
export const shiftLeft = (value: Code, bits: number): Code => i32.shl(value, constant(bits));
export const increase = (local: Local, amount: number): Code => local.set(plus(local, amount));

export const pageKindAt = (address: Code): Code => i32.load8_u(shiftRight(address, PAGE_SHIFT), PAGE_KINDS);
export const shapeKindOf = (shape: Code): Code => i32.load8_u(shape, ShapeField.Kind);
export const markByteOf = (object: Code): Code => i32.load8_u(shiftRight(object, BITMAP_SHIFT), MARK_BITMAP);
export const markBitOf = (object: Code): Code => i32.shl(constant(1), i32.and(shiftRight(object, 3), constant(7)));
export const setMarkByte = (object: Code, value: Code): Code =>
  i32.store8(shiftRight(object, BITMAP_SHIFT), value, MARK_BITMAP);

export const pushObject = (top: Local, object: Code): Code => [i32.store(top, object), increase(top, 4)];
export const pushRange = (top: Local, start: Code, end: Code): Code => [
  i32.store(top, end),
  i32.store(top, plus(start, RANGE_TAG), 4),
  increase(top, 8),
];

export const elementsEnd = (array: Code): Code =>
  i32.add(plus(array, ARRAY_DATA_OFFSET), shiftLeft(i32.load(array, LENGTH_OFFSET), 2));

/** `sizeOf`, as a statement that sets `bytes`. */
export function measure(bytes: Local, object: Local, shape: Code): Code {
  const elementShift = i32.or(
    i32.load8_u(shape, ShapeField.ElementShift),
    i32.and(
      i32.eq(shapeKindOf(shape), constant(ShapeKind.String)),
      i32.and(i32.load(object, LOCK_WORD_OFFSET), constant(STRING_DOUBLE_SIZE_BIT)),
    ),
  );
  const unrounded = i32.add(bytes, i32.shl(i32.load(object, LENGTH_OFFSET), elementShift));
  return [
    bytes.set(i32.load(shape, ShapeField.BaseBytes)),
    when(
      i32.lt_u(shapeKindOf(shape), constant(ShapeKind.Instance)),
      bytes.set(i32.and(plus(unrounded, OBJECT_ALIGNMENT - 1), constant(-OBJECT_ALIGNMENT))),
    ),
  ];
}

/** What distinguishes one trace from another. Each macro may add locals to `owner`. */
export interface TraceMacros {
  /** `retryLater` leaves the kernel. The slot is visited again by its next call, perhaps with those before it. */
  visitSlot(owner: WasmFunction, slot: Local, top: Local, retryLater: Code): Code;
  beforeScan(owner: WasmFunction, object: Local, shape: Local): Code;
  /** Runs when a range is popped. All its slots have one holder, if any. */
  beforeRange?(owner: WasmFunction, start: Local): Code;
  /** Whether this trace has yet to settle a reference object's non-null referent. */
  isUnsettled(referent: Local): Code;
  /** Runs first, for the same referent. */
  beforeReferent?(owner: WasmFunction, slot: Local, referent: Local): Code;
  /** Whether to leave the kernel before the next entry. */
  isFull?(owner: WasmFunction, top: Local): Code;
}

/** Where the running thread's control words and tables are. See `markerState`. */
export const stateIn = (drain: WasmFunction): Local => drain.parameters[1];

/** `drain(budget, state)` pops at most that many entries, and returns how many more it could have. */
export type Drain = (budget: number, state: number) => number;

/** Exports `drain`. */
export function addDrain(module: ModuleBuilder, name: string, macros: TraceMacros): WasmFunction {
  const drain = module.addFunction(name, { parameters: [I32, I32], result: I32 });
  const [budget, state] = drain.parameters;
  const [top, object, shape, kind, mask, slot, end, cursor] = Array.from({ length: 8 }, () => drain.local(I32));
  const pushSlot = pushRange(top, slot, plus(slot, 4));
  const done = new Label();

  const scanFarFields = [
    cursor.set(i32.load(shape, ShapeField.FarOffsets)),
    whileLoop(i32.load(cursor), [slot.set(i32.add(object, i32.load(cursor))), pushSlot, increase(cursor, 4)]),
  ];
  const discover = [
    i32.store(i32.add(state, i32.load(state, DISCOVERED_BYTES)), object, DISCOVERED_LIST),
    i32.store(state, plus(i32.load(state, DISCOVERED_BYTES), 4), DISCOVERED_BYTES),
  ];
  const scanReferent = [
    slot.set(i32.add(object, i32.load16_u(shape, ShapeField.ReferentOffset))),
    when(
      i32.lt_u(kind, i32.load(state, FIRST_WEAK_KIND)),
      pushSlot,
      when(cursor.tee(i32.load(slot)), [
        macros.beforeReferent?.(drain, slot, cursor) ?? NOTHING,
        when(macros.isUnsettled(cursor), discover),
      ]),
    ),
  ];
  const scanInstance = [
    rarely(i32.load(shape, ShapeField.FarOffsets), scanFarFields),
    rarely(i32.gt_u(kind, constant(ShapeKind.Instance)), scanReferent),
    when(
      mask.tee(i32.load(shape, ShapeField.ReferenceMask)),
      loop((nextField) => [
        slot.set(i32.add(object, shiftLeft(i32.ctz(mask), 2))),
        macros.visitSlot(drain, slot, top, [pushObject(top, object), br(done)]),
        brIf(nextField, mask.tee(i32.and(mask, plus(mask, -1)))),
      ]),
    ),
  ];
  const scanRange = [
    whileLoop(i32.gt_u(i32.sub(end, slot), constant(RANGE_STEP_BYTES)), [
      cursor.set(shiftLeft(shiftRight(i32.sub(end, slot), 3), 2)),
      when(i32.gt_u(cursor, constant(RANGE_PIECE_BYTES)), cursor.set(constant(RANGE_PIECE_BYTES))),
      cursor.set(i32.add(slot, cursor)),
      pushRange(top, cursor, end),
      end.set(cursor),
    ]),
    whileLoop(i32.lt_u(slot, end), [
      macros.visitSlot(drain, slot, top, [pushRange(top, slot, end), br(done)]),
      increase(slot, 4),
    ]),
  ];

  drain.body = [
    top.set(i32.load(state, WORK_STACK_TOP)),
    labelledBlock(
      done,
      loop((next) => [
        brIf(done, i32.eqz(budget), "unlikely"),
        macros.isFull ? brIf(done, macros.isFull(drain, top), "unlikely") : NOTHING,
        brIf(done, i32.eqz(object.tee(i32.load(plus(top, -4)))), "unlikely"),
        increase(budget, -1),
        increase(top, -4),
        when(
          i32.and(object, constant(RANGE_TAG)),
          [
            slot.set(plus(object, -RANGE_TAG)),
            end.set(i32.load(top.tee(plus(top, -4)))),
            macros.beforeRange?.(drain, slot) ?? NOTHING,
          ],
          [
            shape.set(i32.load(object)),
            macros.beforeScan(drain, object, shape),
            when(i32.ge_u(kind.tee(shapeKindOf(shape)), constant(ShapeKind.Instance)), [scanInstance, br(next)]),
            brIf(next, i32.ne(kind, constant(ShapeKind.ReferenceArray))),
            slot.set(plus(object, ARRAY_DATA_OFFSET)),
            end.set(elementsEnd(object)),
          ],
        ),
        scanRange,
        br(next),
      ]),
    ),
    i32.store(state, top, WORK_STACK_TOP),
    budget,
  ];
  module.exportFunction(drain, "drain");
  return drain;
}
