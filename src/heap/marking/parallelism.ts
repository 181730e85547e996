/** Decides when marking threads start, and whether a round of marking uses them. */
import { isShared } from "../../wasm/link.ts";
import type { CollectorContext } from "../collectors/collector.ts";
import { MAX_MARK_THREADS } from "../layout.ts";
import { FasterWay } from "./faster-way.ts";
import { MarkTeam } from "./mark-team.ts";

/** A thread costs about 30 ms of processor time and 10 MB to start, which is what marking this much takes. */
const MIN_OLD_BYTES = 96 * 1024 * 1024;
/** How long a run that asked for threads waits for them. */
const START_TIMEOUT_MS = 1000;

export class Parallelism {
  /** Stack entries that helpers have popped, ever. */
  helpersWork = 0;
  team: MarkTeam | undefined;
  readonly choice = new FasterWay();

  private isDisposed = false;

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
    this.isDisposed = true;
  }

  /** The team, if the next round should use it. */
  teamForRound(): MarkTeam | undefined {
    if (this.isDisposed || !this.team?.readyHelpers) return undefined;
    return this.context.markThreads !== undefined || this.choice.isTeamsTurn ? this.team : undefined;
  }
}
