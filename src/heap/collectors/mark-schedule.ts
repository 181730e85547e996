/** When the generational collector marks its old space, and how much allocation it allows between two slices. */
import type { CollectorContext } from "./collector.ts";

const MIB = 1024 * 1024;
/** Marking a megabyte costs less than the system takes to supply a fresh one, so the old space grows modestly. */
const TENURED_GROWTH = 2.5;
const MIN_TENURED_BUDGET_BYTES = 32 * MIB;
/** A sliced mark starts once this share of the room below the limit is gone, and aims to end in that of the rest. */
const ROOM_SHARE = 2 / 3;
/** ART answers a collection that leaves under 1% free with a whole one, so a sliced mark keeps clear of that. */
const USABLE_SHARE = 0.98;
/** With more than this alive, a sliced mark would have no room to run in. */
const MAX_SLICED_SHARE = 0.95;
/** A sliced mark lets this share of what lives be tenured meanwhile, all of which it keeps. */
const OVERSHOOT = 1 / 4;
/** Keeps a mark going while little is promoted. */
const MIN_PROMOTION_RATE = 1 / 16;
/** A mark that has outrun its estimate is taken to have this share of it left. */
const MIN_WORK_LEFT = 1 / 8;
/** What small objects give. */
const MAX_WORK_PER_BYTE = 1 / 16;
const MIN_IDLE_GROWTH_BYTES = MIB;

export interface MarkProgress {
  readonly tenuredBytes: number;
  /** Stack entries popped so far. */
  readonly work: number;
  /** Of each byte allocated. */
  readonly promotionRate: number;
  readonly bytesUntilScavenge: number;
}

export class MarkSchedule {
  /** As of the last mark. */
  liveBytes = 0;
  /** It never shrinks, because memory once touched stays ours. */
  budgetBytes = MIN_TENURED_BUDGET_BYTES;

  private workPerByte = MAX_WORK_PER_BYTE;
  private startBytes = 0;
  /** What the last mark found alive, without what it kept unseen. */
  private tracedBytes = 0;

  constructor(private readonly context: CollectorContext) {}

  /** A mark is due when more than this is tenured. */
  get dueBytes(): number {
    return Math.min(this.budgetBytes, this.context.targetBytes());
  }

  /** A sliced mark ends at once when the heap holds this much. */
  get ceilingBytes(): number {
    return USABLE_SHARE * this.context.limitBytes();
  }

  get hasRoomForSlices(): boolean {
    return this.liveBytes < MAX_SLICED_SHARE * this.context.limitBytes();
  }

  /** When a mark is due that is sliced, and so needs room to run in. */
  get slicesDueBytes(): number {
    return Math.min(this.dueBytes, this.liveBytes + ROOM_SHARE * (this.ceilingBytes - this.liveBytes));
  }

  /** Early enough for idle time alone to finish it. */
  get idleDueBytes(): number {
    return this.liveBytes + Math.max(MIN_IDLE_GROWTH_BYTES, (this.slicesDueBytes - this.liveBytes) / 2);
  }

  onStart(tenuredBytes: number): void {
    this.startBytes = tenuredBytes;
  }

  /** `tenuredBytes` is as it was just before the mark's verdict. */
  onFinish(tenuredBytes: number, liveBytes: number, work: number): void {
    this.liveBytes = liveBytes;
    this.tracedBytes = Math.max(0, liveBytes - (tenuredBytes - this.startBytes));
    this.budgetBytes = Math.max(this.budgetBytes, TENURED_GROWTH * this.tracedBytes, (1 + OVERSHOOT) * liveBytes);
    this.workPerByte = Math.min(MAX_WORK_PER_BYTE, work / Math.max(1, this.tracedBytes));
  }

  /** How much may be allocated for each entry that is popped, if the mark is to end in time. */
  bytesPerEntry({ tenuredBytes, work, promotionRate, bytesUntilScavenge }: MarkProgress): number {
    const fromBytes = Math.max(this.startBytes, this.slicesDueBytes);
    const endBytes = fromBytes + Math.min(OVERSHOOT * this.tracedBytes, ROOM_SHARE * (this.ceilingBytes - fromBytes));
    const roomBytes = (endBytes - tenuredBytes) / Math.max(promotionRate, MIN_PROMOTION_RATE);
    const expectedWork = this.workPerByte * this.startBytes + 1;
    // Only a scavenge tenures more or can end the mark, so there is no use in being done before the next.
    return Math.max(roomBytes, bytesUntilScavenge) / Math.max(expectedWork - work, MIN_WORK_LEFT * expectedWork);
  }
}
