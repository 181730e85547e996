/**
 * The trace of a full collection. It sets mark bits and totals each page's live bytes. Immortal objects are always
 * marked, so it enters them only through the cards that were ever written. There must be no young objects.
 */
import { type Code, type Local, NOTHING, when } from "../../wasm/code.ts";
import { i32 } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { PAGE_LIVE_BYTES, PAGE_SHIFT } from "../layout.ts";
import { isMarked } from "../spaces/mark-bitmap.ts";
import { PageKind } from "../spaces/page-pool.ts";
import { NULL, type Ref } from "../views.ts";
import { type CardMacros, selectWrittenCards } from "./card-kernel.ts";
import {
  constant,
  I32,
  markBitOf,
  markByteOf,
  measure,
  pushObject,
  setMarkByte,
  shiftLeft,
  shiftRight,
} from "./drain-kernel.ts";
import { type TraceModule, Tracer, traceModule } from "./tracer.ts";

export const isUnmarked = (object: Code): Code => i32.eqz(i32.and(markByteOf(object), markBitOf(object)));

/** Reads the cards of immortal objects that were ever written. */
export const IMMORTAL_CARDS: CardMacros = {
  isPageScanned: (kind) => i32.eq(kind, constant(PageKind.Immortal)),
  selectCards: selectWrittenCards,
  beforeCard: () => NOTHING,
};

export function markSlot(owner: WasmFunction, slot: Local, top: Local, afterMarking?: (object: Local) => Code): Code {
  const [object, marks, bit] = Array.from({ length: 3 }, () => owner.local(I32));
  return when(
    object.tee(i32.load(slot)),
    when(i32.eqz(i32.and(marks.tee(markByteOf(object)), bit.tee(markBitOf(object)))), [
      setMarkByte(object, i32.or(marks, bit)),
      pushObject(top, object),
      afterMarking?.(object) ?? NOTHING,
    ]),
  );
}

/** Adds to the total of the object's page, in the table that belongs to `state`. */
export function addLiveBytes(owner: WasmFunction, object: Local, bytes: Local, state: Code): Code {
  const entry = owner.local(I32);
  return [
    entry.set(i32.add(state, shiftLeft(shiftRight(object, PAGE_SHIFT), 2))),
    i32.store(entry, i32.add(i32.load(entry, PAGE_LIVE_BYTES), bytes), PAGE_LIVE_BYTES),
  ];
}

export function countLiveBytes(owner: WasmFunction, object: Local, shape: Code, state: Code = constant(0)): Code {
  const bytes = owner.local(I32);
  return [measure(bytes, object, shape), addLiveBytes(owner, object, bytes, state)];
}

let compiled: TraceModule | undefined;

export class Marker extends Tracer {
  survivorOf(object: Ref): Ref {
    return isMarked(this.views, object) ? object : NULL;
  }

  protected compile(memory: WebAssembly.Memory): WebAssembly.Module {
    compiled ??= traceModule("mark", {
      ...IMMORTAL_CARDS,
      visitSlot: (owner, slot, top) => markSlot(owner, slot, top),
      beforeScan: countLiveBytes,
      isUnsettled: isUnmarked,
    });
    return compiled(memory);
  }
}
