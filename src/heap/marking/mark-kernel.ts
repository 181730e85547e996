/**
 * How the generational collector marks its old space, as Wasm. The same phrases serve the whole mark, its slices, the
 * helper threads and the scavenges that run meanwhile. They leave immortal objects alone, and in slices young ones.
 */
import { type Code, drop, type Local, rarely, select, when, whileLoop } from "../../wasm/code.ts";
import { atomic, i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import {
  BITMAP_SHIFT,
  CARD_SHIFT,
  CARD_TABLE,
  Card,
  HOLDER_WATCH,
  MARK_BITMAP,
  MARKED_KINDS,
  markerState,
  PAGE_OWNERS,
  PAGE_SHIFT,
  REACHED_BITMAP,
  SCAVENGE_WATCH,
  Watch,
  WORK_STACK_TOP,
} from "../layout.ts";
import { BLOCK_BYTES } from "../spaces/mark-bitmap.ts";
import { PageKind } from "../spaces/page-pool.ts";
import {
  constant,
  I32,
  increase,
  markBitOf,
  pageKindAt,
  pushObject,
  shiftLeft,
  shiftRight,
  stateIn,
  type TraceMacros,
} from "../tracing/drain-kernel.ts";
import { addLiveBytes, countLiveBytes } from "../tracing/marker.ts";

const MAIN_STATE = markerState(0);

const isOldKind = (kind: Code): Code => i32.le_u(plus(kind, -PageKind.Old), constant(PageKind.Large - PageKind.Old));
const isMarkedKind = (kind: Code): Code => i32.lt_u(plus(kind, -PageKind.Old), wordAt(MARKED_KINDS));
const byteIndexOf = (object: Code): Code => shiftRight(object, BITMAP_SHIFT);
const reachedByteOf = (object: Code): Code => i32.load8_u(byteIndexOf(object), REACHED_BITMAP);
const isUnreached = (object: Code): Code =>
  i32.and(isMarkedKind(pageKindAt(object)), i32.eqz(i32.and(reachedByteOf(object), markBitOf(object))));
const isWatching = (watch: Watch): Code => i32.and(wordAt(SCAVENGE_WATCH), constant(watch));

/** Runs `then` once for each object. Of threads that race for one, only an atomic operation can pick the winner. */
function reach(owner: WasmFunction, object: Local, isRacing: boolean, then: Code): Code {
  const [marks, bit] = [owner.local(I32), owner.local(I32)];
  // Wasm has no prefetch, but a load that nothing waits for starts the cache miss that the scan would meet.
  const prefetch = drop(i32.load(object));
  return when(i32.eqz(i32.and(marks.tee(reachedByteOf(object)), bit.tee(markBitOf(object)))), [
    prefetch,
    isRacing
      ? when(i32.eqz(i32.and(atomic.or8(byteIndexOf(object), bit, REACHED_BITMAP), bit)), then)
      : [i32.store8(byteIndexOf(object), i32.or(marks, bit), REACHED_BITMAP), then],
  ]);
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
        when(isMarkedKind(kind.tee(pageKindAt(object))), [
          noteIfSparse(slot, kind),
          reach(owner, object, isRacing, pushObject(top, object)),
        ]),
      );
    },
    beforeScan: (owner, object, shape) => countLiveBytes(owner, object, shape, stateIn(owner)),
    beforeReferent: (_, slot, referent) => noteIfSparse(slot, pageKindAt(referent)),
    isUnsettled: isUnreached,
  };
}

/** Sets `holder` to the object of an old page that `slot` lies in. The mark bitmap has a bit for its start. */
function findHolder(owner: WasmFunction, slot: Local, holder: Local): Code {
  const starts = owner.local(I32);
  const startsInBlock = i32.load(shiftRight(holder, BITMAP_SHIFT), MARK_BITMAP);
  const upToSlot = i32.shr_u(constant(-1), i32.sub(constant(31), shiftRight(slot, 3)));
  return when(i32.eqz(holder.tee(i32.load(shiftLeft(shiftRight(slot, PAGE_SHIFT), 2), PAGE_OWNERS))), [
    holder.set(i32.and(slot, constant(-BLOCK_BYTES))),
    starts.set(i32.and(startsInBlock, upToSlot)),
    whileLoop(i32.eqz(starts), [increase(holder, -BLOCK_BYTES), starts.set(startsInBlock)]),
    holder.set(i32.add(holder, shiftLeft(i32.sub(constant(31), i32.clz(starts)), 3))),
  ]);
}

/**
 * A holder that is unreached is left to the marker: it may be a dead neighbour on a dirty card, and in a queue one dead
 * node leads to all the others.
 */
const watchIfReached = (holder: Local): Code =>
  setWordAt(HOLDER_WATCH, select(isUnreached(holder), constant(0), wordAt(SCAVENGE_WATCH)));

/** Before a scavenge reads an object's slots. */
export const watchObject = (_: WasmFunction, object: Local): Code =>
  rarely(isWatching(Watch.Marks), watchIfReached(object));

/** Before it reads a range of slots. */
export function watchRange(owner: WasmFunction, start: Local): Code {
  const holder = owner.local(I32);
  return rarely(isWatching(Watch.Marks), [
    when(isOldKind(pageKindAt(start)), findHolder(owner, start, holder), holder.set(constant(0))),
    watchIfReached(holder),
  ]);
}

/** For a scavenge that leaves `slot` holding `object`. If that is old, the mark and the compaction hear of it. */
export function watchSlot(owner: WasmFunction, slot: Local, object: Local): Code {
  const top = owner.local(I32);
  const pushForMarker = [
    i32.store(top.tee(wordAt(MAIN_STATE + WORK_STACK_TOP)), object),
    i32.store(constant(MAIN_STATE), plus(top, 4), WORK_STACK_TOP),
  ];
  return rarely(wordAt(HOLDER_WATCH), [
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
