// Isolates that share their first one's thread, for a run that must repeat exactly or cannot reach its event loop.
// Each VM has a daemon thread that stands for the rest, so its scheduler deals turns to isolates as it does to threads.
import { requireZlib } from "../natives/io/zip/zlib-natives.ts";
import { type GuestThread, ThreadState } from "../runtime/threads/thread.ts";
import type { Vm } from "../runtime/vm.ts";
import { type Family, type FamilyTerms, IsolateGroup, type Link } from "./group.ts";
import { GuestIsolate } from "./guest.ts";
import { HEAD_ID, type Request, type Spawn, statusOf } from "./protocol.ts";

interface Child {
  readonly isolate: GuestIsolate;
  readonly standIn: GuestThread;
}

export class TurnTakingFamily implements Family {
  readonly group = new IsolateGroup();
  readonly head: GuestIsolate;

  private readonly children = new Set<Child>();
  private standIn: GuestThread | undefined;

  constructor(
    private readonly vm: Vm,
    readonly terms: FamilyTerms,
    private readonly boot: (spawn: Spawn) => Vm,
  ) {
    const post = (request: Request): void => this.group.handle(HEAD_ID, request);
    this.head = new GuestIsolate(vm, { id: HEAD_ID, hasSecretPorts: false, post, takeTurn: () => this.runChildren() });
    const link: Link = { deliver: (notice) => this.head.accept(notice), stop() {} };
    this.group.add({ id: HEAD_ID, name: HEAD_ID, family: this, link, limitBytes: vm.heap.limitBytes });
  }

  start(spawn: Spawn): Link {
    const { id, task } = spawn;
    const post = (request: Request): void => this.group.handle(id, request);
    const isolate = new GuestIsolate(this.boot(spawn), { id, hasSecretPorts: false, post }, task);
    isolate.begin();
    isolate.vm.scheduler.limits.restart();
    const child = { isolate, standIn: isolate.startDaemon("giveWayForEver") };
    this.children.add(child);
    this.standIn ??= this.head.startDaemon("runOthersForEver");
    this.vm.scheduler.wake(this.standIn);
    return {
      deliver: (notice) => {
        isolate.accept(notice);
        if (this.standIn) this.vm.scheduler.wake(this.standIn);
      },
      stop: () => void this.children.delete(child),
    };
  }

  /** Every request comes from a native, so this ends the run or the call, as the head's own failure would. */
  fail(error: unknown): never {
    throw error;
  }

  close(): void {
    this.group.endChildren(HEAD_ID);
  }

  private runChildren(): void {
    const { scheduler, pacer, host } = this.vm;
    // A child could not wait for it.
    requireZlib(this.vm);
    try {
      for (const child of [...this.children]) if (this.children.has(child)) this.runTurn(child.isolate);
    } catch (error) {
      this.standIn = undefined;
      this.close();
      throw error;
    }
    const idleMs = Math.min(...[...this.children].map(wakeMsOf)) - (pacer?.nowMs ?? host.now());
    if (idleMs > 0) scheduler.park(idleMs);
    else scheduler.yield();
  }

  /** All the isolates are on one virtual clock, as threads are. */
  private runTurn(isolate: GuestIsolate): void {
    const { vm, connection } = isolate;
    vm.pacer?.skipTo(this.vm.pacer!.nowMs);
    vm.scheduler.runUntilIdle();
    this.vm.pacer?.skipTo(vm.pacer!.nowMs);
    const { exitCode } = vm.scheduler;
    connection.post(exitCode === undefined ? statusOf(vm.heap) : { kind: "ended", exit: isolate.exitOf(exitCode) });
  }
}

function wakeMsOf({ isolate, standIn }: Child): number {
  const threads = [...isolate.vm.scheduler.threads.values()].filter((thread) => thread !== standIn);
  return Math.min(...threads.map(({ state, wakeAtMs }) => (state === ThreadState.Runnable ? 0 : wakeAtMs)));
}
