/** How large the nursery is and when it promotes early. It counts work, not time, so that runs repeat exactly. */

const MIB = 1024 * 1024;
const MIN_CAPACITY_BYTES = MIB;
const MAX_CAPACITY_BYTES = 64 * MIB;
/** These aim at scavenges that take a few percent of the time spent filling the nursery. */
const CAPACITY_BYTES_PER_WORK = 768;
const CAPACITY_BYTES_PER_SURVIVED_BYTE = 8;
/** What even an empty scavenge costs, most of it in TypeScript. */
const FIXED_WORK = 4096;
const MAX_GROWTH = 4;
const MAX_SHRINKAGE = 15 / 16;

/** Dart's threshold for the share of first-time survivors that survive again. */
const EARLY_TENURING_SURVIVAL = 0.66;
/** Promoting everything hides whether that is still wise, so it lapses after this many scavenges. */
const EARLY_TENURING_SCAVENGES = 8;
/** Copying a smaller share of the nursery twice costs too little to be worth avoiding. */
const EARLY_TENURING_MIN_SHARE = 1 / 64;

/** What a bounded scavenge may copy, counting each entry popped as BYTES_PER_WORK. It takes a few milliseconds. */
const MAX_COPY_BYTES = 3 * MIB;
const BYTES_PER_WORK = 32;
const MIN_OBJECT_BYTES = 16;
/** The bound gives way as this share of what is copied comes to die by the next scavenge: growing would save that. */
const UNBOUNDED_TRANSIENT_SHARE = 0.6;
/** It is also lifted if this share of the nursery survives, only to be freed by the next mark. */
const WASTED_SHARE = 1 / 10;

/** Marking first pays if a scavenge copies this many times what lives. It hides whether one still would, so it lapses. */
const MARKING_FIRST_EXCESS = 1.25;
const MARKING_FIRST_MARKS = 16;

/** Between two idle gaps, the nursery should not fill. */
const CAPACITY_PER_BURST = 3;
const MAX_BURST_CAPACITY_BYTES = 16 * MIB;
/** A program keeps short pauses for this many scavenges after it last had idle time. */
const SCAVENGES_AFTER_IDLE = 64;

export interface ScavengeFigures {
  /** Objects, roots and pages read. */
  readonly work: number;
  /** Allocated since the collection before. */
  readonly newBytes: number;
  readonly survivedBytes: number;
  /** The part of that which was not copied. */
  readonly largeBytes: number;
  /** First-time survivors of the scavenge before. */
  readonly agedBytes: number;
  readonly promotedBytes: number;
}

export class NurseryPolicy {
  /** Small enough to stay in cache, until survivors make scavenges dear. */
  capacityBytes = MIN_CAPACITY_BYTES;
  /** Of each byte in the nursery at the last scavenge: what was copied, and what was tenured. */
  survivalRate = 1;
  promotionRate = 1;

  private earlyScavengesLeft = 0;
  private smoothScavengesLeft = 0;
  /** The first-time survivors that died before the next scavenge, when that could last be seen. */
  private transientBytes = 0;
  /** Whether the last mark found that what is promoted would mostly have died in the largest nursery. */
  private promotesInVain = false;
  /** By the last scavenge, if no mark has come since. */
  private copiedBytes = 0;
  private firstMarksLeft = 0;

  /** Without `boundsPauses`, the nursery grows with all that survives. */
  constructor(private readonly boundsPauses: boolean) {}

  get tenuresEarly(): boolean {
    return this.earlyScavengesLeft > 0;
  }

  /** Whether short pauses would cost much time, in a program that has shown no need of them. */
  get favoursThroughput(): boolean {
    const isWasteful = this.promotesInVain && this.survivalRate >= WASTED_SHARE;
    return !this.boundsPauses || (isWasteful && this.smoothScavengesLeft === 0);
  }

  /** Whether dead old objects make a scavenge copy so much that a whole collection, which marks first, costs less. */
  get marksFirst(): boolean {
    return this.boundsPauses && this.favoursThroughput && this.firstMarksLeft > 0;
  }

  /** The program has idle time, and allocates up to `burstBytes` between two gaps. */
  onIdle(burstBytes: number, limitBytes: number): void {
    this.smoothScavengesLeft = SCAVENGES_AFTER_IDLE;
    const wantedBytes = Math.min(CAPACITY_PER_BURST * burstBytes, MAX_BURST_CAPACITY_BYTES, limitBytes / 4);
    this.capacityBytes = Math.max(this.capacityBytes, wantedBytes);
  }

  afterMark(freedBytes: number, liveBytes: number, followsScavenge: boolean): void {
    this.promotesInVain = liveBytes < MAX_CAPACITY_BYTES && freedBytes > liveBytes / 4;
    const copiedDead = followsScavenge && this.copiedBytes > MARKING_FIRST_EXCESS * liveBytes;
    this.firstMarksLeft = copiedDead ? MARKING_FIRST_MARKS : this.firstMarksLeft - 1;
    this.copiedBytes = 0;
  }

  afterScavenge(figures: ScavengeFigures, limitBytes: number): void {
    const { newBytes, survivedBytes, largeBytes, agedBytes, promotedBytes } = figures;
    this.copiedBytes = survivedBytes - largeBytes;
    this.survivalRate = this.copiedBytes / Math.max(1, newBytes + agedBytes);
    this.promotionRate = (promotedBytes + largeBytes) / Math.max(1, newBytes + agedBytes);
    if (this.smoothScavengesLeft > 0) this.smoothScavengesLeft--;
    if (this.tenuresEarly) {
      this.earlyScavengesLeft--;
    } else if (agedBytes > 0) {
      this.transientBytes = agedBytes - promotedBytes;
      const isMuch = agedBytes >= EARLY_TENURING_MIN_SHARE * this.capacityBytes;
      if (isMuch && promotedBytes >= EARLY_TENURING_SURVIVAL * agedBytes) {
        this.earlyScavengesLeft = EARLY_TENURING_SCAVENGES;
      }
    }
    const highest = Math.min(MAX_GROWTH * this.capacityBytes, MAX_CAPACITY_BYTES, limitBytes / 4);
    this.capacityBytes = Math.max(MIN_CAPACITY_BYTES, Math.floor(Math.min(this.wantedBytes(figures), highest)));
  }

  private wantedBytes({ work, newBytes, survivedBytes, agedBytes }: ScavengeFigures): number {
    // Where most survives, the fixed cost is a small share of a pause that is long enough already.
    const fixedWork = this.boundsPauses ? FIXED_WORK * Math.max(0, 1 - 2 * this.survivalRate) : 0;
    const repaying = (work: number, bytes: number): number =>
      Math.max(
        CAPACITY_BYTES_PER_WORK * (fixedWork + work) + CAPACITY_BYTES_PER_SURVIVED_BYTE * bytes,
        MAX_SHRINKAGE * this.capacityBytes,
      );
    if (this.favoursThroughput) return repaying(work, survivedBytes);
    // What lives long is copied whatever the nursery's size, so growing for it would only lengthen the pause.
    const { copiedBytes } = this;
    const copyWork = Math.min(work, copiedBytes / MIN_OBJECT_BYTES);
    const transientShare = Math.min(1, this.transientBytes / Math.max(1, copiedBytes));
    const lastingShare = 1 - transientShare;
    const allowance = this.smoothScavengesLeft > 0 ? 0 : (transientShare / UNBOUNDED_TRANSIENT_SHARE) ** 2;
    const boundBytes =
      (newBytes + agedBytes + 1) * (MAX_COPY_BYTES / (copiedBytes + BYTES_PER_WORK * copyWork) + allowance);
    return Math.min(boundBytes, repaying(work - lastingShare * copyWork, survivedBytes - lastingShare * copiedBytes));
  }
}
