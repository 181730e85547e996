// A VM as an isolate: its ports, and its threads that wait on them.
import { NULL, type Ref } from "../heap/views.ts";
import { RETRY_LATER } from "../runtime/guest-error.ts";
import type { GuestThread } from "../runtime/threads/thread.ts";
import type { Vm } from "../runtime/vm.ts";
import type { GraphParcel } from "./messages/graph.ts";
import { addressOf, packNodes, unpackNodes } from "./messages/guest-plain.ts";
import { HeldBytes } from "./messages/held-bytes.ts";
import { Packer } from "./messages/pack.ts";
import { unpack } from "./messages/unpack.ts";
import { PostOffice, ROOM } from "./post-office.ts";
import { familyOf, type IsolateExit, type IsolateId, type Notice, type Parcel, type Request } from "./protocol.ts";

/** These match dexheap.vm.Isolates. */
const NOTHING = 0;
const CLOSED = -1;

/** How a VM reaches its group. */
export interface Connection {
  readonly id: IsolateId;
  /** False where port numbers must repeat from run to run. */
  readonly hasSecretPorts: boolean;
  post(request: Request): void;
  /** Whether any thread waits for a notice. */
  setWaiting?(isWaiting: boolean): void;
  /** Among isolates that take turns: the work of the thread that stands for the other isolates. */
  takeTurn?(): void;
}

const isolates = new WeakMap<Vm, GuestIsolate>();

export const isolateOf = (vm: Vm): GuestIsolate | undefined => isolates.get(vm);

export class GuestIsolate {
  readonly office: PostOffice;
  readonly heldBytes: HeldBytes;
  /** Set when its task returns or throws. */
  ending: IsolateExit | undefined;

  private readonly packer: Packer;
  /** By ticket: messages that have left their mailbox, and may take several tries to unpack. */
  private readonly parcels = new Map<number, Parcel>();
  /** Each with the port that it waits on. A thread stays until its native has run again. */
  private readonly waiters = new Map<GuestThread, number>();
  private lastTicket = 0;
  private lastChild = 0;

  constructor(
    readonly vm: Vm,
    readonly connection: Connection,
    private task?: Parcel,
  ) {
    this.office = new PostOffice(connection.id, connection.post, connection.hasSecretPorts);
    this.office.onChange = (port) => {
      for (const [thread, awaited] of this.waiters) if (awaited === port) vm.scheduler.wake(thread);
    };
    this.heldBytes = new HeldBytes(vm);
    this.packer = new Packer(vm, this.heldBytes);
    isolates.set(vm, this);
  }

  /** Readies the main thread to run the task. */
  begin(): void {
    const { scheduler, options } = this.vm;
    scheduler.spawn(this.entry("main"), [], { stackBytes: options.stackBytes, isDaemon: false });
  }

  /** A thread with no Thread object, which runs a method of dexheap.vm.Isolates. */
  startDaemon(method: string): GuestThread {
    return this.vm.scheduler.spawn(this.entry(method), [], { isDaemon: true });
  }

  exitOf(exitCode: number): IsolateExit {
    return this.ending?.exitCode === exitCode ? this.ending : { reason: "exited", exitCode };
  }

  accept(notice: Notice): void {
    this.office.accept(notice);
  }

  /** The task is the running native's first argument. */
  spawn(name: string, wantedBytes: number, observerPort: Ref): IsolateId {
    const { vm } = this;
    const observer = addressOf(vm, observerPort);
    const task = this.packer.pack(0);
    // What the child can hold depends on this limit, as surely as if the program had asked for it.
    vm.options.onHeapQuery?.("limit");
    const limitBytes = Math.min(wantedBytes, vm.heap.limitBytes);
    const id = `${this.connection.id}.${++this.lastChild}`;
    this.connection.post({ kind: "spawn", id, name, limitBytes, task, observer });
    return id;
  }

  takeTask(): number {
    const ticket = this.ticketFor(this.task!);
    this.task = undefined;
    return ticket;
  }

  take(port: number, timeoutMs: number): number {
    const mayWait = this.stopWaiting() && timeoutMs > 0;
    if (!this.office.isOpen(port)) return CLOSED;
    const letter = this.office.take(port);
    if (letter) return this.ticketFor(letter.parcel);
    return mayWait ? this.wait(port, timeoutMs) : NOTHING;
  }

  /** The message is the running native's first argument. */
  send(sendPort: Ref, timeoutMs: number): boolean {
    const { vm } = this;
    const mayWait = this.stopWaiting() && timeoutMs > 0;
    const to = addressOf(vm, sendPort);
    if (!this.office.hasRoom(to)) return mayWait && this.wait(ROOM, timeoutMs);
    this.office.send(to, this.isKin(sendPort) ? this.packer.pack(0) : packNodes(vm, this.heldBytes, vm.argument(0)));
    return true;
  }

  isKin(sendPort: Ref): boolean {
    return familyOf(addressOf(this.vm, sendPort).isolate) === familyOf(this.connection.id);
  }

  isPlain(ticket: number): boolean {
    return Array.isArray(this.parcels.get(ticket)!.body);
  }

  unpack(ticket: number): Ref {
    const { body } = this.parcels.get(ticket)!;
    if (Array.isArray(body)) return unpackNodes(this.vm, this.heldBytes, body);
    return unpack(this.vm, this.heldBytes, body as GraphParcel["body"]);
  }

  forward(ticket: number, sendPort: Ref): void {
    this.office.send(addressOf(this.vm, sendPort), this.parcels.get(ticket)!);
  }

  discard(ticket: number): void {
    this.parcels.delete(ticket);
  }

  private entry(method: string): ReturnType<Vm["guestEntry"]> {
    return this.vm.linker.bootClass("Ldexheap/vm/Isolates;").method(method);
  }

  private ticketFor(parcel: Parcel): number {
    this.lastTicket = (this.lastTicket % 2 ** 30) + 1;
    this.parcels.set(this.lastTicket, parcel);
    return this.lastTicket;
  }

  /** Answers whether the running thread may wait now: not if it just has, nor if it has been interrupted. */
  private stopWaiting(): boolean {
    const { scheduler, handles, objects, views } = this.vm;
    if (this.waiters.delete(scheduler.current)) {
      this.connection.setWaiting?.(this.waiters.size > 0);
      return false;
    }
    const thread = handles.get(scheduler.current.object);
    return thread === NULL || views.u8[objects.fieldOf(thread, "interrupted")] === 0;
  }

  private wait(port: number, timeoutMs: number): never {
    const { scheduler } = this.vm;
    this.waiters.set(scheduler.current, port);
    this.connection.setWaiting?.(true);
    scheduler.park(timeoutMs);
    throw RETRY_LATER;
  }
}
