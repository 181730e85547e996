/**
 * A marker that runs in slices while the program stores into the heap. A card that is dirtied meanwhile is read again
 * at the end, so an object may be scanned twice: its bytes are counted when it is marked.
 */
import { NOTHING } from "../../wasm/code.ts";
import { i32 } from "../../wasm/instructions.ts";
import { Card, PAGE_BYTES, PAGES_START } from "../layout.ts";
import type { ShapeKind } from "../shape.ts";
import { isMarked, markLive } from "../spaces/mark-bitmap.ts";
import { PageKind } from "../spaces/page-pool.ts";
import { type Address, NULL } from "../views.ts";
import { cleanCard, selectWrittenCards } from "./card-kernel.ts";
import { constant } from "./drain-kernel.ts";
import { countLiveBytes, isUnmarked, Marker, markSlot } from "./marker.ts";
import type { RootSet } from "./roots.ts";
import { type TraceModule, traceModule } from "./tracer.ts";

let compiled: TraceModule | undefined;

export class IncrementalMarker extends Marker {
  /** The first pause: marks what the roots hold and cleans the cards. No mortal object may be marked yet. */
  start(roots: RootSet, firstWeakKind: ShapeKind): void {
    const { pool } = this;
    this.begin(firstWeakKind);
    for (let page = PAGES_START; page < pool.touchedEnd; page += PAGE_BYTES) {
      if (pool.kindAt(page) !== PageKind.Immortal) pool.setCards(page, page + PAGE_BYTES, Card.Clean);
    }
    this.pushCards();
    // A slot of a guest stack may hold a number by the next slice, so each root is read now.
    roots.forEachStrongSlot((slot: Address): void => {
      const object = this.views.loadRef(slot);
      if (object === NULL || isMarked(this.views, object)) return;
      markLive(this.views, object);
      this.pushObject(object);
    });
  }

  protected override compile(memory: WebAssembly.Memory): WebAssembly.Module {
    compiled ??= traceModule("mark-in-slices", {
      visitSlot: (owner, slot, top) =>
        markSlot(owner, slot, top, (object) => countLiveBytes(owner, object, i32.load(object))),
      beforeScan: () => NOTHING,
      isUnsettled: isUnmarked,
      isPageScanned: (kind) => i32.ne(kind, constant(PageKind.Free)),
      selectCards: selectWrittenCards,
      beforeCard: cleanCard,
    });
    return compiled(memory);
  }
}
