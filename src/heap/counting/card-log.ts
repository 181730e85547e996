/**
 * The counting barrier's memory. Before the first store to a card since the last collection, the card's bytes are
 * saved. Comparing them with the card later gives each slot's net change, however often it was written.
 */
import { ARRAY_DATA_OFFSET, CARD_BYTES, Card, PAGE_BYTES } from "../layout.ts";
import { forEachSlot, kindOfShape, referenceArrayEnd, ShapeKind, shapeOf } from "../shape.ts";
import { isMarked, liveBytesOf, nextMarked, previousMarked } from "../spaces/mark-bitmap.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import { type Address, NULL, type Ref } from "../views.ts";

export type ChangeVisitor = (holder: Ref, slot: Address, before: Ref, after: Ref) => void;

const CARD_WORDS = CARD_BYTES / 4;

export class CardLog {
  /** Each logged card, and the index in `saved` of its first word. */
  private readonly cards = new Map<Address, number>();
  private saved = new Int32Array(64 * CARD_WORDS);
  /** Pages that hold only new objects, whose slots were never counted. */
  private newPages: Address[] = [];

  constructor(private readonly pool: PagePool) {}

  get usedBytes(): number {
    return this.cards.size * CARD_BYTES;
  }

  get capacityBytes(): number {
    return this.saved.byteLength;
  }

  beforeStore(start: Address, bytes: number): void {
    const { pool } = this;
    for (let card = start & -CARD_BYTES; card < start + bytes; card += CARD_BYTES) {
      if (pool.cardAt(card) === Card.Dirty) continue;
      const page = card & -PAGE_BYTES;
      const kind = pool.kindAt(page);
      if (kind !== PageKind.Free && kind !== PageKind.Immortal && this.isNew(page)) {
        this.newPages.push(page);
        pool.setCards(page, page + PAGE_BYTES, Card.Dirty);
        continue;
      }
      // Outside the pool lie root tables, which each collection reads whole.
      if (kind !== PageKind.Free) this.save(card);
      pool.setCard(card, Card.Dirty);
    }
  }

  /** What a slot of a counted object held at the end of the last collection. */
  countedValue(slot: Address): Ref {
    const first = this.cards.get(slot & -CARD_BYTES);
    return first === undefined
      ? this.pool.views.loadRef(slot)
      : (this.saved[first + ((slot % CARD_BYTES) >> 2)] as Ref);
  }

  /** Reports each slot of a marked object that has changed, then starts afresh. `visit` must mark nothing. */
  takeChanges(visit: ChangeVisitor): void {
    const { pool } = this;
    for (const [card, first] of this.cards) {
      this.compare(card, first, visit);
      pool.setCard(card, pool.kindAt(card) === PageKind.Immortal ? Card.Written : Card.Clean);
    }
    for (const page of this.newPages) pool.setCards(page, page + PAGE_BYTES, Card.Clean);
    this.cards.clear();
    this.newPages = [];
  }

  private isNew(page: Address): boolean {
    const { views } = this.pool;
    const owner = this.pool.ownerAt(page);
    return owner === NULL ? liveBytesOf(views, page) === 0 : !isMarked(views, owner);
  }

  private save(card: Address): void {
    const first = this.cards.size * CARD_WORDS;
    if (first === this.saved.length) {
      const larger = new Int32Array(2 * first);
      larger.set(this.saved);
      this.saved = larger;
    }
    this.saved.set(this.pool.views.i32.subarray(card >> 2, (card >> 2) + CARD_WORDS), first);
    this.cards.set(card, first);
  }

  private compare(card: Address, first: number, visit: ChangeVisitor): void {
    const { views } = this.pool;
    const end = card + CARD_BYTES;
    let holder = NULL;
    const compareSlot = (slot: Address): void => {
      if (slot < card || slot >= end) return;
      const before = this.saved[first + ((slot - card) >> 2)] as Ref;
      if (before !== views.loadRef(slot)) visit(holder, slot, before, views.loadRef(slot));
    };
    const compareObject = (object: Ref): void => {
      holder = object;
      if (kindOfShape(views, shapeOf(views, object)) === ShapeKind.ReferenceArray) {
        const last = Math.min(end, referenceArrayEnd(views, object));
        for (let slot = Math.max(card, object + ARRAY_DATA_OFFSET); slot < last; slot += 4) compareSlot(slot);
      } else {
        forEachSlot(views, object, compareSlot);
      }
    };
    const owner = this.pool.ownerAt(card);
    const overlapping = owner || previousMarked(views, card);
    if (overlapping !== NULL) compareObject(overlapping);
    if (owner !== NULL) return;
    for (let object = nextMarked(views, card, end); object < end; object = nextMarked(views, object + 8, end)) {
      compareObject(object as Ref);
    }
  }
}
