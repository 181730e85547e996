/** Decides when marking threads start, and whether a round of marking uses them. */
import { isShared } from "../../wasm/link.ts";
import type { CollectorContext } from "../collectors/collector.ts";
import { MAX_MARK_THREADS } from "../layout.ts";
import { FasterWay } from "./faster-way.ts";
import { MarkTeam } from "./mark-team.ts";

/** A thread costs 10 MB and about 30 ms of processor time to start. A few marks of this many entries repay that. */
const MIN_WORK = 1_500_000;
/** How long a run that asked for threads waits for them. */
const START_TIMEOUT_MS = 1000;

export class Parallelism {
  /** Stack entries that helpers have popped, ever. */
  helpersWork = 0;
  team: MarkTeam | undefined;
  readonly choice = new FasterWay();

  private hasDecided = false;
  private isDisposed = false;

  constructor(private readonly context: CollectorContext) {}

  /** The team, if the next round should use it. `work` is what this mark has done so far. */
  teamForRound(work: number): MarkTeam | undefined {
    if (this.isDisposed) return undefined;
    const isForced = this.context.markThreads !== undefined;
    if (!this.hasDecided && (isForced || (work >= MIN_WORK && !this.context.isReproducible))) this.start();
    return this.team?.readyHelpers && (isForced || this.choice.isTeamsTurn) ? this.team : undefined;
  }

  dispose(): void {
    this.team?.dispose();
    this.isDisposed = true;
  }

  private start(): void {
    const { pool, workers, markThreads } = this.context;
    this.hasDecided = true;
    if (workers === undefined || !isShared(pool.views.memory)) return;
    const threads = Math.min(markThreads ?? workers.processors(), MAX_MARK_THREADS);
    if (threads < 2) return;
    this.team = new MarkTeam(pool, workers, threads);
    if (markThreads === undefined) return;
    for (const endMs = performance.now() + START_TIMEOUT_MS; performance.now() < endMs; ) {
      if (this.team.readyHelpers === threads - 1) return;
    }
  }
}
