// Spare processors for work that stays sequential. Its owner says which jobs it expects to need, and then asks for each
// in its usual order. Whoever first claims a job runs it, the owner included. So the results are those of one thread,
// and the owner never waits for a worker that is still starting.
import type { Channel, HostWorker } from "../host/workers.ts";
import { fromPortableError, type PortableError, toPortableError } from "./protocol.ts";

export interface Offer<Job> {
  readonly kind: "offer";
  readonly key: string;
  readonly job: Job;
  /** One shared word, which is 0 until someone claims the job. */
  readonly claim: Int32Array;
}

/** With neither, the owner must run the job after all. */
export interface Delivery<Result> {
  readonly key: string;
  readonly result?: Result;
  readonly error?: PortableError;
}

/** Thrown by a job that needs what only its owner's thread has. */
export class OwnerOnly extends Error {}

interface Offered<Result> {
  readonly claim: Int32Array;
  readonly delivery: Promise<Delivery<Result>>;
  readonly settle: (delivery: Delivery<Result>) => void;
}

const tryClaim = (claim: Int32Array): boolean => Atomics.compareExchange(claim, 0, 0, 1) === 0;

/** Jobs are plain data, and equal if their JSON is. */
export class JobPool<Job, Result> {
  private readonly workers: HostWorker<Delivery<Result>, Offer<Job>>[] = [];
  private readonly offered = new Map<string, Offered<Result>>();

  constructor(
    private size: number,
    private readonly startWorker: () => HostWorker<Delivery<Result>, Offer<Job>>,
  ) {}

  /** The workers take them in this order. */
  offer(jobs: readonly Job[]): void {
    for (const job of jobs) {
      const key = JSON.stringify(job);
      if (this.size === 0 || this.offered.has(key)) continue;
      const claim = new Int32Array(new SharedArrayBuffer(4));
      let settle!: Offered<Result>["settle"];
      const delivery = new Promise<Delivery<Result>>((resolve) => (settle = resolve));
      this.offered.set(key, { claim, delivery, settle });
      if (this.workers.length < Math.min(this.size, this.offered.size)) this.addWorker();
      for (const worker of this.workers) worker.post({ kind: "offer", key, job, claim });
    }
  }

  /** Takes back the jobs that no worker has begun. */
  withdraw(): void {
    for (const [key, { claim }] of this.offered) if (tryClaim(claim)) this.offered.delete(key);
  }

  /** What a worker has made of the job, or else what `runHere` does. */
  async obtain(job: Job, runHere: () => Promise<Result>): Promise<Result> {
    const key = JSON.stringify(job);
    const offered = this.offered.get(key);
    const delivery = offered && !tryClaim(offered.claim) ? await offered.delivery : undefined;
    this.offered.delete(key);
    if (delivery?.error) throw fromPortableError(delivery.error);
    return delivery?.result ?? runHere();
  }

  /** From then on, the owner runs every job that has not been delivered. */
  async close(): Promise<void> {
    this.size = 0;
    for (const [key, { settle }] of this.offered) settle({ key });
    await Promise.all(this.workers.splice(0).map((worker) => worker.terminate()));
  }

  private addWorker(): void {
    const worker = this.startWorker();
    worker.keepAlive(true);
    worker.onFailure(() => this.close());
    worker.listen((delivery) => {
      if (delivery.result === undefined && !delivery.error) this.close();
      else this.offered.get(delivery.key)?.settle(delivery);
    });
    this.workers.push(worker);
  }
}

/** A worker's side. It claims nothing until `ready`. */
export function takeJobs<Job, Result>(
  owner: Channel<Offer<Job>, Delivery<Result>>,
  ready: Promise<unknown>,
  run: (job: Job) => Promise<Result>,
): void {
  let last = ready;
  owner.listen(({ key, job, claim }) => {
    last = last.then(async () => {
      if (!tryClaim(claim)) return;
      try {
        owner.post({ key, result: await run(job) });
      } catch (error) {
        owner.post(error instanceof OwnerOnly ? { key } : { key, error: toPortableError(error) });
      }
    });
  });
}
