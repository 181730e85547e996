// JDWP's packets, and the big-endian numbers in them.
import { ErrorCode, refuse } from "./protocol.ts";

export const HANDSHAKE = "JDWP-Handshake";
export const ID_BYTES = 8;
const HEADER_BYTES = 11;
const MAX_PACKET_BYTES = 16 << 20;
const REPLY_FLAG = 0x80;

/** The client does not speak JDWP, so nothing more that it sends can be understood. */
export class Nonsense {}

export interface CommandPacket {
  readonly id: number;
  /** The command set in the high byte, and the command in the low one. */
  readonly command: number;
  readonly data: Uint8Array;
}

/** Cuts a client's bytes into the handshake, and then packets. */
export class PacketSplitter {
  private chunks: Uint8Array[] = [];
  private length = 0;
  private wantedBytes = 0;
  private isGreeted = false;

  *split(chunk: Uint8Array): Generator<typeof HANDSHAKE | CommandPacket> {
    this.chunks.push(chunk);
    this.length += chunk.length;
    if (this.length < this.wantedBytes) return;
    const joined = new PacketWriter();
    for (const each of this.chunks) joined.bytes(each);
    let rest = joined.finish();
    for (
      this.wantedBytes = this.sizeOfNext(rest);
      rest.length >= this.wantedBytes;
      this.wantedBytes = this.sizeOfNext(rest)
    ) {
      const packet = rest.subarray(0, this.wantedBytes);
      rest = rest.subarray(this.wantedBytes);
      if (!this.isGreeted) {
        this.isGreeted = true;
        yield HANDSHAKE;
        continue;
      }
      const header = new PacketReader(packet.subarray(4));
      const [id, flags, command] = [header.int(), header.byte(), header.short()];
      if ((flags & REPLY_FLAG) === 0) yield { id, command, data: packet.subarray(HEADER_BYTES) };
    }
    [this.chunks, this.length] = [[rest], rest.length];
  }

  private sizeOfNext(bytes: Uint8Array): number {
    if (!this.isGreeted) {
      if (!HANDSHAKE.startsWith(String.fromCharCode(...bytes.subarray(0, HANDSHAKE.length)))) throw new Nonsense();
      return bytes.length < HANDSHAKE.length ? bytes.length + 1 : HANDSHAKE.length;
    }
    if (bytes.length < 4) return 4;
    const size = new PacketReader(bytes).int();
    if (size < HEADER_BYTES || size > MAX_PACKET_BYTES) throw new Nonsense();
    return size;
  }
}

const packetOf = (id: number, flags: number, code: number, data: Uint8Array): Uint8Array =>
  new PacketWriter()
    .int(HEADER_BYTES + data.length)
    .int(id)
    .byte(flags)
    .short(code)
    .bytes(data)
    .finish();

export const commandPacket = (id: number, command: number, data: Uint8Array): Uint8Array =>
  packetOf(id, 0, command, data);

export const replyPacket = (id: number, error: ErrorCode, data: Uint8Array = new Uint8Array()): Uint8Array =>
  packetOf(id, REPLY_FLAG, error, data);

export class PacketReader {
  private readonly view: DataView;
  private offset = 0;

  constructor(private readonly data: Uint8Array) {
    this.view = new DataView(data.buffer, data.byteOffset, data.length);
  }

  byte(): number {
    return this.view.getUint8(this.take(1));
  }

  short(): number {
    return this.view.getUint16(this.take(2));
  }

  int(): number {
    return this.view.getInt32(this.take(4));
  }

  long(): bigint {
    return this.view.getBigInt64(this.take(8));
  }

  id(): number {
    return Number(this.long());
  }

  string(): string {
    const length = this.int();
    const start = this.take(length);
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.data.subarray(start, start + length));
  }

  /** `readItem` must read at least a byte. */
  list<Item>(readItem: (index: number) => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.int(); items.length < count; ) items.push(readItem(items.length));
    return items;
  }

  /** `type` is the descriptor of a primitive. */
  primitive(type: string): number | bigint {
    switch (type) {
      case "Z":
        return Number(this.byte() !== 0);
      case "B":
        return this.view.getInt8(this.take(1));
      case "C":
        return this.short();
      case "S":
        return this.view.getInt16(this.take(2));
      case "F":
        return this.view.getFloat32(this.take(4));
      case "D":
        return this.view.getFloat64(this.take(8));
      default:
        return type === "J" ? this.long() : this.int();
    }
  }

  private take(bytes: number): number {
    if (bytes < 0 || this.offset + bytes > this.data.length) refuse(ErrorCode.IllegalArgument);
    this.offset += bytes;
    return this.offset - bytes;
  }
}

export class PacketWriter {
  private data = new Uint8Array(64);
  private view = new DataView(this.data.buffer);
  private length = 0;

  byte(value: number | boolean): this {
    return this.put(1, (at) => this.view.setUint8(at, Number(value)));
  }

  short(value: number): this {
    return this.put(2, (at) => this.view.setUint16(at, value));
  }

  int(value: number): this {
    return this.put(4, (at) => this.view.setInt32(at, value));
  }

  long(value: number | bigint): this {
    return this.put(8, (at) => this.view.setBigInt64(at, BigInt(value)));
  }

  bytes(bytes: Uint8Array): this {
    return this.put(bytes.length, (at) => this.data.set(bytes, at));
  }

  string(text: string): this {
    const bytes = new TextEncoder().encode(text);
    return this.int(bytes.length).bytes(bytes);
  }

  list<Item>(items: readonly Item[], writeItem: (item: Item) => void): this {
    this.int(items.length);
    for (const item of items) writeItem(item);
    return this;
  }

  /** `type` is the descriptor of a primitive, or of void. */
  primitive(type: string, value: number | bigint): this {
    if (type === "Z" || type === "B") return this.byte(value as number);
    if (type === "C" || type === "S") return this.short(value as number);
    if (type === "F") return this.put(4, (at) => this.view.setFloat32(at, value as number));
    if (type === "D") return this.put(8, (at) => this.view.setFloat64(at, value as number));
    return type === "V" ? this : type === "J" ? this.long(value) : this.int(value as number);
  }

  finish(): Uint8Array {
    return this.data.subarray(0, this.length);
  }

  private put(bytes: number, write: (at: number) => void): this {
    if (this.length + bytes > this.data.length) {
      const grown = new Uint8Array(2 * this.length + bytes);
      grown.set(this.finish());
      [this.data, this.view] = [grown, new DataView(grown.buffer)];
    }
    write(this.length);
    this.length += bytes;
    return this;
  }
}
