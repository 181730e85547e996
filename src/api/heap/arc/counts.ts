// The objects of an ARC heap, their counts, and what happens when one reaches zero.
import { heapEnd, LOCK_WORD_OFFSET, pagesEnd } from "../../../heap/layout.ts";
import { sizeOf } from "../../../heap/shape.ts";
import { markLive, unmarkLive } from "../../../heap/spaces/mark-bitmap.ts";
import { PinnedSpace } from "../../../heap/spaces/mark-sweep-space.ts";
import { PagePool } from "../../../heap/spaces/page-pool.ts";
import { type Address, MemoryViews, NULL, type Ref } from "../../../heap/views.ts";
import { HeapError } from "../errors.ts";
import { isOwning } from "./classes.ts";
import type { ArcObject } from "./object.ts";

/** Freed memory is handed out again once this much, or a quarter of what is in use, has gathered. */
const MIN_SWEEP_BYTES = 256 * 1024;
/** As many as a Map holds. */
const MAX_OBJECTS = 2 ** 24 - 1;

export class Counts {
  readonly views: MemoryViews;
  /** Every object whose memory has not been freed. */
  readonly objects = new Map<Ref, ArcObject>();
  /** What each unsafe_unretained slot was given, since its address may be another object's by now. */
  readonly unretained = new Map<Address, ArcObject>();
  usedBytes = 0;

  private readonly space: PinnedSpace;
  /** The weak slots that hold each object. */
  private readonly weakSlots = new Map<Ref, Set<Address>>();
  private freedBytes = 0;

  constructor(private readonly limitBytes: number) {
    this.views = MemoryViews.reserve(heapEnd(limitBytes));
    const pool = new PagePool(this.views, pagesEnd(limitBytes), false);
    this.space = new PinnedSpace(pool);
  }

  /** With a count of one. The caller adds it to `objects`. */
  allocate(className: string, shape: Address, bytes: number): Ref {
    if (this.freedBytes >= Math.max(MIN_SWEEP_BYTES, this.usedBytes / 4)) {
      this.space.sweepLazily();
      this.freedBytes = 0;
    }
    const fits = this.usedBytes + bytes <= this.limitBytes && this.objects.size < MAX_OBJECTS;
    const object = fits ? this.space.tryAllocate(bytes) : NULL;
    if (object === NULL) {
      const facts = `${this.objects.size} objects hold ${this.usedBytes} of ${this.limitBytes} bytes`;
      throw new HeapError("OutOfMemoryError", `Cannot create a ${className} of ${bytes} bytes: ${facts}.`);
    }
    this.views.i32[object >> 2] = shape;
    markLive(this.views, object);
    this.usedBytes += bytes;
    this.add(object, 1);
    return object;
  }

  /** The count is kept in the header. Zero means that the object is being deallocated. */
  countOf(object: Ref): number {
    return this.views.i32[(object + LOCK_WORD_OFFSET) >> 2];
  }

  /** Returns the new count. */
  add(object: Ref, amount: number): number {
    this.views.i32[(object + LOCK_WORD_OFFSET) >> 2] += amount;
    return this.countOf(object);
  }

  at(slot: Address): ArcObject | null {
    return this.objects.get(this.views.loadRef(slot)) ?? null;
  }

  storeWeak(slot: Address, value: Ref): void {
    this.weakSlots.get(this.views.loadRef(slot))?.delete(slot);
    this.views.i32[slot >> 2] = value;
    if (value !== NULL) this.weakSlots.set(value, (this.weakSlots.get(value) ?? new Set()).add(slot));
  }

  /**
   * Deallocates, depth first, all that this leaves at zero. The stack is explicit, so a chain may be of any length.
   * A dealloc that throws does not stop the teardown: the first error is thrown at the end.
   */
  release(first: ArcObject): void {
    const errors: unknown[] = [];
    /** An object to release, or in a box one whose children are all released. */
    const work: (ArcObject | [ArcObject])[] = [first];
    for (let next = work.pop(); next !== undefined; next = work.pop()) {
      if (Array.isArray(next)) {
        this.free(next[0]);
      } else if (this.add(next.ref, -1) === 0) {
        this.runDeallocs(next, errors);
        work.push([next]);
        for (const child of this.childrenOf(next).reverse()) work.push(child);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  /** What the object owns: its fields, subclass first, then its associated objects. */
  childrenOf(object: ArcObject): ArcObject[] {
    const children: ArcObject[] = [];
    for (const { type, offset } of object.class.fields.values()) {
      const child = isOwning(type) ? this.at(object.ref + offset) : null;
      if (child !== null) children.push(child);
    }
    return object.associated === undefined ? children : children.concat([...object.associated.values()]);
  }

  private runDeallocs(object: ArcObject, errors: unknown[]): void {
    object.state = "deallocating";
    for (const dealloc of object.class.deallocs) {
      try {
        dealloc(object);
      } catch (error) {
        errors.push(error);
      }
    }
    object.state = "releasing-fields";
  }

  private free(object: ArcObject): void {
    const { views } = this;
    const { ref } = object;
    for (const { type, offset } of object.class.fields.values()) {
      if (type === "weak") this.storeWeak(ref + offset, NULL);
      else if (type === "unsafe_unretained") this.unretained.delete(ref + offset);
    }
    for (const slot of this.weakSlots.get(ref) ?? []) views.i32[slot >> 2] = NULL;
    this.weakSlots.delete(ref);
    this.objects.delete(ref);
    object.state = "freed";
    object.associated = undefined;
    this.usedBytes -= sizeOf(views, ref);
    this.freedBytes += sizeOf(views, ref);
    unmarkLive(views, ref);
  }
}
