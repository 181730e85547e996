// A bare JDWP client, for what jdb would never send.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { commandPacket, HANDSHAKE, PacketReader, PacketWriter } from "../../../src/service/jdwp/wire.ts";

export interface Reply {
  readonly error: number;
  readonly data: PacketReader;
}

export const data = (): PacketWriter => new PacketWriter();

export async function connectTo(port: number): Promise<Socket> {
  const socket = connect(port, "127.0.0.1").setNoDelay();
  await once(socket, "connect");
  return socket.on("error", () => {});
}

export class Client {
  private received = Buffer.alloc(0);
  private lastId = 0;

  private constructor(readonly socket: Socket) {
    socket.on("data", (bytes) => {
      this.received = Buffer.concat([this.received, bytes]);
    });
  }

  static async attach(port: number): Promise<Client> {
    const client = new Client(await connectTo(port));
    client.socket.write(HANDSHAKE);
    await client.take(HANDSHAKE.length);
    return client;
  }

  async send(set: number, command: number, body = data()): Promise<Reply> {
    this.socket.write(commandPacket(++this.lastId, (set << 8) | command, body.finish()));
    for (;;) {
      const reply = await this.nextPacket();
      if (reply) return reply;
    }
  }

  /** The command must succeed. */
  async ask(set: number, command: number, body = data()): Promise<PacketReader> {
    const { error, data } = await this.send(set, command, body);
    if (error !== 0) throw new Error(`Command ${set}.${command} failed with error ${error}.`);
    return data;
  }

  /** Undefined for an event. */
  private async nextPacket(): Promise<Reply | undefined> {
    const data = new PacketReader(await this.take((await this.take(4)).readInt32BE() - 4));
    const [, flags, error] = [data.int(), data.byte(), data.short()];
    return flags === 0 ? undefined : { error, data };
  }

  private async take(length: number): Promise<Buffer> {
    while (this.received.length < length) {
      if (this.socket.closed) throw new Error("The VM has hung up.");
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          this.socket.off("data", wake).off("close", wake);
          resolve();
        };
        this.socket.on("data", wake).on("close", wake);
      });
    }
    const taken = this.received.subarray(0, length);
    this.received = this.received.subarray(length);
    return taken;
  }
}
