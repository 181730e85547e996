import { createRequire } from "node:module";
import type { MessagePort, Worker } from "node:worker_threads";
import { type Channel, type HostWorker, readWorkerScript, WORKER_FILES, type Workers } from "./workers.ts";

const load = (name: string): unknown => createRequire(import.meta.url)(name);

export const NODE_WORKERS: Workers = {
  processors: () => (load("node:os") as typeof import("node:os")).availableParallelism(),
  nextTurn: () => new Promise((resolve) => setImmediate(resolve)),
  start: (main) => startWorker(`(${main})((${channelOf})(require("node:worker_threads").parentPort))`),
  startScript: (library) =>
    startWorker(RUN_SCRIPT, {
      source: readWorkerScript(library, WORKER_FILES.node),
      cachedData: library.read(bytecodePath()),
      url: import.meta.url,
    }),
  share: (bytes) => bytes,
};

/** Below the class library: the script's bytecode for this version of V8, with the flags that it has now. */
export const bytecodePath = (): string =>
  `worker-${(load("node:v8") as typeof import("node:v8")).cachedDataVersionTag()}.cache`;

/** The script is ASCII, and one function. */
const RUN_SCRIPT = `
  const { source, cachedData, url } = require("node:worker_threads").workerData;
  const text = Buffer.from(source.buffer, source.byteOffset, source.length).toString("latin1");
  const script = new (require("node:vm").Script)(text, { filename: "${WORKER_FILES.node}", cachedData });
  script.runInThisContext()(require, url);`;

export const parentChannel = <Incoming, Outgoing>(): Channel<Incoming, Outgoing> =>
  channelOf((load("node:worker_threads") as typeof import("node:worker_threads")).parentPort!);

/** It also runs in workers, as source text. */
export function channelOf<Incoming, Outgoing>(port: MessagePort | Worker): Channel<Incoming, Outgoing> {
  return {
    post: (message, transfer) => port.postMessage(message, transfer as ArrayBuffer[]),
    listen: (listener) => void port.on("message", listener),
  };
}

function startWorker<Incoming, Outgoing>(source: string, workerData?: unknown): HostWorker<Incoming, Outgoing> {
  const threads = load("node:worker_threads") as typeof import("node:worker_threads");
  // Forwarding a worker's streams would open this process's, which is slow and makes its pipes non-blocking.
  const worker = new threads.Worker(source, { eval: true, workerData, execArgv: [], stdout: true, stderr: true });
  // Node takes a first listener as a wish to wait for the worker.
  worker.on("message", () => {}).unref();
  return {
    ...channelOf(worker),
    onFailure: (listener) => void worker.on("error", listener),
    keepAlive: (isWanted) => (isWanted ? worker.ref() : worker.unref()),
    terminate: async () => void (await worker.terminate()),
  };
}
