import type { SlotVisitor, VmBinding } from "../binding.ts";
import { CARD_BYTES, CARD_SHIFT, CARD_TABLE, Card } from "../layout.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../views.ts";
import type { Reachability, Tracer } from "./tracer.ts";

export interface RootRange {
  readonly start: Address;
  readonly end: () => Address;
  readonly strength: "strong" | "weak";
}

/** Every slot outside the heap: the binding's, and the tables that the write barrier covers. */
export class RootSet {
  readonly ranges: RootRange[] = [];

  constructor(
    private readonly views: MemoryViews,
    private readonly binding: VmBinding,
  ) {}

  /** Weak tables are strong here, so that only their dirty cards need reading. */
  traceForYoung(tracer: Tracer): void {
    // Two tables may share a card, so all are read before any is cleaned, and all cleaned before the trace dirties any.
    const { u8 } = this.views;
    const dirty: [start: Address, end: Address][] = [];
    for (const { start, end } of this.ranges) {
      const rangeEnd = end();
      for (let card = start & -CARD_BYTES; card < rangeEnd; card += CARD_BYTES) {
        if (u8[CARD_TABLE + (card >> CARD_SHIFT)] !== Card.Dirty) continue;
        dirty.push([Math.max(card, start), Math.min(card + CARD_BYTES, rangeEnd)]);
      }
    }
    for (const [start] of dirty) u8[CARD_TABLE + (start >> CARD_SHIFT)] = Card.Clean;
    for (const [start, end] of dirty) tracer.visitRange(start, end);
    this.binding.visitRoots(tracer.visitSlot);
  }

  /** Makes the next young trace read every table whole. */
  dirtyTables(): void {
    for (const { start, end } of this.ranges) {
      this.views.fill(Card.Dirty, CARD_TABLE + (start >> CARD_SHIFT), CARD_TABLE + (end() >> CARD_SHIFT) + 1);
    }
  }

  traceForFull(tracer: Tracer): void {
    for (const { start, end, strength } of this.ranges) if (strength === "strong") tracer.visitRange(start, end());
    this.binding.visitRoots(tracer.visitSlot);
  }

  /** Call once the trace is complete. */
  sweepWeak(tracer: Reachability, includesTables: boolean): void {
    const sweep = (slot: Address): void => {
      const object = this.views.loadRef(slot);
      if (object !== NULL) this.views.i32[slot >> 2] = tracer.survivorOf(object);
    };
    this.binding.visitWeakRoots(sweep);
    if (includesTables) this.forEachWeakTableSlot(sweep);
  }

  /** Reads every slot before writing any, because the binding may report one twice. */
  relocate(forward: (object: Ref) => Ref): void {
    const updates: number[] = [];
    const plan = (slot: Address): void => {
      const object = this.views.loadRef(slot);
      if (object !== NULL && forward(object) !== object) updates.push(slot, forward(object));
    };
    this.forEachReportedSlot(plan);
    this.forEachTableSlot(plan);
    for (let at = 0; at < updates.length; at += 2) this.views.i32[updates[at] >> 2] = updates[at + 1];
  }

  forEachStrongSlot(visit: SlotVisitor): void {
    for (const range of this.ranges) if (range.strength === "strong") forEachSlotIn(range, visit);
    this.binding.visitRoots(visit);
  }

  forEachReportedStrongSlot(visit: SlotVisitor): void {
    this.binding.visitRoots(visit);
  }

  forEachWeakTableSlot(visit: SlotVisitor): void {
    for (const range of this.ranges) if (range.strength === "weak") forEachSlotIn(range, visit);
  }

  forEachReportedSlot(visit: SlotVisitor): void {
    this.binding.visitRoots(visit);
    this.binding.visitWeakRoots(visit);
  }

  forEachTableSlot(visit: SlotVisitor): void {
    for (const range of this.ranges) forEachSlotIn(range, visit);
  }
}

function forEachSlotIn({ start, end }: RootRange, visit: SlotVisitor): void {
  for (let slot = start, rangeEnd = end(); slot < rangeEnd; slot += 4) visit(slot);
}
