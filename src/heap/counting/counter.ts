/**
 * Reference counts, and what follows from changing them. A marked object is *counted*: each of its strong slots is in
 * its target's count. The first increment marks an object and counts its slots. Freeing unmarks it and subtracts
 * them, but leaves its bytes alone until the sweep, so a finalizer can revive it by one more increment.
 */
import { forEachSlot, isReferentSlot, kindOfShape, referentSlotOf, ShapeKind, shapeOf } from "../shape.ts";
import { isMarked, markLive, unmarkLive } from "../spaces/mark-bitmap.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import type { Reachability } from "../tracing/tracer.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../views.ts";
import { CountFlag, CountTable } from "./count-table.ts";
import { RefStack } from "./ref-stack.ts";

export class Counter implements Reachability {
  readonly counts: CountTable;
  /** Objects whose count fell without reaching zero. Only those that still have the flag are meant. */
  readonly candidates = new RefStack();
  /** What the roots held at the last collection, each counted once until the next. */
  readonly held = new RefStack();
  discovered: Ref[] = [];

  private readonly views: MemoryViews;
  private readonly increments = new RefStack();
  private readonly decrements = new RefStack();
  /** Soft, weak and phantom reference objects. */
  private readonly referenceObjects = new Set<Ref>();
  /** The referents of reference objects of this kind and above are not counted. */
  private firstWeakKind = ShapeKind.Weak;
  private targets = this.increments;
  private skippedSlot: Address = 0;

  constructor(
    private readonly pool: PagePool,
    private readonly buffersCandidates: boolean,
  ) {
    this.views = pool.views;
    this.counts = new CountTable(pool.end);
  }

  get stackBytes(): number {
    const stacks = [this.candidates, this.held, this.increments, this.decrements];
    return stacks.reduce((sum, stack) => sum + stack.capacityBytes, 0);
  }

  isMortal(object: Ref): boolean {
    return this.pool.kindAt(object) > PageKind.Immortal;
  }

  isCountedSlot(holder: Ref, slot: Address): boolean {
    return this.kindOf(holder) < this.firstWeakKind || !isReferentSlot(this.views, holder, slot);
  }

  /** Queues the net effect of the stores to one slot of a counted object. */
  readonly recordChange = (holder: Ref, slot: Address, before: Ref, after: Ref): void => {
    // An immortal reference object is never incremented, so this is where it is first met.
    if (this.kindOf(holder) >= ShapeKind.Soft) this.referenceObjects.add(holder);
    if (!this.isCountedSlot(holder, slot)) return;
    if (this.isMortal(after)) this.increments.push(after);
    if (this.isMortal(before)) this.decrements.push(before);
  };

  /** Queues a decrement for each object that was held. */
  releaseHeld(): void {
    while (this.held.length > 0) this.decrements.push(this.held.pop());
  }

  /** Counts the object once more, until `releaseHeld`. */
  readonly keepAlive = (object: Ref): Ref => {
    if (!this.isMortal(object)) return object;
    this.held.push(object);
    this.increments.push(object);
    this.drain();
    return object;
  };

  survivorOf(object: Ref): Ref {
    return isMarked(this.views, object) ? object : NULL;
  }

  /** Applies the queued increments. */
  drain(): void {
    const { increments, views } = this;
    while (increments.length > 0) {
      const object = increments.pop();
      this.counts.increment(object);
      if (isMarked(views, object)) continue;
      markLive(views, object);
      this.pushTargets(object, increments);
      if (this.kindOf(object) < ShapeKind.Soft) continue;
      this.referenceObjects.add(object);
      if (this.kindOf(object) >= this.firstWeakKind) this.discovered.push(object);
    }
  }

  /** Frees what reaches zero. Every increment must have been applied first. */
  applyDecrements(): void {
    const { decrements, counts } = this;
    while (decrements.length > 0) {
      const object = decrements.pop();
      counts.decrement(object);
      if (counts.isZero(object)) {
        this.pushTargets(object, decrements);
        this.free(object);
      } else if (this.buffersCandidates && !counts.has(object, CountFlag.Candidate) && this.canHoldReferences(object)) {
        counts.set(object, CountFlag.Candidate);
        this.candidates.push(object);
      }
    }
  }

  /** Its count must be zero, and its slots subtracted. */
  free(object: Ref): void {
    this.counts.clear(object, CountFlag.Candidate | CountFlag.Grey);
    unmarkLive(this.views, object);
    if (this.kindOf(object) >= ShapeKind.Soft) this.referenceObjects.delete(object);
  }

  /** Queues the change of counts that makes soft references weak, or strong again. */
  setFirstWeakKind(kind: ShapeKind): void {
    if (kind === this.firstWeakKind) return;
    this.firstWeakKind = kind;
    for (const reference of this.referenceObjects) {
      const referent = this.views.loadRef(referentSlotOf(this.views, reference));
      if (this.kindOf(reference) !== ShapeKind.Soft || !this.isMortal(referent)) continue;
      (kind === ShapeKind.Soft ? this.decrements : this.increments).push(referent);
    }
  }

  /** Offers the reference processor every surviving reference whose referent is not counted. */
  discoverReferences(): void {
    this.discovered = [...this.referenceObjects].filter((reference) => this.kindOf(reference) >= this.firstWeakKind);
  }

  /** Pushes the mortal object in each counted slot. */
  pushTargets(object: Ref, stack: RefStack): void {
    const kind = this.kindOf(object);
    if (kind < ShapeKind.ReferenceArray) return;
    this.targets = stack;
    this.skippedSlot = kind >= this.firstWeakKind ? referentSlotOf(this.views, object) : 0;
    forEachSlot(this.views, object, this.pushTarget);
  }

  private readonly pushTarget = (slot: Address): void => {
    const target = this.views.loadRef(slot);
    if (slot !== this.skippedSlot && this.isMortal(target)) this.targets.push(target);
  };

  private kindOf(object: Ref): ShapeKind {
    return kindOfShape(this.views, shapeOf(this.views, object));
  }

  private canHoldReferences(object: Ref): boolean {
    return this.kindOf(object) >= ShapeKind.ReferenceArray;
  }
}
