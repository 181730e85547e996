import { createRequire } from "node:module";
import type { MessagePort, Worker } from "node:worker_threads";
import type { Channel, HostWorker, Workers } from "./workers.ts";

const load = (name: string): unknown => createRequire(import.meta.url)(name);

export const NODE_WORKERS: Workers = {
  processors: () => (load("node:os") as typeof import("node:os")).availableParallelism(),
  nextTurn: () => new Promise((resolve) => setImmediate(resolve)),
  start: (main) => startWorker(`(${main})((${channelOf})(require("node:worker_threads").parentPort))`),
};

/** It also runs in workers, as source text. */
function channelOf<Incoming, Outgoing>(port: MessagePort | Worker): Channel<Incoming, Outgoing> {
  return {
    post: (message, transfer) => port.postMessage(message, transfer as ArrayBuffer[]),
    listen: (listener) => void port.on("message", listener),
  };
}

function startWorker<Incoming, Outgoing>(source: string): HostWorker<Incoming, Outgoing> {
  const threads = load("node:worker_threads") as typeof import("node:worker_threads");
  // Forwarding a worker's streams would open this process's, which is slow and makes its pipes non-blocking.
  const worker = new threads.Worker(source, { eval: true, execArgv: [], stdout: true, stderr: true });
  // Node takes a first listener as a wish to wait for the worker.
  worker.on("message", () => {}).unref();
  return {
    ...channelOf(worker),
    onFailure: (listener) => void worker.on("error", listener),
    keepAlive: (isWanted) => (isWanted ? worker.ref() : worker.unref()),
    terminate: async () => void (await worker.terminate()),
  };
}
