// Isolates for scripts: each is a VM on a worker of its own.
import { InputError } from "../../formats/errors.ts";
import type { Workers } from "../../host/workers.ts";
import { DEFAULT_MAX_ISOLATES, type Family } from "../../isolates/group.ts";
import type { PlainParcel } from "../../isolates/messages/plain.ts";
import { Pool } from "../../isolates/pool.ts";
import { type Answer, fromPortableError, type IsolateExit, KILLED, type Notice } from "../../isolates/protocol.ts";
import { linkTo } from "../../isolates/threaded.ts";
import type { CreateOptions } from "../embed/guest-vm.ts";
import { withOutputLimit } from "../guest-output.ts";
import { bindClassPath } from "../launch.ts";
import { isFullyPortable, type PortableProgram, toPortable } from "./portable.ts";
import { checkCount, type Message, packMessage, theScript, unpackMessage } from "./ports.ts";
import { startIsolateWorker } from "./spare-workers.ts";

/** The guest threw, or its isolate ended before it had answered. */
export class IsolateError extends Error {
  override readonly name = "IsolateError";
  readonly reason: IsolateExit["reason"];
  readonly exitCode: number;
  /** What `printStackTrace` prints. */
  readonly stackTrace: string | undefined;

  /** @internal */
  constructor({ reason, exitCode, error, stackTrace }: IsolateExit) {
    super(error ?? (reason === "killed" ? "The isolate was killed." : `The isolate exited with code ${exitCode}.`));
    this.reason = reason;
    this.exitCode = exitCode;
    this.stackTrace = stackTrace;
  }
}

/** @internal All that is the same for every isolate of some options. */
export interface Blueprint {
  readonly options: CreateOptions;
  readonly workers: Workers;
  readonly program: PortableProgram;
}

/** Refuses bad options before any worker starts. */
export function blueprintOf(options: CreateOptions): Blueprint {
  const refusal = (what: string): InputError =>
    new InputError("not-for-isolates", {
      problem: `An isolate cannot have ${what}.`,
      remedy: "Use createVm for that.",
    });
  const { workers } = options.host;
  if (!workers) throw refusal("a host without workers");
  if (!isFullyPortable(options)) throw refusal("a collector or a mount that is the script's own code");
  if (options.seed !== undefined) throw refusal("a seed, since it runs alongside the script");
  return {
    options,
    workers,
    program: toPortable(bindClassPath(options), options, workers),
  };
}

let lastId = 0;

/** A VM with its own thread. It keeps the process alive only while it has work that it can get on with. */
export class Isolate {
  /** Never rejects. */
  readonly exited: Promise<IsolateExit>;

  private readonly id = String(++lastId);
  private readonly errorListeners = new Set<(error: Error) => void>();
  /** The first is under way. */
  private readonly calls = new Set<{ notice: Notice; resolve(result: Message): void; reject(error: Error): void }>();
  /** Why it takes no more calls. */
  private ending: Error | undefined;

  /** @internal */
  constructor({ options, workers, program }: Blueprint) {
    const { group } = theScript();
    const { id } = this;
    const { host, library, maxOutputBytes } = options;
    const family: Family = {
      terms: {
        maxIsolates: options.maxIsolates ?? DEFAULT_MAX_ISOLATES,
        outlet: maxOutputBytes === undefined ? host : withOutputLimit(host, maxOutputBytes),
      },
      start: (spawn) =>
        linkTo(startIsolateWorker(workers, library, { kind: "spawned", program, spawn }), group, spawn.id),
      fail: (error) => {
        this.ending ??= error as Error;
        group.end(id, { reason: "failed", exitCode: 1, error: this.ending.message });
      },
    };
    const worker = startIsolateWorker(workers, library, { kind: "called", program, id });
    const link = linkTo(worker, group, id, (request) => request.kind === "answer" && this.settle(request));
    this.exited = new Promise((resolve) => {
      const onEnd = (exit: IsolateExit): void => resolve(this.noteEnd(exit));
      group.add({ id, name: `isolate ${id}`, family, link, onEnd, limitBytes: program.binding.heap.growthLimitBytes });
    });
  }

  get isAlive(): boolean {
    return this.ending === undefined;
  }

  /**
   * Calls a static method, once earlier calls have ended. The arguments are copied at once, and converted as by
   * `GuestVm.call`; the result is a message. Rejects with IsolateError, InputError, UnsupportedError or LimitError.
   */
  async call(method: string, ...args: Message[]): Promise<Message> {
    return this.callWith(method, packMessage(args, "arguments"));
  }

  /** @internal */
  callWith(method: string, args: PlainParcel): Promise<Message> {
    return new Promise((resolve, reject) => {
      if (this.ending) throw this.ending;
      if (this.calls.add({ notice: { kind: "call", method, args }, resolve, reject }).size === 1) this.beginCall();
    });
  }

  /** Stops it wherever it is, with the isolates that it spawned. No `finally` block runs. */
  kill(): void {
    theScript().group.end(this.id, KILLED);
  }

  onExit(listener: (exit: IsolateExit) => void): void {
    void this.exited.then(listener);
  }

  /** Hears of each call that fails, and of any end but by `kill`. Returns the function that unsubscribes. */
  onError(listener: (error: Error) => void): () => void {
    this.errorListeners.add(listener);
    return () => void this.errorListeners.delete(listener);
  }

  private beginCall(): void {
    const [call] = this.calls;
    if (call) theScript().group.deliver(this.id, call.notice);
  }

  private settle({ result, thrown, error }: Answer): void {
    const [call] = this.calls;
    if (!this.calls.delete(call)) return;
    this.beginCall();
    if (result) call.resolve(unpackMessage(result as PlainParcel));
    else call.reject(this.announce(thrown ? new IsolateError(thrown) : fromPortableError(error!)));
  }

  private noteEnd(exit: IsolateExit): IsolateExit {
    this.ending ??= new IsolateError(exit);
    if (exit.reason !== "killed") this.announce(this.ending);
    for (const call of this.calls) call.reject(this.ending);
    this.calls.clear();
    return exit;
  }

  /** A listener that throws must not leave a call unsettled. */
  private announce(error: Error): Error {
    for (const listener of this.errorListeners) queueMicrotask(() => listener(error));
    return error;
  }
}

/** A few isolates of one program, which start as they are needed. One that ends fails only its call, and is replaced. */
export class IsolatePool {
  private readonly pool: Pool<Isolate>;
  private isClosed = false;

  /** @internal */
  constructor(blueprint: Blueprint, size: number = blueprint.workers.processors()) {
    this.pool = new Pool(checkCount("size of a pool", size), {
      start: () => {
        if (this.isClosed) throw new IsolateError(KILLED);
        return new Isolate(blueprint);
      },
      isAlive: (isolate) => isolate.isAlive,
      stop: (isolate) => isolate.kill(),
    });
  }

  /** As `Isolate.call`, on whichever is free first. */
  async call(method: string, ...args: Message[]): Promise<Message> {
    const parcel = packMessage(args, "arguments");
    return this.pool.run((isolate) => isolate.callWith(method, parcel));
  }

  /** Kills the isolates. Calls that have not ended reject. */
  close(): void {
    this.isClosed = true;
    this.pool.stopAll();
  }
}
