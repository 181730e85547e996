// Isolates on workers of their own.
import type { HostWorker } from "../host/workers.ts";
import type { Vm } from "../runtime/vm.ts";
import { type Family, type FamilyTerms, IsolateGroup, type Link } from "./group.ts";
import type { GuestIsolate } from "./guest.ts";
import { buffersOf, HEAD_ID, type IsolateId, type Notice, type Request, type Spawn } from "./protocol.ts";
import { Resident } from "./resident.ts";

export type IsolateWorker = HostWorker<Request, Notice>;

/** `afterRequest` is called each time that the group has heard from the worker. */
export function linkTo(
  worker: IsolateWorker,
  group: IsolateGroup,
  id: IsolateId,
  afterRequest?: (request: Request) => void,
): Link {
  worker.keepAlive(true);
  worker.onFailure((error) => group.fail(id, error));
  worker.listen((request) => {
    group.handle(id, request);
    afterRequest?.(request);
  });
  return {
    deliver: (notice) => worker.post(notice, buffersOf(notice)),
    stop: () => void worker.terminate(),
    setBusy: worker.keepAlive,
  };
}

/** The family of a whole program, whose first isolate has the group's thread. */
export class ThreadedFamily implements Family {
  readonly group = new IsolateGroup();
  readonly head: GuestIsolate;

  private readonly resident: Resident;
  private failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly vm: Vm,
    readonly terms: FamilyTerms,
    private readonly startWorker: (spawn: Spawn) => IsolateWorker,
  ) {
    this.resident = new Resident(vm, HEAD_ID, (request) => this.group.handle(HEAD_ID, request));
    this.head = this.resident.isolate;
    const link: Link = { deliver: (notice) => this.resident.accept(notice), stop() {} };
    this.group.add({ id: HEAD_ID, name: HEAD_ID, family: this, link, limitBytes: vm.heap.limitBytes });
  }

  start(spawn: Spawn): Link {
    // A browser starts a worker only once its parent has yielded.
    this.resident.turns.noteRequest();
    return linkTo(this.startWorker(spawn), this.group, spawn.id, ({ kind }) => {
      if (kind !== "status") this.resident.turns.noteRequest();
    });
  }

  fail(error: unknown): void {
    this.failure ??= { error };
    this.vm.scheduler.exit(1);
    this.resident.turns.noteRequest();
  }

  /** Once the program has stopped. Throws whatever stopped it from another isolate. */
  close(): void {
    this.group.endChildren(HEAD_ID);
    this.resident.stopPulse();
    if (this.failure) throw this.failure.error;
  }
}
