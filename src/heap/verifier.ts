/** Checks a heap at rest against its invariants, sharing no code with the Wasm kernels. */
import type { Collector, CollectorContext } from "./collectors/collector.ts";
import { Card, HEAP_START, OBJECT_ALIGNMENT, PAGE_BYTES, PAGES_START } from "./layout.ts";
import { forEachSlot, lowestBit, shapeOf, sizeOf } from "./shape.ts";
import { forEachMarked } from "./spaces/mark-bitmap.ts";
import { PageKind, type PagePool } from "./spaces/page-pool.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "./views.ts";

/** A broken invariant: a bug in the heap or in its runtime, or a wild store through Unsafe. */
export class HeapCorruptionError extends Error {
  override readonly name = "HeapCorruptionError";
}

const hex = (address: Address): string => `0x${(address >>> 0).toString(16)}`;

export const describeObject = (views: MemoryViews, object: Ref): string =>
  `The object at ${hex(object)} (shape ${hex(shapeOf(views, object))})`;

class Verifier {
  /** A bit for the start of each object that a space lists. */
  private readonly starts: Int32Array;
  /** The object being read, or NULL while reading roots. */
  private holder = NULL;

  constructor(
    private readonly pool: PagePool,
    private readonly collector: Collector,
  ) {
    this.starts = new Int32Array(pool.touchedBytes >> 8);
  }

  readonly addObject = (object: Ref): void => {
    const { pool } = this;
    const owner = pool.ownerAt(object);
    if (pool.kindAt(object) === PageKind.Free || (owner !== NULL && owner !== object)) {
      throw new HeapCorruptionError(`${hex(object)} is listed, but lies in a free page or in another object.`);
    }
    const shape = shapeOf(pool.views, object);
    if (shape <= 0 || shape >= HEAP_START || shape % 4 !== 0) {
      throw new HeapCorruptionError(`The object at ${hex(object)} has the header ${hex(shape)}, which is no shape.`);
    }
    const bytes = sizeOf(pool.views, object);
    const end =
      owner === NULL && pool.kindAt(object) !== PageKind.Immortal ? (object & -PAGE_BYTES) + PAGE_BYTES : pool.end;
    if (bytes < OBJECT_ALIGNMENT || object + bytes > end) {
      throw new HeapCorruptionError(`${describeObject(pool.views, object)} has an impossible size of ${bytes} bytes.`);
    }
    this.starts[(object - PAGES_START) >> 8] |= 1 << (object >> 3);
  };

  checkObjects(): void {
    const { starts } = this;
    const { views } = this.pool;
    let previousEnd = 0;
    for (let word = 0; word < starts.length; word++) {
      for (let bits = starts[word]; bits !== 0; bits &= bits - 1) {
        const object = (PAGES_START + (word << 8) + OBJECT_ALIGNMENT * lowestBit(bits)) as Ref;
        if (object < previousEnd)
          throw new HeapCorruptionError(`${hex(object)} is listed, but lies in another object.`);
        // The image's objects keep their size even where the runtime has since padded their shapes.
        previousEnd = this.pool.kindAt(object) === PageKind.Immortal ? object : object + sizeOf(views, object);
        this.holder = object;
        forEachSlot(views, object, this.checkCardedSlot);
      }
    }
    this.holder = NULL;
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
    if (pool.kindAt(target) === PageKind.Immortal) return;
    const problem = this.collector.checkSlot?.(holder, slot, target);
    if (problem !== undefined) this.fail(slot, problem);
    if (pool.kindAt(holder) === PageKind.Immortal && pool.cardAt(slot) === Card.Clean) {
      this.fail(slot, "a mortal object, but its card was never written");
    }
  };

  readonly checkHeld = (object: Ref): Ref => {
    if (this.isObject(object)) return object;
    throw new HeapCorruptionError(`The reference processor holds ${hex(object)}, which is not an object.`);
  };

  private isObject(target: Ref): boolean {
    const word = this.starts[(target - PAGES_START) >> 8] ?? 0;
    return target % OBJECT_ALIGNMENT === 0 && (word & (1 << (target >> 3))) !== 0;
  }

  private fail(slot: Address, problem: string): never {
    const { holder } = this;
    const { views } = this.pool;
    const place =
      holder === NULL ? `The root at ${hex(slot)}` : `${describeObject(views, holder)}, at offset ${slot - holder},`;
    throw new HeapCorruptionError(`${place} holds ${hex(views.loadRef(slot))}, ${problem}.`);
  }
}

export function verifyHeap({ pool, roots, references }: CollectorContext, collector: Collector): void {
  const verifier = new Verifier(pool, collector);
  for (const space of collector.spaces) space.forEachObject(verifier.addObject);
  // A mark on a free page would make a later object there look alive.
  for (const page of pool.pagesWhere((kind) => kind <= PageKind.Immortal)) {
    forEachMarked(pool.views, page, verifier.addObject);
  }
  roots.forEachReportedSlot(verifier.checkSlot);
  roots.forEachTableSlot(verifier.checkCardedSlot);
  references.relocate(verifier.checkHeld);
  verifier.checkObjects();
  collector.verify?.();
}
