// An input is all that one client sends. The seeds are recorded from conversations that reach every command.

import type { Vm } from "../../src/runtime/vm.ts";
import { JdwpAgent } from "../../src/service/jdwp/agent.ts";
import { ErrorCode, EventKind, SuspendPolicy } from "../../src/service/jdwp/protocol.ts";
import { commandPacket, HANDSHAKE, PacketReader, PacketWriter } from "../../src/service/jdwp/wire.ts";
import { sharingVm, startSubject } from "./subject.ts";
import { refusal, type Target } from "./target.ts";

/** A call that the client makes is answered only once the program has run it. */
const MAX_TURNS_PER_REPLY = 1000;

/** By their length fields, as far as those are sound. */
function* packetsOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let [rest, length] = [bytes, HANDSHAKE.length]; rest.length > 0; ) {
    yield rest.subarray(0, length);
    rest = rest.subarray(length);
    length = rest.length < 4 ? 4 : Math.max(4, new PacketReader(rest).int());
  }
}

/** It has an agent of its own, so its ids start from 1. */
class Client {
  readonly sent: Uint8Array[] = [];
  readonly replies: { readonly error: number; readonly data: PacketReader }[] = [];
  readonly end: () => void;
  isDropped = false;
  private readonly receive: (bytes: Uint8Array) => void;

  constructor(private readonly vm: Vm) {
    const close = (): void => {
      this.isDropped = true;
    };
    ({ receive: this.receive, end: this.end } = new JdwpAgent(vm, false).connect({
      send: (bytes) => this.take(bytes),
      close,
    }));
  }

  send(packet: Uint8Array): void {
    const count = this.replies.length;
    this.sent.push(packet);
    this.receive(packet.subarray(0, 6));
    this.receive(packet.subarray(6));
    let turnsLeft = this.sent.length === 1 ? 1 : MAX_TURNS_PER_REPLY;
    do this.vm.scheduler.runUntilIdle();
    while (this.replies.length === count && !this.isDropped && --turnsLeft > 0);
  }

  /** A bigint is sent as a long or an id, a number as an int, and an array as its bytes. */
  ask(command: string, ...parts: (bigint | number | string | number[])[]): PacketReader {
    const out = new PacketWriter();
    for (const part of parts) {
      if (typeof part === "object") out.bytes(Uint8Array.from(part));
      else if (typeof part === "string") out.string(part);
      else out[typeof part === "bigint" ? "long" : "int"](part as number);
    }
    const [set, number] = command.split(".").map(Number);
    this.send(commandPacket(0, (set << 8) | number, out.finish()));
    const { error, data } = this.replies.at(-1)!;
    if (error !== ErrorCode.None) throw new Error(`The seed's command ${command} got error ${error}.`);
    return data;
  }

  private take(packet: Uint8Array): void {
    if (Buffer.from(packet).toString() === HANDSHAKE) return;
    const data = new PacketReader(packet.subarray(8));
    if (data.byte() !== 0) this.replies.push({ error: data.short(), data });
  }
}

const tag = (letter: string): number[] => [letter.charCodeAt(0)];
const afterTag = (data: PacketReader): bigint => [data.byte(), data.long()][1] as bigint;

/** Stops in `Subject.round`, once its variables have values, and learns the ids of what is there. */
function stopInRound(client: Client) {
  client.send(Buffer.from(HANDSHAKE));
  const classNamed = (descriptor: string): bigint => {
    const found = client.ask("1.2", descriptor);
    return found.list(() => afterTag(found))[0];
  };
  const cls = classNamed("LSubject;");
  const membersOf = (data: PacketReader): Record<string, bigint> =>
    Object.fromEntries(
      data.list(() => [data.long(), data.string(), data.string(), data.int()]).map(([id, name]) => [name, id]),
    );
  const [fields, methods] = [membersOf(client.ask("2.4", cls)), membersOf(client.ask("2.5", cls))];
  const table = client.ask("6.2", cls, methods.round);
  table.int();
  const rows = table.list(() => ({
    pc: table.long(),
    name: table.string(),
    type: table.string(),
    length: table.int(),
    slot: table.int(),
  }));
  const variables = Object.fromEntries(rows.map((row) => [row.name, row]));
  const threads = client.ask("1.4");
  const [thread] = threads.list(() => threads.long());
  const breakpoint = client
    .ask("15.1", [EventKind.Breakpoint, SuspendPolicy.All], 1, [7, 1], cls, methods.round, variables.label.pc)
    .int();
  const frames = client.ask("11.6", thread, 0, 1);
  const [frame] = frames.list(() => frames.long());
  const self = afterTag(client.ask("16.3", thread, frame));
  return { classNamed, cls, fields, methods, variables, thread, breakpoint, frame, self };
}

const CONVERSATIONS: readonly ((client: Client, stop: ReturnType<typeof stopInRound>) => void)[] = [
  (client, { cls, methods, thread }) => {
    for (const command of ["1.1", "1.5", "1.7", "1.12", "1.13", "1.17", "1.15", "1.16", "1.8", "1.9"])
      client.ask(command);
    for (const command of [1, 3, 7, 8, 9, 10, 13, 14, 15]) client.ask(`2.${command}`, cls);
    for (const command of [1, 4, 5]) client.ask(`6.${command}`, cls, methods.main);
    for (const command of [1, 2, 3, 4, 7, 12]) client.ask(`11.${command}`, thread);
    const group = client.ask("11.5", thread).long();
    for (const command of [1, 2, 3]) client.ask(`12.${command}`, group);
    client.ask("17.1", client.ask("2.11", cls).long());
    client.ask("14.1", client.ask("2.2", cls).long());
    client.ask("3.1", cls);
    client.ask("1.6");
  },
  (client, { cls, fields, self }) => {
    const text = client.ask("1.11", "a").long();
    for (const command of ["10.1", "9.1", "9.7", "9.8", "9.9"]) client.ask(command, text);
    client.ask("9.3", self, 3, fields.name, text, fields.wide, 5n, fields.next, self);
    client.ask("9.2", self, 2, fields.name, fields.rounds);
    client.ask("3.2", cls, 1, fields.rounds, 9);
    client.ask("2.6", cls, 1, fields.kept);
    client.ask("1.9");
  },
  (client, { classNamed, variables: { held, half, numbers }, thread, frame, self }) => {
    const [ints, objects] = ["[I", "[Ljava/lang/Object;"].map((type) =>
      afterTag(client.ask("4.1", classNamed(type), 4)),
    );
    client.ask("13.3", ints, 1, 2, 7, 8);
    client.ask("13.3", objects, 1, 2, self, ints);
    client.ask("13.2", objects, 1, 3);
    client.ask("13.1", ints);
    client.ask(
      "16.2",
      thread,
      frame,
      3,
      held.slot,
      tag("L"),
      self,
      half.slot,
      tag("D"),
      1n << 62n,
      numbers.slot,
      tag("["),
      ints,
    );
    client.ask("16.1", thread, frame, 2, held.slot, tag("L"), half.slot, tag("D"));
    client.ask("1.9");
  },
  (client, { cls, methods, thread, self }) => {
    client.ask("15.3");
    client.ask("3.3", cls, thread, methods.twice, 2, tag("s"), client.ask("1.11", "a").long(), tag("I"), 2, 1);
    client.ask("3.4", cls, thread, methods["<init>"], 0, 1);
    client.ask("9.6", self, thread, cls, methods.round, 2, tag("["), 0n, tag("D"), 1n, 2);
    client.ask("1.9");
  },
  (client, { cls, fields, thread, breakpoint }) => {
    client.ask("15.2", [EventKind.Breakpoint], breakpoint);
    client.ask("15.1", [EventKind.Step, SuspendPolicy.Thread], 2, [10], thread, 1, 1, [1], 2);
    client.ask("15.1", [EventKind.FieldModification, SuspendPolicy.None], 2, [9], cls, fields.wide, [3], thread);
    client.ask("15.1", [EventKind.Exception, SuspendPolicy.All], 2, [8], 0n, [1, 1], [6], "java.*");
    for (const command of ["1.9", "1.9", "1.9"]) client.ask(command);
  },
  (client, { cls, self }) => {
    client.ask("15.1", [EventKind.MethodEntry, SuspendPolicy.All], 1, [4], cls);
    client.ask("15.1", [EventKind.MethodExitWithValue, SuspendPolicy.Thread], 2, [5], "Sub*", [11], self);
    client.ask("15.1", [EventKind.ClassPrepare, SuspendPolicy.None], 1, [12], "*.java");
    for (const command of ["1.9", "1.9", "1.9", "1.3"]) client.ask(command);
  },
];

/** The first agent is only there from the start, so that the code keeps its variables. */
const start = async (): Promise<{ vm: Vm }> => ({ vm: await startSubject((vm) => new JdwpAgent(vm, false)) });

async function seeds(): Promise<Uint8Array[]> {
  const { vm } = await start();
  return CONVERSATIONS.map((converse) => {
    const client = new Client(vm);
    converse(client, stopInRound(client));
    client.end();
    return new Uint8Array(Buffer.concat(client.sent));
  });
}

const converse = sharingVm(start, ({ vm }, bytes) => {
  const client = new Client(vm);
  for (const packet of packetsOf(bytes)) if (!client.isDropped) client.send(packet);
  client.end();
  const errors = client.replies.map(({ error }) => error);
  if (errors.includes(ErrorCode.Internal))
    throw new Error(`Reply ${errors.indexOf(ErrorCode.Internal)} is an internal error.`);
  return errors.length > 0 && errors.every((error) => error === ErrorCode.None);
});

async function read(bytes: Uint8Array): Promise<void> {
  if (!(await converse(bytes))) throw refusal("A command was refused.");
}

export const JDWP_PACKETS: Target = { seeds, read, quickCount: 50 };

/** Most of a packet is zeros, and a change to one of those only makes an id or a length that is refused at once. */
export const JDWP_COMMANDS: Target = {
  ...JDWP_PACKETS,
  ranges: (seed) => [...seed.keys()].filter((at) => at >= HANDSHAKE.length && seed[at] !== 0).map((at) => [at, at + 1]),
};
