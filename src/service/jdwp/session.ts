import { GuestError } from "../../runtime/guest-error.ts";
import type { GuestThread } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";
import { commandNumbered } from "./commands/index.ts";
import { Events } from "./events/events.ts";
import type { Ids } from "./ids.ts";
import { Incoming, Outgoing } from "./messages.ts";
import { ErrorCode, Refusal, refuse } from "./protocol.ts";
import { Stops } from "./stops.ts";
import { Threads } from "./threads.ts";
import { type CommandPacket, commandPacket, replyPacket } from "./wire.ts";

/** The way to a client. Neither method may call back at once. */
export interface Link {
  send(bytes: Uint8Array): void;
  /** After what has been sent. */
  close(): void;
}

/** A command returns this if it will call `reply` itself. */
export const LATER: unique symbol = Symbol("later");

export interface Exchange {
  readonly session: Session;
  readonly vm: Vm;
  readonly input: Incoming;
  readonly out: Outgoing;
  reply(): void;
}

const COMPOSITE_EVENT = (64 << 8) | 100;

/** All that one client has done to the VM, so that it can all be undone when the client goes. */
export class Session {
  readonly vm: Vm;
  readonly threads: Threads;
  readonly stops: Stops;
  readonly events: Events;
  isClosed = false;
  private lastPacketId = 0;

  constructor(
    readonly ids: Ids,
    private readonly link: Link,
  ) {
    this.vm = ids.vm;
    this.threads = new Threads(this.vm);
    this.stops = new Stops(this.vm);
    this.events = new Events(this);
  }

  /** No thread may be running. */
  answer({ id, command, data }: CommandPacket): void {
    const out = new Outgoing(this.ids);
    const reply = (): void => this.send(replyPacket(id, ErrorCode.None, out.finish()));
    try {
      const run = commandNumbered(command) ?? refuse(ErrorCode.NotImplemented);
      if (run({ session: this, vm: this.vm, input: new Incoming(data, this.ids), out, reply }) !== LATER) reply();
    } catch (error) {
      // A command may meet a damaged class, or a full heap. That is no reason to end the program.
      const isFull = error instanceof GuestError && error.className === "java.lang.OutOfMemoryError";
      this.send(
        replyPacket(id, error instanceof Refusal ? error.code : isFull ? ErrorCode.OutOfMemory : ErrorCode.Internal),
      );
    }
  }

  /** Lets the program, or one thread, go on. */
  resume(thread?: GuestThread): void {
    this.threads.resume(thread);
    if (!this.threads.isAnySuspended) this.ids.objects.releaseFresh();
  }

  sendEvents(events: Outgoing): void {
    this.send(commandPacket(++this.lastPacketId, COMPOSITE_EVENT, events.finish()));
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.events.remove(() => true);
    this.threads.releaseAll();
    this.ids.objects.clear();
    this.link.close();
  }

  private send(packet: Uint8Array): void {
    if (!this.isClosed) this.link.send(packet);
  }
}
