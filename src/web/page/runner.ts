import type { Job, JobEvent } from "../protocol.ts";

const WORKER_URL = "playground/worker.js";

const LOAD_FAILURE: JobEvent = {
  type: "ended",
  verdict: { tone: "bad", text: "The VM could not be loaded. Check that the server is running, then try again." },
};

interface StartedWorker {
  readonly worker: Worker;
  readonly failed: Promise<unknown>;
}

function startWorker(): StartedWorker {
  const worker = new Worker(WORKER_URL);
  return { worker, failed: new Promise((resolve) => worker.addEventListener("error", resolve)) };
}

/** Gives each job a worker of its own: ending one is the only way to stop a busy guest, and it frees the heap at once. */
export class Runner {
  private spare: StartedWorker | undefined = startWorker();
  private busy: Worker | undefined;

  /** Stops the job before it. */
  start(job: Job, listener: (event: JobEvent) => void): void {
    this.busy?.terminate();
    const { worker, failed } = this.spare ?? startWorker();
    [this.busy, this.spare] = [worker, undefined];
    const receive = (event: JobEvent): void => {
      if (this.busy !== worker) return;
      if (event.type === "ended") this.stop();
      listener(event);
    };
    worker.onmessage = ({ data }: MessageEvent<JobEvent[]>) => data.forEach(receive);
    void failed.then(() => {
      receive(LOAD_FAILURE);
      this.spare = undefined;
    });
    worker.postMessage(job);
  }

  stop(): void {
    this.busy?.terminate();
    this.busy = undefined;
    this.spare ??= startWorker();
  }
}
