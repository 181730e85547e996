/** Speeds are averaged over about this much of the latest marking. */
const MEMORY_MS = 8;
/** Helpers take a processor from the rest of the machine, so they must do better than break even. */
const MIN_GAIN = 1.1;
/** The slower way gets one round in this many at first, then one in twice as many, and so on. */
const MIN_PROBE_INTERVAL = 4;
const MAX_PROBE_INTERVAL = 32;

class Speed {
  private work = 0;
  private ms = 0;

  /** What has not been tried might be fast. */
  get workPerMs(): number {
    return this.ms === 0 ? Number.POSITIVE_INFINITY : this.work / this.ms;
  }

  add(work: number, ms: number, keptShare: number): void {
    this.work = keptShare * this.work + work;
    this.ms = keptShare * this.ms + ms;
  }
}

/**
 * Chooses, round by round, between marking alone and with helpers. Helpers lose on a list, on a machine that is too
 * busy to run them, and where they fight over the bitmap's cache lines, and only measuring tells.
 */
export class FasterWay {
  private readonly alone = new Speed();
  private readonly together = new Speed();
  private probeInterval = MIN_PROBE_INTERVAL;
  private roundsSinceProbe = 0;

  get isTeamsTurn(): boolean {
    const isProbeDue = this.roundsSinceProbe >= this.probeInterval;
    return this.isTeamFaster !== isProbeDue;
  }

  record(wasTeam: boolean, work: number, ms: number): void {
    const wasTeamFaster = this.isTeamFaster;
    const isProbe = wasTeam !== wasTeamFaster;
    // A probe's figure is all there is of its way in this part of the graph.
    (wasTeam ? this.together : this.alone).add(work, ms, isProbe ? 0 : Math.exp(-ms / MEMORY_MS));
    this.roundsSinceProbe = isProbe ? 0 : this.roundsSinceProbe + 1;
    if (this.isTeamFaster !== wasTeamFaster) this.probeInterval = MIN_PROBE_INTERVAL;
    else if (isProbe) this.probeInterval = Math.min(2 * this.probeInterval, MAX_PROBE_INTERVAL);
  }

  private get isTeamFaster(): boolean {
    return this.together.workPerMs > MIN_GAIN * this.alone.workPerMs;
  }
}
