/** How large the nursery is and when it promotes early. It counts work, not time, so that runs repeat exactly. */

const MIB = 1024 * 1024;
const MIN_CAPACITY_BYTES = MIB;
const MAX_CAPACITY_BYTES = 64 * MIB;
/** These aim at scavenges that take a few percent of the time spent filling the nursery. */
const CAPACITY_BYTES_PER_WORK = 768;
const CAPACITY_BYTES_PER_SURVIVED_BYTE = 8;
const MAX_GROWTH = 4;
const MAX_SHRINKAGE = 15 / 16;

/** Dart's threshold for the share of first-time survivors that survive again. */
const EARLY_TENURING_SURVIVAL = 0.66;
/** Promoting everything hides whether that is still wise, so it lapses after this many scavenges. */
const EARLY_TENURING_SCAVENGES = 8;
/** Copying a smaller share of the nursery twice costs too little to be worth avoiding. */
const EARLY_TENURING_MIN_SHARE = 1 / 64;

/** What one scavenge may copy, counting each entry popped as BYTES_PER_WORK. It takes some milliseconds. */
const MAX_COPY_BYTES = 16 * MIB;
const BYTES_PER_WORK = 32;
const MIN_OBJECT_BYTES = 16;
/** Between two idle gaps, the nursery should not fill. */
const CAPACITY_PER_BURST = 3;
const MAX_BURST_CAPACITY_BYTES = 16 * MIB;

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

  /** Of each byte in the nursery at the last scavenge: what was copied. */
  survivalRate = 1;
  /** Of each byte allocated before it: what was tenured. */
  promotionRate = 1;

  private earlyScavengesLeft = 0;
  /** The share of first-time survivors that die before the next scavenge. */
  private transientShare = 1;

  /** Without `boundsPauses`, the nursery grows with all that survives. */
  constructor(private readonly boundsPauses: boolean) {}

  get tenuresEarly(): boolean {
    return this.earlyScavengesLeft > 0;
  }

  makeRoomFor(burstBytes: number, limitBytes: number): void {
    const wantedBytes = Math.min(CAPACITY_PER_BURST * burstBytes, MAX_BURST_CAPACITY_BYTES, limitBytes / 4);
    this.capacityBytes = Math.max(this.capacityBytes, wantedBytes);
  }

  afterScavenge(figures: ScavengeFigures, limitBytes: number): void {
    const { work, newBytes, survivedBytes, largeBytes, agedBytes, promotedBytes } = figures;
    const copiedBytes = survivedBytes - largeBytes;
    this.survivalRate = copiedBytes / Math.max(1, newBytes + agedBytes);
    this.promotionRate = (promotedBytes + largeBytes) / Math.max(1, newBytes + agedBytes);
    if (this.boundsPauses && !this.tenuresEarly && agedBytes > 0) this.transientShare = 1 - promotedBytes / agedBytes;
    if (this.tenuresEarly) {
      this.earlyScavengesLeft--;
    } else if (
      agedBytes >= EARLY_TENURING_MIN_SHARE * this.capacityBytes &&
      promotedBytes >= EARLY_TENURING_SURVIVAL * agedBytes
    ) {
      this.earlyScavengesLeft = EARLY_TENURING_SCAVENGES;
    }
    // What lives long is copied whatever the nursery's size, so growing for it would only lengthen the pause.
    const copyWork = Math.min(work, copiedBytes / MIN_OBJECT_BYTES);
    const lastingShare = 1 - this.transientShare;
    const wanted =
      CAPACITY_BYTES_PER_WORK * (work - lastingShare * copyWork) +
      CAPACITY_BYTES_PER_SURVIVED_BYTE * (survivedBytes - lastingShare * copiedBytes);
    const copyBytes = copiedBytes + BYTES_PER_WORK * copyWork;
    const bounded = this.boundsPauses ? (MAX_COPY_BYTES * (newBytes + agedBytes + 1)) / copyBytes : MAX_CAPACITY_BYTES;
    const highest = Math.min(MAX_GROWTH * this.capacityBytes, MAX_CAPACITY_BYTES, limitBytes / 4, bounded);
    const damped = Math.min(Math.max(wanted, MAX_SHRINKAGE * this.capacityBytes), highest);
    this.capacityBytes = Math.max(MIN_CAPACITY_BYTES, Math.floor(damped));
  }
}
