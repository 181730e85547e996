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

export interface ScavengeFigures {
  /** Objects, roots and pages read. */
  readonly work: number;
  readonly survivedBytes: number;
  /** First-time survivors of the scavenge before. */
  readonly agedBytes: number;
  readonly promotedBytes: number;
}

export class NurseryPolicy {
  /** Small enough to stay in cache, until survivors make scavenges dear. */
  capacityBytes = MIN_CAPACITY_BYTES;

  private earlyScavengesLeft = 0;

  get tenuresEarly(): boolean {
    return this.earlyScavengesLeft > 0;
  }

  afterScavenge({ work, survivedBytes, agedBytes, promotedBytes }: ScavengeFigures, limitBytes: number): void {
    if (this.tenuresEarly) {
      this.earlyScavengesLeft--;
    } else if (
      agedBytes >= EARLY_TENURING_MIN_SHARE * this.capacityBytes &&
      promotedBytes >= EARLY_TENURING_SURVIVAL * agedBytes
    ) {
      this.earlyScavengesLeft = EARLY_TENURING_SCAVENGES;
    }
    const wanted = CAPACITY_BYTES_PER_WORK * work + CAPACITY_BYTES_PER_SURVIVED_BYTE * survivedBytes;
    const highest = Math.min(MAX_GROWTH * this.capacityBytes, MAX_CAPACITY_BYTES, limitBytes / 4);
    const damped = Math.min(Math.max(wanted, MAX_SHRINKAGE * this.capacityBytes), highest);
    this.capacityBytes = Math.max(MIN_CAPACITY_BYTES, Math.floor(damped));
  }
}
