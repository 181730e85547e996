import type { ByteSource } from "../byte-source.ts";
import { type FieldValue, ValueType } from "./tags.ts";

/** The most that one call of `locate` may ask for. It holds the largest instance that a class can describe. */
export const MAX_SPAN_BYTES = 1 << 20;
const MIN_READ_BYTES = 4096;
/** High words below this leave an id exact in a double. */
const PLAIN_HIGH_WORDS = 1 << 20;

/** Thrown when the file ends inside what is being read. */
export class EndOfFile extends Error {}

/** A moving view of a dump. It reads further ahead the longer it is read in order, so a lone look-up stays cheap. */
export class DumpWindow {
  readonly bytes = new Uint8Array(MAX_SPAN_BYTES);
  readonly view = new DataView(this.bytes.buffer);
  idBytes = 4;

  private start = 0;
  private end = 0;
  private readAheadBytes = MIN_READ_BYTES;
  private readonly highWordAliases = new Map<number, number>();

  constructor(readonly source: ByteSource) {}

  /** The index in `bytes` of a span of the file, good until the next call. */
  locate(position: number, length: number): number {
    if (position < this.start || position + length > this.end) this.move(position, length);
    return (position - this.start) | 0;
  }

  /** Ids too large for a double are given smaller stand-ins, which are as distinct as they are. */
  idAt(index: number): number {
    if (this.idBytes === 4) return this.view.getUint32(index);
    const high = this.view.getUint32(index);
    return (high < PLAIN_HIGH_WORDS ? high : this.aliasOf(high)) * 0x1_0000_0000 + this.view.getUint32(index + 4);
  }

  valueAt(index: number, type: ValueType): FieldValue {
    switch (type) {
      case ValueType.Object:
        return this.idAt(index);
      case ValueType.Char:
        return this.view.getUint16(index);
      case ValueType.Short:
        return this.view.getInt16(index);
      case ValueType.Int:
        return this.view.getInt32(index);
      case ValueType.Float:
        return this.view.getFloat32(index);
      case ValueType.Double:
        return this.view.getFloat64(index);
      case ValueType.Long:
        return this.view.getBigInt64(index);
      default:
        return this.view.getInt8(index);
    }
  }

  /** Valid until the next call. */
  span(position: number, length: number): Uint8Array {
    const index = this.locate(position, length);
    return this.bytes.subarray(index, index + length);
  }

  private move(position: number, length: number): void {
    const remainingBytes = this.source.sizeBytes - position;
    if (length > remainingBytes) throw new EndOfFile();
    const isInOrder = position >= this.start && position <= this.end + MIN_READ_BYTES;
    this.readAheadBytes = isInOrder ? Math.min(2 * this.readAheadBytes, MAX_SPAN_BYTES) : MIN_READ_BYTES;
    const count = Math.min(Math.max(length, this.readAheadBytes), remainingBytes);
    this.source.read(this.bytes.subarray(0, count), position);
    this.start = position;
    this.end = position + count;
  }

  private aliasOf(high: number): number {
    const aliases = this.highWordAliases;
    if (!aliases.has(high)) aliases.set(high, PLAIN_HIGH_WORDS + aliases.size);
    return aliases.get(high)!;
  }
}
