/**
 * Deferred, coalesced reference counting. Counts leave out the roots and are brought up to date at each collection,
 * from the barrier's log, so its cost follows what changed and not what lives. A full collection adds trial deletion.
 */
import { CardLog } from "../counting/card-log.ts";
import { checkCounts } from "../counting/check-counts.ts";
import { Counter } from "../counting/counter.ts";
import { TrialDeletion } from "../counting/trial-deletion.ts";
import { LARGE_OBJECT_BYTES, OBJECT_ALIGNMENT } from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import { AllocationSpace } from "../spaces/allocation-space.ts";
import { LargeObjectSpace } from "../spaces/large-object-space.ts";
import type { Space } from "../spaces/space.ts";
import { firstWeakKindFor, settleHeap } from "../tracing/full-trace.ts";
import type { Address, Ref } from "../views.ts";
import type {
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
} from "./collector.ts";

const MIB = 1024 * 1024;
/** Bytes allocated between collections. Each also reads the page table, so the gap grows with the heap. */
const MIN_EPOCH_BYTES = 4 * MIB;
const EPOCH_SHARE_OF_HEAP = 1 / 16;
/** Trial deletion may read all that lives, so it waits until the heap has grown by a factor. */
const CYCLE_COLLECTION_GROWTH = 2;
const MIN_CYCLE_COLLECTION_BYTES = 8 * MIB;

class RefCount implements Collector {
  readonly spaces: readonly Space[];

  private readonly small: AllocationSpace;
  private readonly large: LargeObjectSpace;
  private readonly log: CardLog;
  private readonly counter: Counter;
  private readonly trialDeletion: TrialDeletion;
  private epochEndBytes = MIN_EPOCH_BYTES;
  private cycleCollectionBytes = MIN_CYCLE_COLLECTION_BYTES;

  constructor(
    private readonly context: CollectorContext,
    private readonly collectsCycles: boolean,
  ) {
    const { pool } = context;
    this.small = new AllocationSpace(pool);
    this.large = new LargeObjectSpace(pool);
    this.log = new CardLog(pool);
    this.counter = new Counter(pool, collectsCycles);
    this.trialDeletion = new TrialDeletion(this.counter);
    this.spaces = [this.small, this.large];
  }

  get usedBytes(): number {
    return this.small.usedBytes + this.large.usedBytes;
  }

  get isCollectionDue(): boolean {
    return this.usedBytes >= this.epochEndBytes;
  }

  get sideTableBytes(): number {
    const countBytes = this.context.pool.touchedBytes / OBJECT_ALIGNMENT;
    return countBytes + this.log.capacityBytes + this.counter.stackBytes + this.trialDeletion.stackBytes;
  }

  isFullCollectionDue(): boolean {
    const bufferedBytes = 4 * this.counter.candidates.length;
    return this.usedBytes + bufferedBytes > this.cycleCollectionBytes;
  }

  bump(bytes: number): Ref {
    return this.small.bump(bytes);
  }

  tryAllocate(bytes: number, charge: number): Ref {
    return bytes < LARGE_OBJECT_BYTES ? this.small.tryAllocate(bytes) : this.large.tryAllocate(bytes, charge);
  }

  limitBuffer(bytes: number): void {
    this.small.limitBuffer(bytes);
  }

  beforeStore(start: Address, bytes: number): void {
    this.log.beforeStore(start, bytes);
  }

  collect({ reason, kind }: CollectionRequest): CollectionResult {
    const { counter } = this;
    const { roots, references } = this.context;
    const isFull = kind === "full";
    this.log.takeChanges(counter.recordChange);
    if (!this.collectsCycles) this.countNewObjects();
    counter.releaseHeld();
    this.holdRoots(isFull);
    counter.setFirstWeakKind(isFull ? firstWeakKindFor(this.context, reason) : ShapeKind.Weak);
    counter.applyDecrements();
    if (isFull) this.trialDeletion.collectCycles();

    counter.discoverReferences();
    if (isFull) {
      settleHeap(this.context, counter, reason);
    } else {
      references.settle(counter, false);
      roots.sweepWeak(counter, false);
    }
    counter.setFirstWeakKind(ShapeKind.Weak);
    counter.drain();
    this.small.sweepLazily();
    this.large.sweep();

    const { usedBytes } = this;
    this.epochEndBytes = usedBytes + Math.max(MIN_EPOCH_BYTES, EPOCH_SHARE_OF_HEAP * usedBytes);
    if (isFull) this.cycleCollectionBytes = Math.max(MIN_CYCLE_COLLECTION_BYTES, CYCLE_COLLECTION_GROWTH * usedBytes);
    return { kind, compacted: false, copiedBytes: 0 };
  }

  verify(): void {
    checkCounts(this.context.pool, this.counter, this.log);
  }

  leakedObjects(): Int32Array {
    return this.trialDeletion.findGarbage((visit) => {
      for (const space of this.spaces) space.forEachObject(visit);
    });
  }

  /** Weak tables are strong in a young collection, as they are for every collector. */
  private holdRoots(isFull: boolean): void {
    const { roots, pool } = this.context;
    const hold = (slot: Address): void => void this.counter.keepAlive(pool.views.loadRef(slot));
    roots.forEachStrongSlot(hold);
    if (!isFull) roots.forEachWeakTableSlot(hold);
    this.counter.drain();
  }

  /** A new object that nothing counted holds is otherwise freed unseen, which would free a new cycle too. */
  private countNewObjects(): void {
    this.small.forEachNewObject(this.counter.keepAlive);
    this.large.forEachObject(this.counter.keepAlive);
  }
}

const definition = (collectsCycles: boolean): CollectorDefinition => ({
  name: "refcount",
  traits: { moves: false, barrier: "log" },
  create: (context) => new RefCount(context, collectsCycles),
});

export const REFCOUNT = definition(true);
/** Leaks cycles, as ARC does. */
export const REFCOUNT_WITHOUT_CYCLES = definition(false);
