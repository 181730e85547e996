/** Counts every reference again and compares. A store that missed the barrier shows as a count that is off. */
import { forEachSlot } from "../shape.ts";
import { forEachMarked } from "../spaces/mark-bitmap.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import { describeObject, HeapCorruptionError } from "../verifier.ts";
import type { Ref } from "../views.ts";
import type { CardLog } from "./card-log.ts";
import { granuleOf } from "./count-table.ts";
import type { Counter } from "./counter.ts";

export function checkCounts(pool: PagePool, counter: Counter, log: CardLog): void {
  const { views } = pool;
  const expected = new Int32Array(granuleOf(pool.touchedEnd));
  const count = (target: Ref): void => {
    if (!counter.isMortal(target)) return;
    if (counter.survivorOf(target) !== target) {
      throw new HeapCorruptionError(`${describeObject(views, target)} is new, but was stored without the barrier.`);
    }
    expected[granuleOf(target)]++;
  };
  for (let index = 0; index < counter.held.length; index++) count(counter.held.at(index));
  for (const page of pool.pagesWhere((kind) => kind !== PageKind.Free)) {
    forEachMarked(views, page, (holder) =>
      forEachSlot(views, holder, (slot) => {
        if (counter.isCountedSlot(holder, slot)) count(log.countedValue(slot));
      }),
    );
  }
  for (const page of pool.pagesWhere((kind) => kind > PageKind.Immortal)) {
    forEachMarked(views, page, (object) => {
      const [actual, references] = [counter.counts.countOf(object), expected[granuleOf(object)]];
      if (actual === references) return;
      const problem = `has a count of ${actual}, but ${references} references to it were logged`;
      throw new HeapCorruptionError(`${describeObject(views, object)} ${problem}.`);
    });
  }
}
