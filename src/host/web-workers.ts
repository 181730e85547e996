import {
  type Channel,
  type HostWorker,
  readWorkerScript,
  type SharedBytes,
  WORKER_FILES,
  type Workers,
} from "./workers.ts";

export const WEB_WORKERS: Workers = {
  processors: () => navigator.hardwareConcurrency,
  nextTurn,
  start: (main) => startWorker(`(${main})((${channelOf})(self))`),
  startScript: (library) => startWorker(share(readWorkerScript(library, WORKER_FILES.web))),
  share,
};

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const blobs = new WeakMap<Uint8Array, Blob>();

/** A Blob is posted by reference, even in a page that may not share memory. */
function share(bytes: Uint8Array): Blob {
  if (!blobs.has(bytes)) blobs.set(bytes, new Blob([bytes as BlobPart]));
  return blobs.get(bytes)!;
}

/** Only in a worker. */
export const readShared = (bytes: SharedBytes): Uint8Array =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(bytes as Blob));

export const parentChannel = <Incoming, Outgoing>(): Channel<Incoming, Outgoing> =>
  channelOf(self as unknown as Worker);

/** A timer would wait 4 ms. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

/** It also runs in workers, as source text. */
function channelOf<Incoming, Outgoing>(port: Worker): Channel<Incoming, Outgoing> {
  return {
    post: (message, transfer = []) => port.postMessage(message, transfer),
    listen: (listener) => port.addEventListener("message", (event) => listener(event.data)),
  };
}

function startWorker<Incoming, Outgoing>(source: string | Blob): HostWorker<Incoming, Outgoing> {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  return {
    ...channelOf(worker),
    onFailure: (listener) =>
      worker.addEventListener("error", (event) => {
        event.preventDefault();
        listener(
          new Error(event.message || "The worker did not start. The page's policy must allow worker-src blob:."),
        );
      }),
    // A page lasts until it is closed.
    keepAlive() {},
    terminate: async () => worker.terminate(),
  };
}
