/**
 * How the generational collector marks its old space, as Wasm. The same phrases serve the whole mark, its slices, the
 * helper threads and the scavenges that run meanwhile. They leave young and immortal objects alone.
 */
import { type Code, type Local, rarely, when } from "../../wasm/code.ts";
import { atomic, i32, plus, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import {
  BITMAP_SHIFT,
  CARD_SHIFT,
  CARD_TABLE,
  Card,
  markerState,
  REACHED_BITMAP,
  SCAVENGE_WATCH,
  Watch,
  WORK_STACK_TOP,
} from "../layout.ts";
import { PageKind } from "../spaces/page-pool.ts";
import {
  constant,
  I32,
  markBitOf,
  pageKindAt,
  pushObject,
  shiftRight,
  stateIn,
  type TraceMacros,
} from "../tracing/drain-kernel.ts";
import { addLiveBytes, countLiveBytes } from "../tracing/marker.ts";

const MAIN_STATE = markerState(0);

const isOldKind = (kind: Code): Code => i32.le_u(plus(kind, -PageKind.Old), constant(PageKind.Large - PageKind.Old));
const byteIndexOf = (object: Code): Code => shiftRight(object, BITMAP_SHIFT);
const reachedByteOf = (object: Code): Code => i32.load8_u(byteIndexOf(object), REACHED_BITMAP);
const isWatching = (watch: Watch): Code => i32.and(wordAt(SCAVENGE_WATCH), constant(watch));

/** Runs `then` once for each object. Of threads that race for one, only an atomic operation can pick the winner. */
function reach(owner: WasmFunction, object: Local, isRacing: boolean, then: Code): Code {
  const [marks, bit] = [owner.local(I32), owner.local(I32)];
  return when(
    i32.eqz(i32.and(marks.tee(reachedByteOf(object)), bit.tee(markBitOf(object)))),
    isRacing
      ? when(i32.eqz(i32.and(atomic.or8(byteIndexOf(object), bit, REACHED_BITMAP), bit)), then)
      : [i32.store8(byteIndexOf(object), i32.or(marks, bit), REACHED_BITMAP), then],
  );
}

/** A dirty card needs no note: the scavenge that cleans it comes back here. */
function noteIfSparse(slot: Local, kind: Code): Code {
  const card = shiftRight(slot, CARD_SHIFT);
  return rarely(
    i32.eq(kind, constant(PageKind.Sparse)),
    when(i32.eqz(i32.load8_u(card, CARD_TABLE)), i32.store8(card, constant(Card.Written), CARD_TABLE)),
  );
}

export function markMacros(isRacing: boolean): TraceMacros {
  return {
    visitSlot(owner, slot, top) {
      const [object, kind] = [owner.local(I32), owner.local(I32)];
      return when(
        object.tee(i32.load(slot)),
        when(isOldKind(kind.tee(pageKindAt(object))), [
          noteIfSparse(slot, kind),
          reach(owner, object, isRacing, pushObject(top, object)),
        ]),
      );
    },
    beforeScan: (owner, object, shape) => countLiveBytes(owner, object, shape, stateIn(owner)),
    beforeReferent: (_, slot, referent) => noteIfSparse(slot, pageKindAt(referent)),
    isUnsettled: (referent) =>
      i32.and(isOldKind(pageKindAt(referent)), i32.eqz(i32.and(reachedByteOf(referent), markBitOf(referent)))),
  };
}

/** For a scavenge that leaves `slot` holding `object`. If that is old, the mark and the compaction hear of it. */
export function watchSlot(owner: WasmFunction, slot: Local, object: Local): Code {
  const top = owner.local(I32);
  const pushForMarker = [
    i32.store(top.tee(wordAt(MAIN_STATE + WORK_STACK_TOP)), object),
    i32.store(constant(MAIN_STATE), plus(top, 4), WORK_STACK_TOP),
  ];
  return rarely(wordAt(SCAVENGE_WATCH), [
    noteIfSparse(slot, pageKindAt(object)),
    when(isWatching(Watch.Marks), when(isOldKind(pageKindAt(object)), reach(owner, object, false, pushForMarker))),
  ]);
}

/** The scavenge itself scans what it promotes, so the marker need not. */
export function reachPromoted(owner: WasmFunction, copy: Local, bytes: Local): Code {
  return rarely(
    isWatching(Watch.Marks),
    reach(owner, copy, false, addLiveBytes(owner, copy, bytes, constant(MAIN_STATE))),
  );
}
