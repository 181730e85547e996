// The container that binary XML and resources.arsc share: nested chunks, string pools and typed values.

import { InputError } from "../errors.ts";

export const enum ChunkType {
  StringPool = 0x0001,
  Table = 0x0002,
  Xml = 0x0003,
  StartNamespace = 0x0100,
  EndNamespace = 0x0101,
  StartElement = 0x0102,
  EndElement = 0x0103,
  ResourceMap = 0x0180,
  Package = 0x0200,
  Type = 0x0201,
}

export const enum ValueType {
  Null = 0x00,
  Reference = 0x01,
  String = 0x03,
  DynamicReference = 0x07,
  Decimal = 0x10,
  Boolean = 0x12,
  LastInteger = 0x1f,
}

export type ResourceValue =
  | { readonly kind: "null" }
  | { readonly kind: "reference"; readonly id: number }
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "boolean"; readonly value: boolean }
  | { readonly kind: "integer"; readonly value: number }
  /** An array has `items`. */
  | { readonly kind: "other"; readonly type: number; readonly items?: readonly ResourceValue[] };

const CHUNK_HEADER_BYTES = 8;
const UTF8_POOL = 0x100;

/** A bounds-checked window on one chunk. Offsets count from the chunk's start. */
export class Chunk {
  readonly type: number;
  readonly headerBytes: number;
  private readonly bytes: Uint8Array;

  /** @param rest The file from the chunk's start to the end of whatever contains it. */
  constructor(
    private readonly fileName: string,
    rest: Uint8Array,
  ) {
    this.bytes = rest;
    this.type = this.u16(0);
    this.headerBytes = this.u16(2);
    const sizeBytes = this.u32(4);
    if (this.headerBytes < CHUNK_HEADER_BYTES || sizeBytes < this.headerBytes) {
      throw this.damaged("a chunk is smaller than its header");
    }
    this.bytes = this.slice(0, sizeBytes);
  }

  *children(): Generator<Chunk> {
    for (let at = this.headerBytes; at + CHUNK_HEADER_BYTES <= this.bytes.length; ) {
      const child = new Chunk(this.fileName, this.bytes.subarray(at));
      yield child;
      at += child.bytes.length;
    }
  }

  slice(at: number, length: number): Uint8Array {
    return this.bytes.subarray(this.checked(at, length), at + length);
  }

  u8(at: number): number {
    return this.bytes[this.checked(at, 1)];
  }

  u16(at: number): number {
    return this.u8(at) | (this.u8(at + 1) << 8);
  }

  u32(at: number): number {
    return this.u16(at) + this.u16(at + 2) * 0x10000;
  }

  damaged(cause: string): InputError {
    return new InputError("resources-corrupt", {
      problem: `${this.fileName} is damaged: ${cause}.`,
      remedy: "Build the APK again.",
    });
  }

  private checked(at: number, length: number): number {
    if (at + length > this.bytes.length) throw this.damaged("a record runs past the end of its chunk");
    return at;
  }
}

/** Decodes strings on demand: an app's table holds tens of thousands, and a manifest needs a handful. */
export class StringPool {
  private readonly decoded = new Map<number, string>();

  constructor(private readonly chunk: Chunk) {}

  get(index: number): string {
    const { chunk } = this;
    if (index >= chunk.u32(8)) throw chunk.damaged(`string ${index} is not in its pool`);
    const start = chunk.u32(20) + chunk.u32(chunk.headerBytes + 4 * index);
    const text = this.decoded.get(start) ?? (chunk.u32(16) & UTF8_POOL ? this.utf8At(start) : this.utf16At(start));
    this.decoded.set(start, text);
    return text;
  }

  /** Two lengths come first, in characters and then in bytes; a high bit makes either twice as wide. */
  private utf8At(start: number): string {
    const { chunk } = this;
    let at = start + (chunk.u8(start) & 0x80 ? 2 : 1);
    let length = chunk.u8(at++);
    if (length & 0x80) length = ((length & 0x7f) << 8) | chunk.u8(at++);
    return new TextDecoder().decode(chunk.slice(at, length));
  }

  private utf16At(start: number): string {
    const { chunk } = this;
    const first = chunk.u16(start);
    const isLong = (first & 0x8000) !== 0;
    const length = isLong ? (first & 0x7fff) * 0x10000 + chunk.u16(start + 2) : first;
    return new TextDecoder("utf-16le").decode(chunk.slice(start + (isLong ? 4 : 2), 2 * length));
  }
}

export function decodeValue(type: number, data: number, strings: StringPool): ResourceValue {
  if (type === ValueType.Null) return { kind: "null" };
  if (type === ValueType.Reference || type === ValueType.DynamicReference) {
    return data === 0 ? { kind: "null" } : { kind: "reference", id: data };
  }
  if (type === ValueType.String) return { kind: "string", value: strings.get(data) };
  if (type === ValueType.Boolean) return { kind: "boolean", value: data !== 0 };
  if (type >= ValueType.Decimal && type <= ValueType.LastInteger) return { kind: "integer", value: data | 0 };
  return { kind: "other", type };
}

/** Reads a `Res_value`: two bytes of size, one unused, the type, then four of data. */
export function valueAt(chunk: Chunk, at: number, strings: StringPool): ResourceValue {
  return decodeValue(chunk.u8(at + 3), chunk.u32(at + 4), strings);
}
