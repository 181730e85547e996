/** Finds the cards that a trace must read, and pushes what overlaps them on the work stack. As Wasm. */
import {
  block,
  br,
  brIf,
  type Code,
  drop,
  type Local,
  loop,
  select,
  ValueType,
  when,
  whileLoop,
} from "../../wasm/code.ts";
import { i8x16, i32, i64, plus, v128 } from "../../wasm/instructions.ts";
import type { ModuleBuilder } from "../../wasm/module.ts";
import {
  ARRAY_DATA_OFFSET,
  BITMAP_SHIFT,
  CARD_BYTES,
  CARD_SHIFT,
  CARD_TABLE,
  Card,
  MARK_BITMAP,
  PAGE_BYTES,
  PAGE_OWNERS,
  PAGE_SHIFT,
  WORK_STACK_TOP,
} from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import { PageKind } from "../spaces/page-pool.ts";
import {
  constant,
  elementsEnd,
  I32,
  increase,
  markBitOf,
  markByteOf,
  pageKindAt,
  pushObject,
  pushRange,
  shapeKindOf,
  shiftLeft,
  shiftRight,
} from "./drain-kernel.ts";

export interface CardMacros {
  isPageScanned(kind: Local): Code;
  /** Sixteen cards to sixteen bits, set for those to scan. */
  selectCards(cards: Code): Code;
  /** Runs before the card's slots are visited. `index` is its offset in the card table. */
  beforeCard(index: Code, kind: Local): Code;
}

export const selectWrittenCards = (cards: Code): Code =>
  i8x16.bitmask(i8x16.ne(cards, i8x16.splat(constant(Card.Clean))));

/** An immortal page's card stays written, since every full trace must read it. */
export function cleanCard(index: Code, kind: Local): Code {
  const isImmortal = i32.eq(kind, constant(PageKind.Immortal));
  return i32.store8(index, select(isImmortal, constant(Card.Written), constant(Card.Clean)), CARD_TABLE);
}

/** `pushCards(page, end, state)` stops after some pages' worth of work, and returns the first page that it did not read. */
export type PushCards = (page: number, end: number, state: number) => number;

const CARDS_PER_VECTOR = 16;
const VECTOR_SPAN_BYTES = CARDS_PER_VECTOR * CARD_BYTES;
const BATCH_STACK_BYTES = 1024;
const CACHE_LINE_BYTES = 64;

/** Exports `pushCards`. A card is exactly one 64-bit word of the mark bitmap. */
export function addCardScan(module: ModuleBuilder, name: string, macros: CardMacros): void {
  const scan = module.addFunction(name, { parameters: [I32, I32, I32], result: I32 });
  const [page, end, state] = scan.parameters;
  const [top, full, kind, span, selected, card, before, object, shapeKind, low, high] = Array.from({ length: 11 }, () =>
    scan.local(I32),
  );
  const starts = scan.local(ValueType.I64);
  const startsIn = (address: Code): Code => starts.tee(i64.load(shiftRight(address, BITMAP_SHIFT), MARK_BITMAP));
  const objectAt = (address: Code, bit: Code): Code => object.set(i32.add(address, shiftLeft(bit, 3)));

  // An instance is scanned whole, which is harmless where it reaches past the card; an array is clipped.
  const pushOverlap = when(
    i32.ge_u(shapeKind.tee(shapeKindOf(i32.load(object))), constant(ShapeKind.Instance)),
    pushObject(top, object),
    when(i32.eq(shapeKind, constant(ShapeKind.ReferenceArray)), [
      low.set(plus(object, ARRAY_DATA_OFFSET)),
      low.set(select(i32.gt_u(low, card), low, card)),
      high.set(elementsEnd(object)),
      high.set(select(i32.lt_u(high, plus(card, CARD_BYTES)), high, plus(card, CARD_BYTES))),
      when(i32.lt_u(low, high), pushRange(top, low, high)),
    ]),
  );
  const pushObjectBefore = block((none) => [
    before.set(card),
    loop((further) => [
      brIf(none, i32.eq(before, page)),
      brIf(further, i64.eqz(startsIn(before.tee(plus(before, -CARD_BYTES))))),
    ]),
    objectAt(before, i32.sub(constant(63), i32.wrap_i64(i64.clz(starts)))),
    pushOverlap,
  ]);
  const pushObjectsWithin = when(
    i32.eqz(i64.eqz(startsIn(card))),
    loop((next) => [
      objectAt(card, i32.wrap_i64(i64.ctz(starts))),
      pushOverlap,
      brIf(next, i32.eqz(i64.eqz(starts.tee(i64.and(starts, i64.sub(starts, i64.const(1n))))))),
    ]),
  );
  // Loads that nothing waits for: the card's cache misses overlap, and are over by the time that its slots are read.
  const prefetchCard = Array.from({ length: CARD_BYTES / CACHE_LINE_BYTES }, (_, line) =>
    drop(i32.load(card, line * CACHE_LINE_BYTES)),
  );
  const scanCard = [
    card.set(i32.add(span, shiftLeft(i32.ctz(selected), CARD_SHIFT))),
    macros.beforeCard(shiftRight(card, CARD_SHIFT), kind),
    prefetchCard,
    when(
      object.tee(i32.load(shiftRight(page, PAGE_SHIFT - 2), PAGE_OWNERS)),
      when(i32.and(markByteOf(object), markBitOf(object)), pushOverlap),
      [pushObjectBefore, pushObjectsWithin],
    ),
  ];
  const scanPage = [
    span.set(page),
    loop((nextSpan) => [
      selected.set(macros.selectCards(v128.load(shiftRight(span, CARD_SHIFT), CARD_TABLE))),
      whileLoop(selected, [scanCard, selected.set(i32.and(selected, plus(selected, -1)))]),
      brIf(nextSpan, i32.and(span.tee(plus(span, VECTOR_SPAN_BYTES)), constant(PAGE_BYTES - 1))),
    ]),
  ];

  scan.body = [
    full.set(plus(top.tee(i32.load(state, WORK_STACK_TOP)), BATCH_STACK_BYTES)),
    block((done) =>
      loop((nextPage) => [
        brIf(done, i32.or(i32.ge_u(page, end), i32.ge_u(top, full))),
        kind.set(pageKindAt(page)),
        when(macros.isPageScanned(kind), scanPage),
        increase(page, PAGE_BYTES),
        br(nextPage),
      ]),
    ),
    i32.store(state, top, WORK_STACK_TOP),
    page,
  ];
  module.exportFunction(scan, "pushCards");
}
