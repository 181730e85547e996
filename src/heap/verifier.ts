/** Checks a heap at rest against its invariants, sharing no code with the Wasm kernels. */
import { CARD_SHIFT, CARD_TABLE, Card, HEAP_START, OBJECT_ALIGNMENT, PAGE_BYTES } from "./layout.ts";
import { forEachSlot, shapeOf, sizeOf } from "./shape.ts";
import { clearPageMarks, forEachMarked, isMarked, setMark } from "./spaces/mark-bitmap.ts";
import { PageKind, type PagePool } from "./spaces/page-pool.ts";
import type { ReferenceProcessor } from "./tracing/references.ts";
import type { RootSet } from "./tracing/roots.ts";
import { type Address, type AddressRange, NULL, type Ref } from "./views.ts";

/** A broken invariant: a bug in the heap or in its runtime, or a wild store through Unsafe. */
export class HeapCorruptionError extends Error {
  override readonly name = "HeapCorruptionError";
}

const hex = (address: Address): string => `0x${(address >>> 0).toString(16)}`;

class Verifier {
  /** The object being read, or NULL while reading roots. */
  private holder = NULL;

  constructor(private readonly pool: PagePool) {}

  /** Returns the object's end. */
  checkHeader(object: Ref, end: Address): Address {
    const shape = shapeOf(this.pool.views, object);
    if (shape <= 0 || shape >= HEAP_START || shape % 4 !== 0) {
      throw new HeapCorruptionError(`The object at ${hex(object)} has the header ${hex(shape)}, which is no shape.`);
    }
    const bytes = sizeOf(this.pool.views, object);
    if (bytes < OBJECT_ALIGNMENT || object + bytes > end) {
      throw new HeapCorruptionError(`${this.describe(object)} has an impossible size of ${bytes} bytes.`);
    }
    return object + bytes;
  }

  checkPage(page: Address): void {
    const { pool } = this;
    const owner = pool.ownerAt(page);
    let previousEnd = page;
    forEachMarked(pool.views, page, (object) => {
      if (pool.kindAt(page) === PageKind.Free || object < previousEnd || (owner !== NULL && owner !== object)) {
        throw new HeapCorruptionError(`${hex(object)} is marked, but lies in a free page or in another object.`);
      }
      // The image's objects keep their size even where the runtime has since padded their shapes.
      const isImmortal = pool.kindAt(page) === PageKind.Immortal;
      const end = this.checkHeader(object, owner === NULL && !isImmortal ? page + PAGE_BYTES : pool.end);
      previousEnd = isImmortal ? object + OBJECT_ALIGNMENT : end;
      this.holder = object;
      forEachSlot(pool.views, object, this.checkCardedSlot);
      this.holder = NULL;
    });
  }

  readonly checkSlot = (slot: Address): void => {
    const target = this.pool.views.loadRef(slot);
    if (target !== NULL && !this.isObject(target)) this.fail(slot, "which is not an object");
  };

  readonly checkCardedSlot = (slot: Address): void => {
    const { pool, holder } = this;
    const target = pool.views.loadRef(slot);
    if (target === NULL) return;
    this.checkSlot(slot);
    if (pool.isYoung(holder)) return;
    const card = pool.views.u8[CARD_TABLE + (slot >> CARD_SHIFT)];
    if (card !== Card.Dirty && pool.isYoung(target)) this.fail(slot, "a young object, but its card is not dirty");
    if (card === Card.Clean && pool.kindAt(holder) === PageKind.Immortal && pool.kindAt(target) !== PageKind.Immortal) {
      this.fail(slot, "a mortal object, but its card was never written");
    }
  };

  readonly checkHeld = (object: Ref): Ref => {
    if (this.isObject(object)) return object;
    throw new HeapCorruptionError(`The reference processor holds ${hex(object)}, which is not an object.`);
  };

  private isObject(target: Ref): boolean {
    return target > 0 && target % OBJECT_ALIGNMENT === 0 && isMarked(this.pool.views, target);
  }

  private describe(object: Ref): string {
    return `The object at ${hex(object)} (shape ${hex(shapeOf(this.pool.views, object))})`;
  }

  private fail(slot: Address, problem: string): never {
    const { holder } = this;
    const place =
      holder === NULL ? `The root at ${hex(slot)}` : `${this.describe(holder)}, at offset ${slot - holder},`;
    throw new HeapCorruptionError(`${place} holds ${hex(this.pool.views.loadRef(slot))}, ${problem}.`);
  }
}

/** Young objects are marked for the duration, so that one test tells whether an address starts an object. */
export function verifyHeap(
  pool: PagePool,
  roots: RootSet,
  references: ReferenceProcessor,
  young: AddressRange[],
): void {
  const { views } = pool;
  const verifier = new Verifier(pool);
  try {
    for (const { start, end } of young) {
      for (let object = start; object < end; object = verifier.checkHeader(object as Ref, end)) {
        setMark(views, object as Ref);
      }
    }
    roots.forEachReportedSlot(verifier.checkSlot);
    roots.forEachTableSlot(verifier.checkCardedSlot);
    references.relocate(verifier.checkHeld);
    for (const page of pool.pagesWhere(() => true)) verifier.checkPage(page);
  } finally {
    for (const { start } of young) clearPageMarks(views, start);
  }
}
