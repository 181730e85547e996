import type { ByteSink } from "../byte-source.ts";
import type { StackFrame } from "../r8-mapping.ts";
import {
  ANDROID_VERSION,
  bytesOfType,
  type ClassRecord,
  type FieldValue,
  HeapId,
  HeapTag,
  HPROF_MAGIC,
  isAndroidRoot,
  RECORD_HEADER_BYTES,
  ROOT_KINDS,
  type RootRecord,
  STANDARD_VERSION,
  Tag,
  ValueType,
} from "./tags.ts";

/** Larger than any sub-record but an array. */
const BUFFER_BYTES = 2 << 20;
/** Every object names this stack trace, which is empty. */
const NO_TRACE = 1;
const HEAP_NAMES = { [HeapId.App]: "app", [HeapId.Image]: "image", [HeapId.Zygote]: "zygote" };

export interface HprofOptions {
  /** "standard" leaves out what only Android's tools read. */
  readonly dialect: "android" | "standard";
  readonly timeMs: number;
  readonly idBytes?: 4 | 8;
}

/** Streams an hprof file. Declare all classes and stack traces first, then write roots and objects, then `end`. */
export class HprofWriter {
  private readonly bytes = new Uint8Array(BUFFER_BYTES);
  private readonly view = new DataView(this.bytes.buffer);
  private readonly idBytes: number;
  private readonly isAndroid: boolean;
  private readonly stringIds = new Map<string, number>();
  private readonly classSerials = new Map<string, number>();
  private at = 0;
  /** An open segment starts the buffer. */
  private isInSegment = false;
  private heap = HeapId.App;
  private serial = NO_TRACE;

  constructor(
    private readonly sink: ByteSink,
    options: HprofOptions,
  ) {
    this.idBytes = options.idBytes ?? 4;
    this.isAndroid = options.dialect === "android";
    this.raw(new TextEncoder().encode(`${HPROF_MAGIC}${this.isAndroid ? ANDROID_VERSION : STANDARD_VERSION}\0`));
    this.u32(this.idBytes);
    this.value(ValueType.Long, BigInt(Math.floor(options.timeMs)));
    for (const name of Object.values(HEAP_NAMES)) this.stringId(name);
    this.record(Tag.StackTrace, 12);
    for (const word of [NO_TRACE, 0, 0]) this.u32(word);
  }

  declareClass(name: string, { id, statics, fields }: ClassRecord): void {
    for (const field of [...statics, ...fields]) this.stringId(field.name);
    const nameId = this.stringId(name);
    this.record(Tag.LoadClass, 8 + 2 * this.idBytes);
    this.classSerials.set(name, ++this.serial);
    this.u32(this.serial);
    this.id(id);
    this.u32(NO_TRACE);
    this.id(nameId);
  }

  /** Returns the trace's serial number. */
  stackTrace(threadSerial: number, frames: readonly (StackFrame & { readonly signature: string })[]): number {
    const frameIds = frames.map(({ className, method, signature, sourceFile, line }) => {
      const nameIds = [method, signature, sourceFile].map((text) => this.stringId(text));
      this.record(Tag.StackFrame, 8 + 4 * this.idBytes);
      for (const id of [++this.serial, ...nameIds]) this.id(id);
      this.u32(this.classSerials.get(className) ?? 0);
      this.u32(line);
      return this.serial;
    });
    this.record(Tag.StackTrace, 12 + frames.length * this.idBytes);
    for (const word of [++this.serial, threadSerial, frames.length]) this.u32(word);
    for (const id of frameIds) this.id(id);
    return this.serial;
  }

  /** The objects that follow are in this heap. */
  setHeap(heap: HeapId): void {
    if (heap === this.heap || !this.isAndroid) return;
    this.subRecord(HeapTag.HeapInfo, 4 + this.idBytes);
    this.heap = heap;
    this.heapInfo();
  }

  root({ kind, id, threadSerial = 0, detail = 0 }: RootRecord): void {
    const { tag, ids, words } = ROOT_KINDS[isAndroidRoot(kind) && !this.isAndroid ? "unknown" : kind];
    this.subRecord(tag, (1 + ids) * this.idBytes + 4 * words);
    this.id(id);
    if (ids > 0) this.id(0);
    if (words > 0) this.u32(threadSerial);
    if (words > 1) this.u32(detail);
  }

  classDump({ id, superId, loaderId, instanceBytes, statics, fields }: ClassRecord): void {
    const { idBytes } = this;
    const staticBytes = statics.reduce((sum, { type }) => sum + bytesOfType(type, idBytes), 0);
    this.object(HeapTag.Class, id, 6 * idBytes + 10 + (statics.length + fields.length) * (idBytes + 1) + staticBytes);
    for (const other of [superId, loaderId, 0, 0, 0, 0]) this.id(other);
    this.u32(instanceBytes);
    this.value(ValueType.Char, 0);
    for (const list of [statics, fields]) {
      this.value(ValueType.Char, list.length);
      for (const field of list) {
        this.id(this.stringIds.get(field.name)!);
        this.value(ValueType.Byte, field.type);
        if ("value" in field) this.value(field.type, field.value as FieldValue);
      }
    }
  }

  /** The caller then writes `fieldBytes` with `value` or `littleEndian`. */
  instance(id: number, classId: number, fieldBytes: number): void {
    this.object(HeapTag.Instance, id, this.idBytes + 4 + fieldBytes);
    this.id(classId);
    this.u32(fieldBytes);
  }

  objectArray(id: number, classId: number, elements: ArrayLike<number>): void {
    this.object(HeapTag.ObjectArray, id, 4 + (1 + elements.length) * this.idBytes);
    this.u32(elements.length);
    this.id(classId);
    for (let i = 0; i < elements.length; i++) this.id(elements[i]);
  }

  /** With contents, the caller then writes every element. Only Android's dialect can leave them out. */
  primitiveArray(id: number, type: ValueType, length: number, hasContents = true): void {
    const tag = hasContents ? HeapTag.PrimitiveArray : HeapTag.PrimitiveArrayWithoutData;
    this.object(tag, id, 5 + (hasContents ? length * bytesOfType(type, 0) : 0));
    this.u32(length);
    this.value(ValueType.Byte, type);
  }

  value(type: ValueType, value: FieldValue): void {
    if (type === ValueType.Object) return this.id(value as number);
    const { view } = this;
    const at = this.reserve(bytesOfType(type, 0));
    if (type === ValueType.Int) view.setInt32(at, value as number);
    else if (type === ValueType.Long) view.setBigInt64(at, BigInt(value));
    else if (type === ValueType.Double) view.setFloat64(at, value as number);
    else if (type === ValueType.Float) view.setFloat32(at, value as number);
    else if (type === ValueType.Char || type === ValueType.Short) view.setInt16(at, value as number);
    else view.setInt8(at, value as number);
  }

  /** Writes `count` little-endian values of `width` bytes each. */
  littleEndian(memory: Uint8Array, start: number, width: number, count: number): void {
    if (width === 1 && count > 16) return this.raw(memory.subarray(start, start + count));
    const { bytes } = this;
    for (let from = start, end = start + width * count; from < end; from += width) {
      const last = this.reserve(width) + width - 1;
      for (let i = 0; i < width; i++) bytes[last - i] = memory[from + i];
    }
  }

  end(): void {
    this.record(Tag.HeapDumpEnd, 0);
    this.flush();
  }

  private stringId(text: string): number {
    if (!this.stringIds.has(text)) {
      const encoded = new TextEncoder().encode(text);
      this.stringIds.set(text, this.stringIds.size + 1);
      this.record(Tag.String, this.idBytes + encoded.length);
      this.id(this.stringIds.size);
      this.raw(encoded);
    }
    return this.stringIds.get(text)!;
  }

  private record(tag: Tag, length: number): void {
    if (this.isInSegment) this.flush();
    const at = this.reserve(RECORD_HEADER_BYTES);
    this.bytes[at] = tag;
    this.view.setUint32(at + 1, 0);
    this.view.setUint32(at + 5, length);
  }

  private object(tag: HeapTag, id: number, restBytes: number): void {
    this.subRecord(tag, this.idBytes + 4 + restBytes);
    this.id(id);
    this.u32(NO_TRACE);
  }

  /** A segment's length is patched in the buffer, so a sub-record that outgrows the buffer is the last of its segment. */
  private subRecord(tag: number, bodyBytes: number): void {
    if (!this.isInSegment || this.at + 1 + bodyBytes > BUFFER_BYTES) {
      this.flush();
      this.record(Tag.HeapDumpSegment, 0);
      this.isInSegment = true;
      if (this.heap !== HeapId.App) {
        this.value(ValueType.Byte, HeapTag.HeapInfo);
        this.heapInfo();
      }
    }
    this.bytes[this.at++] = tag;
    this.view.setUint32(5, this.at + bodyBytes - RECORD_HEADER_BYTES);
  }

  private heapInfo(): void {
    this.u32(this.heap);
    this.id(this.stringIds.get(HEAP_NAMES[this.heap])!);
  }

  private id(id: number): void {
    if (this.idBytes === 8) this.u32(Math.floor(id / 0x1_0000_0000));
    this.u32(id);
  }

  private u32(word: number): void {
    this.view.setUint32(this.reserve(4), word);
  }

  private raw(data: Uint8Array): void {
    for (let from = 0; from < data.length; from += BUFFER_BYTES) {
      const piece = data.subarray(from, from + BUFFER_BYTES);
      this.bytes.set(piece, this.reserve(piece.length));
    }
  }

  private reserve(count: number): number {
    if (this.at + count > BUFFER_BYTES) this.flush();
    this.at += count;
    return this.at - count;
  }

  private flush(): void {
    if (this.at > 0) this.sink(this.bytes.subarray(0, this.at));
    this.at = 0;
    this.isInSegment = false;
  }
}
