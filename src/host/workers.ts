import type { FileTree } from "../formats/apk/file-tree.ts";
import { InputError } from "../formats/errors.ts";

/** One end of the line between a worker and whoever started it. Messages are structured clones, and keep their order. */
export interface Channel<Incoming, Outgoing> {
  post(message: Outgoing, transfer?: Transferable[]): void;
  /** A worker must call this before it first returns to its event loop, or a browser drops what was sent to it. */
  listen(listener: (message: Incoming) => void): void;
}

/**
 * All that a new worker runs. It gets there as source text, so that it needs no file and works from any bundle. It may
 * therefore name nothing but its parameter and what every JavaScript engine has.
 */
export type WorkerMain<Incoming, Outgoing> = (parent: Channel<Incoming, Outgoing>) => void;

export interface HostWorker<Incoming, Outgoing> extends Channel<Incoming, Outgoing> {
  /** The worker could not start, or an error escaped from it. */
  onFailure(listener: (error: Error) => void): void;
  /** Whether the process waits for this worker. A new one is not waited for. */
  keepAlive(isWanted: boolean): void;
  /** Stops it wherever it is, along with the workers that it started. */
  terminate(): Promise<void>;
}

/** Bytes in the form that is cheapest to post again and again. */
export type SharedBytes = Uint8Array | Blob;

/** Operating-system threads. A worker may start more. In a browser, one starts only once its parent has yielded. */
export interface Workers {
  /** How many threads can run at once. */
  processors(): number;
  /** Resolves once the event loop has delivered the messages that are waiting. */
  nextTurn(): Promise<void>;
  start<ToWorker, FromWorker>(main: WorkerMain<ToWorker, FromWorker>): HostWorker<FromWorker, ToWorker>;
  /** Starts dexheap itself, from this platform's script among the class library's files. */
  startScript<ToWorker, FromWorker>(library: FileTree): HostWorker<FromWorker, ToWorker>;
  share(bytes: Uint8Array): SharedBytes;
}

/** Below the class library. */
export const WORKER_FILES = { node: "worker.cjs", web: "worker.js" } as const;

export function readWorkerScript(library: FileTree, path: string): Uint8Array {
  const script = library.read(path);
  if (script) return script;
  throw new InputError("library-missing", {
    problem: `${library.name} lacks ${path}, which isolates run.`,
    remedy: "Supply all the files of dist/library.",
  });
}
