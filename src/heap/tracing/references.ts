/** Soft, weak and phantom references and finalizers, settled in Android's order after any trace. */
import { Card } from "../layout.ts";
import { kindOfShape, referentSlotOf, ShapeKind, shapeOf } from "../shape.ts";
import type { PagePool } from "../spaces/page-pool.ts";
import { NULL, type Ref } from "../views.ts";
import type { Reachability } from "./tracer.ts";

type Relocation = (object: Ref) => Ref;

function relocateAll(objects: Ref[], from: number, relocate: Relocation): void {
  for (let at = from; at < objects.length; at++) objects[at] = relocate(objects[at]);
}

/** Objects waiting for the runtime, first in, first out. They are roots until taken. */
class PendingQueue {
  private objects: Ref[] = [];
  private head = 0;
  /** Those before this index are old, so a long backlog costs young collections nothing. */
  private youngFrom = 0;

  constructor(private readonly pool: PagePool) {}

  get isEmpty(): boolean {
    return this.head === this.objects.length;
  }

  add(object: Ref): void {
    this.objects.push(object);
  }

  take(): Ref {
    if (this.isEmpty) return NULL;
    const object = this.objects[this.head++];
    if (2 * this.head >= this.objects.length) this.dropBefore(this.head);
    return object;
  }

  relocate(relocate: Relocation, youngOnly: boolean): void {
    const { objects } = this;
    let firstYoung = Math.max(this.head, this.youngFrom);
    while (firstYoung < objects.length && !this.pool.isYoung(objects[firstYoung])) firstYoung++;
    this.youngFrom = firstYoung;
    relocateAll(objects, youngOnly ? firstYoung : this.head, relocate);
  }

  clear(): void {
    this.dropBefore(this.objects.length);
  }

  private dropBefore(index: number): void {
    this.objects = this.objects.slice(index);
    this.youngFrom = Math.max(0, this.youngFrom - index);
    this.head = 0;
  }
}

export class ReferenceProcessor {
  readonly cleared: PendingQueue;
  readonly finalizable: PendingQueue;
  /** Since the start: how many references of each shape were cleared, and how many finalizers fell due. */
  readonly tally = { cleared: new Map<number, number>(), finalizers: 0 };

  /** Objects whose finalizers are not yet due. */
  private registeredYoung: Ref[] = [];
  private registeredOld: Ref[] = [];

  constructor(private readonly pool: PagePool) {
    this.cleared = new PendingQueue(pool);
    this.finalizable = new PendingQueue(pool);
  }

  get hasPending(): boolean {
    return !(this.cleared.isEmpty && this.finalizable.isEmpty);
  }

  registerFinalizer(object: Ref): void {
    (this.pool.isYoung(object) ? this.registeredYoung : this.registeredOld).push(object);
  }

  /** Finishes a trace whose roots have been visited. A young trace cannot tell whether an old object is dead. */
  settle(tracer: Reachability, youngOnly: boolean): void {
    this.relocatePending(tracer.keepAlive, youngOnly);
    tracer.drain();
    const phantoms: Ref[] = [];
    this.clearSoftAndWeak(tracer, phantoms);
    // All are judged before any is revived: one finalizable object does not delay another that it holds.
    const unreachable = this.takeUnreachable(tracer, youngOnly);
    this.tally.finalizers += unreachable.length;
    for (const object of unreachable) this.finalizable.add(tracer.keepAlive(object));
    this.clearSoftAndWeak(tracer, phantoms);
    for (const phantom of phantoms) this.clearIfDead(tracer, phantom);
  }

  /** Dalvik's rule, for a trace that has discovered soft references: the first, third, ... unreached referent lives. */
  keepHalfOfSoft(tracer: Reachability): void {
    const { views } = this.pool;
    tracer.drain();
    let keeps = true;
    // Keeping one may discover more, which this loop then meets.
    for (const reference of tracer.discovered) {
      if (kindOfShape(views, shapeOf(views, reference)) !== ShapeKind.Soft) continue;
      const referent = views.loadRef(referentSlotOf(views, reference));
      if (referent === NULL || tracer.survivorOf(referent) !== NULL) continue;
      if (keeps) tracer.keepAlive(referent);
      keeps = !keeps;
    }
  }

  /** Keeps every young finalizable object alive, for a full trace has just judged them. */
  retainYoung(tracer: Reachability): void {
    relocateAll(this.registeredYoung, 0, tracer.keepAlive);
  }

  /** Replaces every object that this holds by what `relocate` returns. */
  relocate(relocate: Relocation): void {
    this.relocatePending(relocate, false);
    relocateAll(this.registeredYoung, 0, relocate);
    relocateAll(this.registeredOld, 0, relocate);
  }

  forgetAll(): void {
    this.cleared.clear();
    this.finalizable.clear();
    this.registeredYoung = [];
    this.registeredOld = [];
  }

  private relocatePending(relocate: Relocation, youngOnly: boolean): void {
    this.cleared.relocate(relocate, youngOnly);
    this.finalizable.relocate(relocate, youngOnly);
  }

  private takeUnreachable(tracer: Reachability, youngOnly: boolean): Ref[] {
    const candidates = youngOnly ? this.registeredYoung : this.registeredOld.concat(this.registeredYoung);
    this.registeredYoung = [];
    if (!youngOnly) this.registeredOld = [];
    const unreachable: Ref[] = [];
    for (const object of candidates) {
      const survivor = tracer.survivorOf(object);
      if (survivor === NULL) unreachable.push(object);
      else this.registerFinalizer(survivor);
    }
    return unreachable;
  }

  private clearSoftAndWeak(tracer: Reachability, phantoms: Ref[]): void {
    const { views } = this.pool;
    for (const reference of tracer.discovered) {
      if (kindOfShape(views, shapeOf(views, reference)) === ShapeKind.Phantom) phantoms.push(reference);
      else this.clearIfDead(tracer, reference);
    }
    tracer.discovered = [];
  }

  private noteCleared(reference: Ref): void {
    const shape = shapeOf(this.pool.views, reference);
    this.tally.cleared.set(shape, (this.tally.cleared.get(shape) ?? 0) + 1);
    this.cleared.add(reference);
  }

  /** A card scan may discover a reference twice; the second time changes nothing. */
  private clearIfDead(tracer: Reachability, reference: Ref): void {
    const { views } = this.pool;
    const slot = referentSlotOf(views, reference);
    const referent = views.loadRef(slot);
    if (referent === NULL) return;
    const survivor = tracer.survivorOf(referent);
    views.i32[slot >> 2] = survivor;
    if (survivor === NULL) this.noteCleared(reference);
    else if (this.pool.isYoung(survivor)) this.pool.setCards(slot, slot + 4, Card.Dirty);
  }
}
