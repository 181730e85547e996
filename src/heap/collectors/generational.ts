/**
 * The default collector: a copying nursery in front of an old space that is marked in slices, swept lazily, and
 * compacted when sparse. A reproducible heap marks in one pause instead.
 */
import { Card, LARGE_OBJECT_BYTES, PAGE_BYTES } from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import { Nursery } from "../spaces/nursery.ts";
import type { Space } from "../spaces/space.ts";
import { Scavenger } from "../tracing/scavenger.ts";
import { ALL_STRONG } from "../tracing/tracer.ts";
import type { Address, Ref } from "../views.ts";
import type {
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
  IdleOffer,
  Placement,
  StepOrder,
  Task,
} from "./collector.ts";
import { MarkSchedule } from "./mark-schedule.ts";
import { NurseryPolicy, type ScavengeFigures } from "./nursery-policy.ts";
import { OldGeneration } from "./old-generation.ts";

const KIB = 1024;
const MIN_EDEN_BYTES = 512 * KIB;
const SLICE_MS = 1;
/** Less than this is marked within a slice or two anyway. */
const MIN_SLICED_BYTES = 4096 * KIB;
const MIN_IDLE_EDEN_BYTES = 64 * KIB;
/** Idle time is used before a scavenge's size passes this, so that it fits in a short gap. */
const MAX_IDLE_SCAVENGE_SIZE = 1024 * KIB;
/** To start or end a mark takes as long as a scavenge takes to copy this share of the old space. */
const MARK_TABLES_SHARE = 1 / 256;

class Generational implements Collector {
  readonly spaces: readonly Space[];

  private readonly nursery: Nursery;
  private readonly old: OldGeneration;
  private readonly scavenger: Scavenger;
  private readonly policy: NurseryPolicy;
  private readonly schedule: MarkSchedule;
  /** Allocated outside eden since the last collection. */
  private directBytes = 0;
  /** As of the last collection. */
  private tenuredBytes = 0;
  /** The next slice of marking is due when `newBytes` reaches this. */
  private sliceDueBytes = 0;
  private wasIdleThisCycle = false;
  private eagerOffers = 0;

  constructor(private readonly context: CollectorContext) {
    this.nursery = new Nursery(context.pool);
    this.old = new OldGeneration(context);
    this.scavenger = new Scavenger(context.pool, this.nursery, this.old.small);
    this.policy = new NurseryPolicy(!context.isReproducible);
    this.schedule = new MarkSchedule(context);
    this.spaces = [this.nursery, this.old.small, this.old.pinned, this.old.large];
  }

  get usedBytes(): number {
    return this.nursery.usedBytes + this.old.usedBytes;
  }

  get sideTableBytes(): number {
    return this.old.marker.sideTableBytes;
  }

  get helpersWork(): number {
    return this.old.marker.parallelism.helpersWork;
  }

  get isCollectionDue(): boolean {
    return this.newBytes >= this.capacityBytes;
  }

  isFullCollectionDue(): boolean {
    if (this.isSqueezed) return true;
    if (!this.marksInSlices) return this.tenuredBytes > this.schedule.dueBytes;
    // Where there is idle time, compaction uses that.
    return !this.wasIdleThisCycle && !this.old.isMarking && this.old.small.isSwept && this.isFragmented();
  }

  get isStepDue(): boolean {
    const { old } = this;
    if (!this.marksInSlices) return false;
    if (!old.small.isSwept) return true;
    if (this.tenuredBytes <= this.schedule.slicesDueBytes) return false;
    return !old.isMarking || (this.newBytes >= this.sliceDueBytes && !old.marker.isDrained);
  }

  bump(bytes: number): Ref {
    return this.nursery.bump(bytes);
  }

  tryAllocate(bytes: number, charge: number, placement: Placement): Ref {
    const isLarge = bytes >= LARGE_OBJECT_BYTES;
    if (!isLarge && placement === "movable") return this.nursery.tryAllocate(bytes);
    this.directBytes += bytes;
    return isLarge ? this.old.large.tryAllocateYoung(bytes, charge) : this.old.pinned.tryAllocate(bytes);
  }

  limitBuffer(bytes: number): void {
    this.nursery.limitBuffer(bytes);
  }

  idleTasks({ burstBytes, isEager }: IdleOffer): Task[] {
    const { old, newBytes } = this;
    this.wasIdleThisCycle = true;
    this.policy.onIdle(burstBytes, this.context.sizing.limitBytes);
    const size = this.scavengeSize(this.policy.survivalRate * this.nursery.usedBytes);
    const tablesSize = MARK_TABLES_SHARE * old.usedBytes;
    const wouldFill = newBytes + Math.max(2 * burstBytes, newBytes) >= this.capacityBytes;
    const wantsScavenge = isEager
      ? this.eagerOffers++ % 2 === 0
      : newBytes >= MIN_IDLE_EDEN_BYTES && (wouldFill || size >= MAX_IDLE_SCAVENGE_SIZE);
    const tasks: Task[] = wantsScavenge ? [{ name: "scavenge", size }] : [];
    if (old.isMarking) {
      tasks.push(old.marker.isDrained ? { name: "finish-mark", size: size + tablesSize } : { name: "mark" });
    } else if (!old.small.isSwept) {
      tasks.push({ name: "sweep" });
    } else {
      if (old.canCompact) tasks.push({ name: "compact", size: size + old.compactionSize() });
      const isMarkWanted = isEager || this.tenuredBytes > this.schedule.idleDueBytes || old.isCompactionWorthAMark();
      if (isMarkWanted) tasks.push({ name: "start-mark", size: tablesSize });
    }
    return tasks;
  }

  step(order?: StepOrder): Task {
    const { old } = this;
    const deadlineMs = order?.deadlineMs ?? performance.now() + SLICE_MS;
    if (!old.small.isSwept) {
      old.sweepUntil(deadlineMs);
      return { name: "sweep" };
    }
    if (!old.isMarking) {
      old.dropCycle();
      this.noteMarkStart();
      old.startMark(order === undefined ? [] : old.pagesToCompact(order.isEager));
      return { name: "start-mark", size: MARK_TABLES_SHARE * old.usedBytes };
    }
    const workBefore = old.marker.work;
    if (order?.isEager) old.markEagerly();
    else old.marker.markUntil(deadlineMs);
    const bytesPerEntry = this.schedule.bytesPerEntry({
      tenuredBytes: this.tenuredBytes,
      work: old.marker.work,
      promotionRate: this.policy.promotionRate,
      bytesUntilScavenge: this.capacityBytes - this.newBytes,
    });
    this.sliceDueBytes = this.newBytes + bytesPerEntry * (old.marker.work - workBefore);
    return { name: "mark" };
  }

  collect(request: CollectionRequest): CollectionResult {
    const marksFirst = request.reason === "allocation" && this.policy.marksFirst && !this.marksInSlices;
    const result = request.kind === "young" && !marksFirst ? this.collectYoung(request) : this.collectAll(request);
    this.tenuredBytes = this.old.usedBytes;
    return result;
  }

  abandonPages(): void {
    this.old.small.replacePages([], 0);
    this.old.pinned.replacePages([], 0);
    this.old.large.abandonPages();
    this.schedule.liveBytes = this.tenuredBytes = 0;
  }

  dispose(): void {
    this.old.marker.parallelism.dispose();
  }

  checkSlot(holder: Ref, slot: Address, target: Ref): string | undefined {
    const { pool } = this.context;
    if (pool.isYoung(holder)) return undefined;
    if (!pool.isYoung(target)) return this.old.checkSlot(holder, slot, target);
    return pool.cardAt(slot) === Card.Dirty ? undefined : "a young object, but its card is not dirty";
  }

  /** Allocated since the last collection. */
  private get newBytes(): number {
    return this.nursery.edenBytes + this.directBytes;
  }

  /** Near the limit, the nursery is collected while its copy would still fit below that. */
  private get capacityBytes(): number {
    const isCopyTooLarge = this.usedBytes + this.nursery.usedBytes >= this.context.limitBytes();
    return isCopyTooLarge ? MIN_EDEN_BYTES : this.policy.capacityBytes;
  }

  /** A whole mark is exact and so frees more. It is used where it is short, or no longer than the scavenges are. */
  private get marksInSlices(): boolean {
    if (this.context.isReproducible) return false;
    if (this.old.isMarking || !this.old.small.isSwept) return true;
    if (!this.schedule.hasRoomForSlices) return false;
    const wholeBytes = this.policy.favoursThroughput ? 2 * this.policy.capacityBytes : 0;
    return (
      this.tenuredBytes >= MIN_SLICED_BYTES && Math.max(this.schedule.liveBytes, this.tenuredBytes / 4) > wholeBytes
    );
  }

  /** Old garbage can squeeze the nursery against the limit without ever reaching the target. */
  private get isSqueezed(): boolean {
    const limitBytes = this.context.limitBytes();
    return limitBytes - this.usedBytes < Math.min(this.policy.capacityBytes, limitBytes - this.schedule.liveBytes) / 4;
  }

  /** A scavenge also frees the nursery's pages and reads the old space's cards. */
  private scavengeSize(survivedBytes: number): number {
    return survivedBytes + this.nursery.usedBytes / 256 + this.old.usedBytes / 4096;
  }

  /** A scavenge, which may also empty some sparse pages, or end a mark. */
  private collectYoung({ reason, task }: CollectionRequest): CollectionResult {
    const { old } = this;
    const compacts = task?.name === "compact";
    const baseSize = this.scavengeSize(compacts ? old.compactionSize() : 0);
    const mayFinish = task === undefined ? old.marker.isDrained : task.name === "finish-mark";
    const figures = this.scavenge(false, compacts ? old.takePagesToEmpty(reason === "stress") : []);
    if (!compacts) this.policy.afterScavenge(figures, this.context.sizing.limitBytes);
    const copiedBytes = figures.promotedBytes + this.nursery.survivorBytes;
    const size = baseSize + copiedBytes;

    const mustFinish = task === undefined && (this.isSqueezed || this.usedBytes > this.schedule.ceilingBytes);
    if (!old.isMarking || !(mustFinish || mayFinish) || !this.markRest(mustFinish || reason === "stress")) {
      const name = compacts ? "compact" : "scavenge";
      return { kind: "young", compacted: compacts, copiedBytes, task: { name, size } };
    }
    const finish: Task = { name: "finish-mark", size: size + MARK_TABLES_SHARE * old.usedBytes };
    const tenuredBytes = old.usedBytes;
    old.finishMark("allocation");
    this.noteMarkEnd(tenuredBytes, tenuredBytes - old.usedBytes, true);
    // An allocation is waiting for these pages, and would otherwise touch fresh ones.
    if (task === undefined) old.sweepUntil(mustFinish ? Number.POSITIVE_INFINITY : performance.now() + SLICE_MS);
    return { kind: "full", compacted: false, copiedBytes, isConcurrent: true, task: finish };
  }

  /** Traces what a scavenge has just added to the mark, for a slice or to the end. Returns whether that was all. */
  private markRest(isUnbounded: boolean): boolean {
    const { marker } = this.old;
    if (isUnbounded) marker.drain();
    else if (!marker.isDrained) marker.markUntil(performance.now() + SLICE_MS);
    return marker.isDrained;
  }

  /** What died during a sliced mark may be marked, so a collection that must be exact starts again. */
  private collectAll({ reason, compacts }: CollectionRequest): CollectionResult {
    const { old } = this;
    old.dropCycle();
    const [tenuredBytes, followsScavenge] = [old.usedBytes, this.newBytes === 0];
    this.noteMarkStart();
    old.markWhole(reason);
    const freedBytes = tenuredBytes - old.usedBytes;
    const copiedBytes = this.scavenge(true, []).promotedBytes;
    this.noteMarkEnd(tenuredBytes, freedBytes, followsScavenge);
    if (!compacts && !this.isFragmented()) return { kind: "full", compacted: false, copiedBytes };
    return { kind: "full", compacted: true, copiedBytes: copiedBytes + old.slide() };
  }

  private noteMarkStart(): void {
    this.schedule.onStart(this.old.usedBytes);
    this.sliceDueBytes = 0;
    this.wasIdleThisCycle = false;
  }

  /** `tenuredBytes` is as it was just before the verdict. */
  private noteMarkEnd(tenuredBytes: number, freedBytes: number, followsScavenge: boolean): void {
    this.schedule.onFinish(tenuredBytes, this.old.usedBytes, this.old.marker.work);
    this.policy.afterMark(freedBytes, this.old.usedBytes, followsScavenge);
  }

  /** After a whole mark, it empties the nursery and repeats no verdict on references and finalizers. */
  private scavenge(followsMark: boolean, sparsePages: readonly Address[]): ScavengeFigures {
    const { nursery, old, scavenger, newBytes } = this;
    const { pool, roots, references, isReproducible } = this.context;
    const compacts = sparsePages.length > 0;
    const agedBytes = nursery.survivorBytes;
    const oldBytesBefore = old.small.usedBytes;
    nursery.flip(followsMark || this.policy.tenuresEarly ? "all" : "aged");
    for (const page of sparsePages) nursery.addToFromSpace(page);
    old.postWatch();
    scavenger.begin(followsMark ? ALL_STRONG : ShapeKind.Weak);
    scavenger.visitCards(compacts);
    if (compacts) roots.dirtyTables();
    roots.traceForYoung(scavenger);
    if (compacts) references.relocate((object) => (pool.isYoung(object) ? scavenger.keepAlive(object) : object));
    if (followsMark) references.retainYoung(scavenger);
    references.settle(scavenger, true);
    roots.sweepWeak(scavenger, false);
    nursery.releaseFromSpace();
    this.directBytes = 0;
    this.sliceDueBytes -= newBytes;

    const promotedBytes = old.small.usedBytes - oldBytesBefore;
    const largeBytes = old.large.sweepYoung();
    const survivedBytes = promotedBytes + nursery.survivorBytes + largeBytes;
    // The scavenger's count includes the roots, of which the tiers report different numbers.
    const work = isReproducible ? this.usedBytes / PAGE_BYTES : scavenger.work + pool.usedBytes / PAGE_BYTES;
    return { work, newBytes, survivedBytes, largeBytes, agedBytes, promotedBytes };
  }

  /** Holes are reused, so they are a burden only when they far exceed what can be promoted before the next mark. */
  private isFragmented(): boolean {
    const { footprintBytes, usedBytes } = this.old.small;
    const dueBytes = Math.min(this.schedule.budgetBytes, this.context.sizing.targetBytes);
    return footprintBytes > Math.max(2 * usedBytes, 1.5 * dueBytes);
  }
}

export const GENERATIONAL: CollectorDefinition = {
  name: "generational",
  traits: { moves: true, barrier: "card" },
  create: (context) => new Generational(context),
};
