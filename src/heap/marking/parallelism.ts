/** Decides when marking threads start, and whether a round of marking uses them. */
import { isShared } from "../../wasm/link.ts";
import type { CollectorContext } from "../collectors/collector.ts";
import { MAX_MARK_THREADS } from "../layout.ts";
import { MarkTeam, type TeamResult } from "./mark-team.ts";

/** A thread costs about 30 ms of processor time and 10 MB to start, which is what marking this much takes. */
const MIN_OLD_BYTES = 96 * 1024 * 1024;
/** Atomic marking is slower, so a smaller gain over the program's own share of the work is a loss. */
const MIN_GAIN = 1.25;
const MAX_ROUNDS_ALONE = 64;
/** How long a run that asked for threads waits for them. */
const START_TIMEOUT_MS = 1000;

export class Parallelism {
  /** Stack entries that helpers have popped, ever. */
  helpersWork = 0;
  team: MarkTeam | undefined;

  private roundsAlone = 0;
  private backoffRounds = 0;

  constructor(private readonly context: CollectorContext) {}

  /** Call before each mark. */
  prepare(oldBytes: number): void {
    const { pool, workers, markThreads, isReproducible } = this.context;
    if (this.team !== undefined || workers === undefined || !isShared(pool.views.memory)) return;
    const isWorthwhile = oldBytes >= MIN_OLD_BYTES && !isReproducible;
    const threads = Math.min(markThreads ?? (isWorthwhile ? workers.processors() : 1), MAX_MARK_THREADS);
    if (threads < 2) return;
    this.team = new MarkTeam(pool, workers, threads);
    if (markThreads === undefined) return;
    for (const endMs = performance.now() + START_TIMEOUT_MS; performance.now() < endMs; ) {
      if (this.team.readyHelpers === threads - 1) return;
    }
  }

  dispose(): void {
    this.team?.dispose();
    this.roundsAlone = Number.POSITIVE_INFINITY;
  }

  /** The team, if the next round should use it. */
  teamForRound(): MarkTeam | undefined {
    return this.team?.readyHelpers && this.roundsAlone-- <= 0 ? this.team : undefined;
  }

  /** A list cannot be shared out, and a busy machine does not run the helpers. Either way they are tried ever less. */
  afterRound({ ownWork, helpersWork, waitingShare }: TeamResult): void {
    this.helpersWork += helpersWork;
    const hasGained = (ownWork + helpersWork) * (1 - waitingShare) >= MIN_GAIN * ownWork;
    if (hasGained || this.context.markThreads !== undefined) this.backoffRounds = 0;
    else this.backoffRounds = Math.min(2 * this.backoffRounds + 1, MAX_ROUNDS_ALONE);
    this.roundsAlone = this.backoffRounds >> 1;
  }
}
