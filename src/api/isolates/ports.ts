// A script's ports. The script is one more member of a group, with all the isolates that it spawns.
import { InputError } from "../../formats/errors.ts";
import { IsolateGroup, type Link } from "../../isolates/group.ts";
import { type Capability, type PlainParcel, packPlain, unpackPlain } from "../../isolates/messages/plain.ts";
import { DEFAULT_CAPACITY, PostOffice, ROOM } from "../../isolates/post-office.ts";
import type { PortAddress } from "../../isolates/protocol.ts";
import type { PrimitiveArray } from "../../runtime/typed-arrays.ts";

/** It arrives as a deep copy, which keeps cycles and sharing. */
export type Message =
  | null
  | undefined
  | boolean
  | number
  | bigint
  | string
  | PrimitiveArray
  | SendPort
  | TransferableBytes
  | readonly Message[]
  | ReadonlySet<Message>
  | ReadonlyMap<Message, Message>
  | { readonly [key: string]: Message };

const SCRIPT_ID = "script";

class Script {
  readonly group = new IsolateGroup();
  readonly office = new PostOffice(SCRIPT_ID, (request) => this.group.handle(SCRIPT_ID, request), true);
  private readonly changes = new Map<number, { promise: Promise<void>; resolve: () => void }>();

  constructor() {
    const link: Link = { deliver: (notice) => this.office.accept(notice), stop() {} };
    this.group.add({ id: SCRIPT_ID, name: SCRIPT_ID, link, limitBytes: 0 });
    this.office.onChange = (port) => {
      this.changes.get(port)?.resolve();
      this.changes.delete(port);
    };
  }

  /** Those who wait go on in the order in which they began to. */
  change(port: number): Promise<void> {
    if (!this.changes.has(port)) {
      let resolve!: () => void;
      const promise = new Promise<void>((settle) => (resolve = settle));
      this.changes.set(port, { promise, resolve });
    }
    return this.changes.get(port)!.promise;
  }
}

let script: Script | undefined;

export function theScript(): Script {
  script ??= new Script();
  return script;
}

/** Bytes that a message moves rather than copies. A guest gets a dexheap.isolate.TransferableBytes. */
export class TransferableBytes {
  /** @internal */
  bytes: Uint8Array<ArrayBuffer> | undefined;

  /** Sending detaches the buffer, so every view of it becomes empty. */
  constructor(buffer: ArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
  }

  /** Once only. */
  take(): Uint8Array<ArrayBuffer> {
    const { bytes } = this;
    this.bytes = undefined;
    if (bytes) return bytes;
    throw new InputError("bytes-gone", {
      problem: "The bytes have already been sent or taken.",
      remedy: "Make new ones.",
    });
  }
}

/** The address of a ReceivePort, a script's or a guest's. It can itself be sent. */
export class SendPort {
  /** @internal */
  constructor(
    /** @internal */
    readonly address: PortAddress,
  ) {}

  /** Copies the message at once, and resolves when the mailbox has had room for it. A closed port drops it. */
  async send(message: Message): Promise<void> {
    const parcel = packMessage(message);
    const { office } = theScript();
    while (!office.hasRoom(this.address)) await theScript().change(ROOM);
    office.send(this.address, parcel);
  }
}

/** A mailbox. Each sender's messages arrive in order. It does not keep the process alive, as an isolate at work does. */
export class ReceivePort implements AsyncIterable<Message> {
  readonly sendPort: SendPort;
  private readonly port = theScript().office.open();

  /** @param capacity How many unread messages each sender may have here before it has to wait. */
  constructor(capacity: number = DEFAULT_CAPACITY) {
    this.sendPort = new SendPort({ isolate: SCRIPT_ID, port: this.port, capacity: checkCount("capacity", capacity) });
  }

  /** Rejects if the port is closed, or is closed meanwhile. */
  async receive(): Promise<Message> {
    for await (const message of this) return message;
    throw new InputError("port-closed", { problem: "The port is closed.", remedy: "Receive before closing it." });
  }

  /** Ends when the port is closed. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Message> {
    const { office } = theScript();
    while (office.isOpen(this.port)) {
      const letter = office.take(this.port);
      if (letter) yield unpackMessage(letter.parcel as PlainParcel);
      else await theScript().change(this.port);
    }
  }

  /** Drops the unread messages, and any that come later. */
  close(): void {
    theScript().office.close(this.port);
  }
}

export function checkCount(name: string, count: number): number {
  if (Number.isInteger(count) && count >= 1 && count < 2 ** 31) return count;
  throw new InputError("usage", {
    problem: `The ${name} cannot be ${count}.`,
    remedy: "Give a whole number from 1 up.",
  });
}

/** `root` names the message in the path to what cannot be sent. */
export function packMessage(message: unknown, root?: string): PlainParcel {
  const moved: TransferableBytes[] = [];
  const parcel = packPlain(message, root, (value): Capability | undefined => {
    if (value instanceof SendPort) return { kind: "port", address: value.address };
    if (!(value instanceof TransferableBytes)) return undefined;
    moved.push(value);
    return { kind: "bytes", bytes: value.bytes ?? value.take() };
  });
  // Only now is it sure that the message goes.
  for (const each of moved) each.take();
  // It may wait for room, and no later message must find the same buffers.
  return moved.length === 0 ? parcel : structuredClone(parcel, { transfer: parcel.buffers });
}

export const unpackMessage = (parcel: PlainParcel): Message =>
  unpackPlain(parcel, (capability) =>
    capability.kind === "port" ? new SendPort(capability.address) : new TransferableBytes(capability.bytes.buffer),
  ) as Message;
