/** The heap's public face. It enforces the limit and decides when to collect; the collector decides how. */
import type { Workers } from "../host/workers.ts";
import type { AllocationFailure, GcEvent, GcReason, Pause, VmBinding } from "./binding.ts";
import type {
  Collector,
  CollectorContext,
  CollectorDefinition,
  CollectorTraits,
  Placement,
} from "./collectors/collector.ts";
import { GENERATIONAL } from "./collectors/generational.ts";
import {
  BITMAP_SHIFT,
  CARD_SHIFT,
  CARD_TABLE,
  Card,
  heapEnd,
  LARGE_OBJECT_BYTES,
  LENGTH_OFFSET,
  MAX_HEAP_BYTES,
  PAGE_BYTES,
  pagesEnd,
} from "./layout.ts";
import { mapPages, type PageMap } from "./page-map.ts";
import { PauseRunner } from "./pause-runner.ts";
import { kindOfShape, ShapeKind } from "./shape.ts";
import type { SizingPolicy } from "./sizing.ts";
import { freezePages } from "./spaces/image.ts";
import { ImmortalSpace } from "./spaces/immortal-space.ts";
import { chargeFor } from "./spaces/large-object-space.ts";
import { PageKind, PagePool } from "./spaces/page-pool.ts";
import { StressSchedule } from "./stress.ts";
import { ReferenceProcessor } from "./tracing/references.ts";
import { RootSet } from "./tracing/roots.ts";
import { touchedStackBytes } from "./tracing/tracer.ts";
import { verifyHeap } from "./verifier.ts";
import { type Address, type AddressRange, type MemoryViews, NULL, type Ref } from "./views.ts";
import type { AllocationWatcher } from "./watcher.ts";

export interface HeapOptions {
  /** The most that the policy's limit will ever be. The memory must reach `heapEnd(maxBytes)`. */
  readonly maxBytes: number;
  readonly sizing: SizingPolicy;
  /** The generational one by default. */
  readonly collector?: CollectorDefinition | undefined;
  /** Must not allocate. */
  readonly onPause?: ((pause: Pause) => void) | undefined;
  /** Checks every reference and card before and after each collection, and poisons freed pages. */
  readonly verifyHeap?: boolean | undefined;
  /** Collects as often as a run can afford, to expose references that are held outside a root. */
  readonly gcStress?: boolean | undefined;
  /** As often, does a very small piece of the work that idle time would do. */
  readonly idleStress?: boolean | undefined;
  /** Without them, the program's thread marks alone. */
  readonly workers?: Workers | undefined;
  /** How many threads mark, whatever the size of the heap. By default, a large heap uses the processors there are. */
  readonly markThreads?: number | undefined;
  /** Collections must depend only on what is allocated and reachable: not on time, nor on how many roots there are. */
  readonly reproducible?: boolean | undefined;
  /** Charged from the start, for what the rest of the app holds. */
  readonly baselineBytes?: number | undefined;
}

export class Heap {
  /** Why the latest allocation that returned NULL failed. */
  lastFailure: AllocationFailure | undefined;
  /** Allocations may pass the limit by this much: room for the runtime to build its out-of-memory error. */
  overdraftBytes = 0;
  readonly watchers: AllocationWatcher[] = [];
  readonly traits: CollectorTraits;

  private readonly sizing: SizingPolicy;
  private readonly pool: PagePool;
  private readonly immortal: ImmortalSpace;
  private readonly references: ReferenceProcessor;
  private readonly roots: RootSet;
  private readonly context: CollectorContext;
  private readonly collector: Collector;
  private readonly stress: StressSchedule | undefined;
  private readonly runner: PauseRunner;
  /** The image has gaps, and a page in one may become immortal later. */
  private imagePages = new Set<Address>();

  constructor(
    readonly views: MemoryViews,
    binding: VmBinding,
    private readonly options: HeapOptions,
  ) {
    const { maxBytes, sizing, collector = GENERATIONAL } = options;
    if (maxBytes > MAX_HEAP_BYTES || sizing.limitBytes > maxBytes || views.u8.length < heapEnd(maxBytes)) {
      throw new RangeError(`A heap of ${sizing.limitBytes} to ${maxBytes} bytes does not fit its memory.`);
    }
    this.sizing = sizing;
    this.pool = new PagePool(views, pagesEnd(maxBytes), options.verifyHeap === true);
    this.immortal = new ImmortalSpace(this.pool);
    this.references = new ReferenceProcessor(this.pool);
    this.roots = new RootSet(views, binding);
    this.context = {
      pool: this.pool,
      roots: this.roots,
      references: this.references,
      sizing,
      isReproducible: options.reproducible === true,
      workers: options.workers,
      markThreads: options.markThreads,
      targetBytes: () => sizing.targetBytes - this.lastingBytes,
      limitBytes: () => sizing.limitBytes + this.overdraftBytes - this.lastingBytes,
    };
    this.traits = collector.traits;
    this.collector = collector.create(this.context);
    this.stress = options.gcStress ? new StressSchedule() : undefined;
    this.runner = new PauseRunner(this, this.context, this.collector, binding, options);
    if (options.idleStress) this.watchers.push(this.runner.idleStress());
  }

  /** What Android would charge for the objects not yet collected. The boot image is free. */
  get usedBytes(): number {
    return this.collector.usedBytes + this.lastingBytes;
  }

  /** All that was ever charged, freed or not. It does not depend on when collections happen. */
  get allocatedBytes(): number {
    return this.usedBytes + this.runner.freedBytes;
  }

  /** `allocatedBytes` without the baseline, classes and literals. */
  get mortalAllocatedBytes(): number {
    return this.collector.usedBytes + this.runner.freedBytes;
  }

  get limitBytes(): number {
    return this.sizing.limitBytes;
  }

  /** The pages in use, nursery and boot image included. */
  get footprintBytes(): number {
    return this.pool.usedBytes;
  }

  /** All the memory that the heap has ever touched: pages, copy reserve, side tables and the trace's stack. */
  get peakFootprintBytes(): number {
    const { touchedBytes } = this.pool;
    const sharedTableBytes = (touchedBytes >> BITMAP_SHIFT) + (touchedBytes >> CARD_SHIFT);
    return (
      touchedBytes +
      sharedTableBytes +
      touchedStackBytes(this.views, this.pool.end) +
      (this.collector.sideTableBytes ?? 0)
    );
  }

  /** How many entries of a mark's stack other threads have popped. */
  get helpersWork(): number {
    return this.collector.helpersWork ?? 0;
  }

  get hasPendingReferences(): boolean {
    return this.references.hasPending;
  }

  get referenceTally(): Readonly<ReferenceProcessor["tally"]> {
    return this.references.tally;
  }

  get hasFinalizable(): boolean {
    return !this.references.finalizable.isEmpty;
  }

  /**
   * A zeroed object with its shape and, for an array or a string, its length; or NULL, explained by `lastFailure`.
   * `bytes` is a multiple of 8 and may be of any size. It may collect, so every unrooted Ref is stale afterwards.
   */
  allocate(shape: Address, bytes: number, length?: number): Ref {
    return this.initialize(this.collector.bump(bytes) || this.allocateSlowly(shape, bytes, "movable"), shape, length);
  }

  /** As `allocate`, for an object that never moves. Every store into it needs the barrier. */
  allocatePinned(shape: Address, bytes: number, length?: number): Ref {
    return this.initialize(this.allocateSlowly(shape, bytes, "pinned"), shape, length);
  }

  /**
   * An object that is never moved or freed. Every store into it needs the barrier. This never collects: the object
   * is charged even past the limit, and the result is NULL only if the pages run out.
   */
  allocateImmortal(shape: Address, bytes: number, length?: number): Ref {
    const object = this.immortal.tryAllocate(bytes);
    if (object === NULL) this.recordFailure(bytes, "fragmentation");
    this.limitBuffer();
    return this.initialize(object, shape, length);
  }

  /** For a small object that must exist at once, at a moment when the roots are not all known. Ignores the limit. */
  allocateWithoutCollecting(shape: Address, bytes: number): Ref {
    const { collector } = this;
    const object =
      collector.bump(bytes) ||
      collector.tryAllocate(bytes, bytes, "movable") ||
      collector.tryAllocate(bytes, bytes, "pinned");
    this.limitBuffer();
    return object === NULL ? this.allocateImmortal(shape, bytes) : this.initialize(object, shape, undefined);
  }

  isImmortal(object: Ref): boolean {
    return this.pool.kindAt(object) === PageKind.Immortal;
  }

  /** The write barrier. docs/barriers.md argues why it is enough for each collector. */
  storeRef(slot: Address, value: Ref): void {
    this.collector.beforeStore?.(slot, 4);
    this.views.i32[slot >> 2] = value;
    this.views.u8[CARD_TABLE + (slot >> CARD_SHIFT)] = Card.Dirty;
  }

  /** The barrier for references that are about to be copied in bulk. */
  rememberRange(start: Address, bytes: number): void {
    if (bytes <= 0) return;
    this.collector.beforeStore?.(start, bytes);
    this.pool.setCards(start, start + bytes, Card.Dirty);
  }

  /**
   * Makes a table of slots a root. Stores to it need the barrier, so that young collections read only its dirty
   * cards. A "weak" table's slots are zeroed when a full collection finds their objects dead.
   */
  addRootRange(start: Address, end: () => Address, strength: "strong" | "weak" = "strong"): void {
    this.roots.ranges.push({ start, end, strength });
  }

  /** Collects the whole heap, or with "young" as little as the collector can. */
  collect(reason: GcReason, kind: GcEvent["kind"] = "full"): GcEvent {
    return this.runner.collect({ reason, kind, compacts: reason === "stress" || reason === "freeze" });
  }

  /**
   * Does the work that is worth doing and should end by `deadlineMs`, on the clock of `performance.now`. Returns
   * whether more time would find more. It may collect. A reproducible heap does nothing.
   */
  notifyIdle(deadlineMs: number): boolean {
    return !this.options.reproducible && this.runner.useIdleTime(deadlineMs);
  }

  /** Stops the marking threads. The heap stays usable. */
  dispose(): void {
    this.collector.dispose?.();
  }

  /** Collects, then lists the unreachable objects that the collector can never free. */
  leakedObjects(): Int32Array {
    this.collect("explicit");
    return this.collector.leakedObjects?.() ?? new Int32Array(0);
  }

  /** Once `object` is unreachable, `takeFinalizable` returns it, once. */
  registerFinalizer(object: Ref): void {
    this.references.registerFinalizer(object);
  }

  /** The next object to finalize, or NULL. The caller must root it. */
  takeFinalizable(): Ref {
    return this.references.finalizable.take();
  }

  /** The next soft, weak or phantom reference that a collection cleared, or NULL. The caller must root it. */
  takeClearedReference(): Ref {
    return this.references.cleared.take();
  }

  /**
   * Packs the live objects, updates the roots, and makes those objects immortal and free of charge. The bytes of
   * the returned ranges, side tables included, are the heap's whole state. The heap stays usable.
   */
  freeze(): AddressRange[] {
    if (!this.collector.abandonPages) throw new Error("This collector cannot make a boot image.");
    this.collect("freeze");
    this.runner.freedBytes += this.usedBytes;
    this.collector.abandonPages();
    this.immortal.forgiveCharge();
    this.references.forgetAll();
    return freezePages(this.pool);
  }

  /** Call on a new heap, before any allocation, once the bytes of `freeze`'s ranges are back at their addresses. */
  adoptImage(ranges: readonly AddressRange[]): void {
    this.pool.adoptPages(ranges.reduce((highest, { end }) => Math.max(highest, end), 0));
    this.imagePages = new Set(this.pool.pagesWhere((kind) => kind !== PageKind.Free));
  }

  /** Whether the object came with the boot image, and so is free of charge. */
  isInImage(object: Ref): boolean {
    return this.imagePages.has(object & -PAGE_BYTES);
  }

  pageMap(): PageMap {
    return mapPages(this.pool, this.collector.spaces);
  }

  /** Throws HeapCorruptionError unless every root, reference and card is sound. */
  verify(): void {
    verifyHeap(this.context, this.collector);
  }

  /** Inline allocation checks only the buffer's end, so the buffer must never reach past the limit. */
  limitBuffer(): void {
    let roomBytes = this.sizing.limitBytes - (this.sizing.bufferBytes ?? 0) - this.usedBytes;
    for (const watcher of this.watchers) roomBytes = Math.min(roomBytes, watcher.bytesUntilDue());
    this.collector.limitBuffer(Math.min(roomBytes, this.stress?.bytesUntilDue(this.allocatedBytes) ?? roomBytes));
  }

  /** A compiler may load a class or a literal that never runs, so a reproducible heap does not charge for them. */
  private get lastingBytes(): number {
    const { baselineBytes = 0, reproducible } = this.options;
    return baselineBytes + (reproducible ? 0 : this.immortal.usedBytes);
  }

  private get roomBytes(): number {
    return this.sizing.limitBytes + this.overdraftBytes - this.usedBytes;
  }

  private initialize(object: Ref, shape: Address, length: number | undefined): Ref {
    if (object === NULL) return NULL;
    this.views.i32[object >> 2] = shape;
    if (length) this.views.i32[(object + LENGTH_OFFSET) >> 2] = length;
    return object;
  }

  private allocateSlowly(shape: Address, bytes: number, placement: Placement): Ref {
    const isPrimitiveData = kindOfShape(this.views, shape) <= ShapeKind.PrimitiveArray;
    const charge = chargeFor(bytes, isPrimitiveData && this.sizing.roundsLargeObjects !== false);
    for (const watcher of this.watchers) watcher.beforeAllocation?.(shape, charge);
    const object = this.climbLadder(bytes, charge, placement);
    if (object === NULL) return NULL;
    for (const watcher of this.watchers) watcher.afterAllocation?.(object, shape, charge);
    this.limitBuffer();
    return object;
  }

  /** ART's ladder: each rung collects harder, and is followed by a retry only if the policy thinks it worthwhile. */
  private climbLadder(bytes: number, charge: number, placement: Placement): Ref {
    const stressKind = this.stress?.collectionDue(this.allocatedBytes);
    if (stressKind !== undefined) this.stress?.afterCollection(this.collect("stress", stressKind), stressKind);
    if (this.collector.isStepDue) this.runner.step();

    const lacksBuffer = bytes < LARGE_OBJECT_BYTES && charge + (this.sizing.bufferBytes ?? 0) > this.roomBytes;
    let object = this.collector.isCollectionDue || lacksBuffer ? NULL : this.tryAllocate(bytes, charge, placement);
    if (object !== NULL) return object;
    const retryAfter = (event: GcEvent): Ref => {
      const isWorthwhile = this.sizing.recoveredEnough(event);
      const isFullDue = event.kind === "young" && this.collector.isFullCollectionDue?.();
      return isWorthwhile && !isFullDue ? this.tryAllocate(bytes, charge, placement) : NULL;
    };
    const cheapest = this.collect("allocation", "young");
    object = retryAfter(cheapest);
    if (object === NULL && (cheapest.kind === "young" || cheapest.isConcurrent))
      object = retryAfter(this.collect("allocation"));
    if (object !== NULL) return object;

    // The limit counts objects, not holes, so compaction can help only a request that the limit admits.
    const isWorthwhile = this.sizing.recoveredEnough(
      this.runner.collect({ reason: "last-resort", kind: "full", compacts: false }),
    );
    if (charge > this.roomBytes) return this.recordFailure(bytes, "limit");
    if (!isWorthwhile && this.overdraftBytes === 0) return this.recordFailure(bytes, "too-little-free");
    object = this.tryAllocate(bytes, charge, placement);
    if (object !== NULL) return object;
    if (this.traits.moves) this.runner.collect({ reason: "last-resort", kind: "full", compacts: true });
    return this.tryAllocate(bytes, charge, placement) || this.recordFailure(bytes, "fragmentation");
  }

  private tryAllocate(bytes: number, charge: number, placement: Placement): Ref {
    return charge > this.roomBytes ? NULL : this.collector.tryAllocate(bytes, charge, placement);
  }

  private recordFailure(requestedBytes: number, cause: AllocationFailure["cause"]): Ref {
    const { targetBytes, limitBytes } = this.sizing;
    const largestFreeRunBytes = this.collector.largestFreeBytes?.() ?? this.pool.largestFreeRunBytes();
    this.lastFailure = {
      requestedBytes,
      usedBytes: this.usedBytes,
      targetBytes,
      limitBytes,
      cause,
      largestFreeRunBytes,
    };
    return NULL;
  }
}
