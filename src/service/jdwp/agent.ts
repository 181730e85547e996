import { type Address, NULL } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Debugger } from "../../runtime/debugger.ts";
import { HostTurns } from "../../runtime/threads/host-turns.ts";
import { type GuestThread, ThreadState } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";
import { Ids } from "./ids.ts";
import { EventKind } from "./protocol.ts";
import { type Link, Session } from "./session.ts";
import { HANDSHAKE, Nonsense, PacketSplitter } from "./wire.ts";

/** The way from a client. Call these only from the host's event loop. */
export interface Connection {
  receive(bytes: Uint8Array): void;
  end(): void;
}

/** Serves JDWP to one client at a time, and stays for the next. */
export class JdwpAgent implements Debugger {
  private readonly ids: Ids;
  private readonly turns: HostTurns;
  private readonly started = new WeakSet<GuestThread>();
  private session: Session | undefined;
  /** The main thread, while it waits for the first client. */
  private waiting: GuestThread | undefined;

  /** The program must not have started. */
  constructor(
    private readonly vm: Vm,
    private waitsForClient: boolean,
  ) {
    this.ids = new Ids(vm);
    this.turns = HostTurns.of(vm);
    this.turns.isHolding = waitsForClient;
    this.turns.detains = (thread) => this.detains(thread);
    vm.debugger = this;
    vm.scheduler.sliceWatchers.add(() => this.noticeDeath(vm.scheduler.current));
  }

  /** A peer becomes the client with its handshake, so one that says nothing keeps no other out. */
  connect(link: Link): Connection {
    const splitter = new PacketSplitter();
    let session: Session | undefined;
    let hasEnded = false;
    const end = (): void => {
      hasEnded = true;
      if (session) this.endSession(session);
      else link.close();
    };
    const receive = (bytes: Uint8Array): void => {
      try {
        for (const packet of hasEnded ? [] : splitter.split(bytes)) {
          if (packet === HANDSHAKE) session = this.session ? undefined : this.beginSession(link);
          else session!.answer(packet);
          if (!session || session.isClosed) return end();
        }
      } catch (error) {
        if (!(error instanceof Nonsense)) throw error;
        end();
      } finally {
        this.turns.noteRequest();
      }
    };
    return { receive, end };
  }

  /** Lets a program start that is waiting for its first client. */
  stopWaiting(): void {
    if (this.waiting) this.vm.scheduler.readmit(this.waiting);
    this.waiting = undefined;
    this.waitsForClient = false;
    // Threads that all wait for each other are worth a client's look.
    this.turns.isHolding = this.session !== undefined;
    this.turns.noteRequest();
  }

  /** The program has ended. */
  close(): void {
    this.session?.events.vmEnded();
    if (this.session) this.endSession(this.session);
  }

  get watchesThrows(): boolean {
    return this.session?.events.watchesThrows ?? false;
  }

  classLoaded(cls: RuntimeClass): void {
    this.session?.events.classLoaded(cls);
  }

  methodPrepared(method: RuntimeMethod): void {
    this.session?.events.methodPrepared(method);
  }

  link(cell: Address, link: () => number): number {
    return this.session ? this.session.events.link(cell, link) : link();
  }

  exceptionRaised(): void {
    this.session?.events.exceptionRaised();
  }

  serviceEnded(): void {
    this.session?.events.serviceEnded();
  }

  interceptsException(): boolean {
    return this.session?.events.interceptsException() ?? false;
  }

  private beginSession(link: Link): Session {
    const { vm, waiting } = this;
    link.send(new TextEncoder().encode(HANDSHAKE));
    this.session = new Session(this.ids, link);
    this.stopWaiting();
    if (waiting) {
      // It would take up its Thread object as the first thing that it does.
      vm.handles.set(waiting.object, vm.views.loadRef(vm.guestEntry("main").owner.field("mainThread").offset));
      this.session.events.vmStarted(vm.handles.get(waiting.object));
    }
    return this.session;
  }

  private endSession(session: Session): void {
    if (session !== this.session) return;
    session.close();
    this.session = undefined;
    this.stopWaiting();
  }

  private detains(thread: GuestThread): boolean {
    const { session } = this;
    if (this.waitsForClient) {
      this.waiting = thread;
      return true;
    }
    if (session?.threads.detains(thread)) return true;
    if (!this.started.has(thread) && this.vm.handles.get(thread.object) !== NULL) {
      this.started.add(thread);
      session?.events.threadChanged(EventKind.ThreadStart, thread);
      if (session?.threads.detains(thread)) return true;
    }
    session?.events.beforeTurn(thread);
    return false;
  }

  private noticeDeath(thread: GuestThread): void {
    if (thread.state !== ThreadState.Terminated) return;
    this.session?.events.threadChanged(EventKind.ThreadDeath, thread);
    this.session?.threads.forget(thread);
  }
}
