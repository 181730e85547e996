// Steps through the objects of an hprof file without allocating. A damaged segment is skipped and a file that was cut
// short ends at its last whole object, so that what is sound can still be reported.

import { type ByteSource, headOf } from "../byte-source.ts";
import { InputError } from "../errors.ts";
import type { Symbols } from "./symbols.ts";
import {
  bytesOfType,
  type ClassRecord,
  HeapId,
  HeapTag,
  HPROF_MAGIC,
  RECORD_HEADER_BYTES,
  ROOT_KINDS,
  type RootKind,
  type RootRecord,
  Tag,
  ValueType,
} from "./tags.ts";
import { DumpWindow, EndOfFile, MAX_SPAN_BYTES } from "./window.ts";

const HEADER_BYTES = 31;

export const isHprof = (head: Uint8Array): boolean =>
  String.fromCharCode(...head.subarray(0, HPROF_MAGIC.length)) === HPROF_MAGIC;

/** Hears of all that lies between the objects. */
export interface ScanListener {
  record(tag: number, position: number, length: number): void;
  root(root: RootRecord): void;
  /** The objects that follow are in this heap. */
  heap(id: HeapId): void;
  /** The rest of a segment cannot be read. */
  damaged(position: number, skippedBytes: number): void;
}

class Damaged extends Error {}

export class HprofScanner {
  readonly window: DumpWindow;
  readonly version: string;
  readonly timeMs: number;
  listener: ScanListener | undefined;

  // The current object. The numbers that can pass 2^31 start as doubles, so that the engine never reshapes the scanner.
  tag: HeapTag = HeapTag.Class;
  id = Number.NaN;
  /** Of an instance or an object array. */
  classId = Number.NaN;
  elementType: ValueType = ValueType.Object;
  /** Elements of an array; bytes of an instance's fields. */
  length = Number.NaN;
  start = Number.NaN;
  dataStart = Number.NaN;
  segmentEnd = Number.NaN;

  /** Known once `next` has answered false. */
  isCutShort = false;
  /** Whether another dump follows in the same file. Only the first is read. */
  hasLaterDump = false;

  private position = Number.NaN;
  private progress: "before" | "segments" | "ended" = "before";
  private readonly rootKinds = new Map<number, RootKind>(
    Object.entries(ROOT_KINDS).map(([kind, { tag }]) => [tag, kind as RootKind]),
  );

  constructor(source: ByteSource) {
    const head = headOf(source, HEADER_BYTES);
    const refuse = (problem: string): InputError =>
      new InputError("hprof-header", {
        problem: `${source.name} ${problem}.`,
        remedy: "Copy it again, or take a new dump.",
      });
    if (!isHprof(head)) throw refuse("is not an hprof heap dump");
    if (head.length < HEADER_BYTES) throw refuse("ends inside its hprof header");
    const view = new DataView(head.buffer);
    this.version = String.fromCharCode(...head.subarray(HPROF_MAGIC.length, 18));
    if (!/^1\.0\.[123]$/.test(this.version)) throw refuse(`has hprof version ${this.version}, not 1.0.1 to 1.0.3`);
    this.window = new DumpWindow(source);
    this.window.idBytes = view.getUint32(19);
    if (![4, 8].includes(this.window.idBytes)) throw refuse(`has ids of ${this.window.idBytes} bytes, not 4 or 8`);
    this.timeMs = Number(view.getBigUint64(23));
    this.seek(HEADER_BYTES, HEADER_BYTES);
  }

  /** Makes `next` read the object that an earlier scan found at `start`, in a segment that ends at `segmentEnd`. */
  seek(start: number, segmentEnd: number): void {
    this.position = start;
    this.segmentEnd = segmentEnd;
    this.progress = start === HEADER_BYTES ? "before" : "segments";
  }

  next(): boolean {
    for (;;) {
      try {
        if (this.position < this.segmentEnd) {
          if (this.readSubRecord()) return true;
        } else if (!this.readRecord()) return false;
      } catch (error) {
        if (error instanceof EndOfFile) {
          this.isCutShort = true;
          return false;
        }
        if (!(error instanceof Damaged)) throw error;
        this.listener?.damaged(this.start, Math.min(this.segmentEnd, this.window.source.sizeBytes) - this.start);
        this.position = this.segmentEnd;
      }
    }
  }

  /** Decodes the class record at `start`. Without symbols, fields have no names. */
  classAt(start: number, symbols?: Symbols): ClassRecord & { readonly end: number } {
    const { window } = this;
    const { idBytes } = window;
    let position = start + 1;
    const take = (type: ValueType): number | bigint => {
      const bytes = bytesOfType(type, idBytes);
      if (bytes === 0) throw new Damaged();
      position += bytes;
      return window.valueAt(window.locate(position - bytes, bytes), type);
    };
    const id = (): number => take(ValueType.Object) as number;
    const list = <Item>(item: () => Item): Item[] => Array.from({ length: take(ValueType.Char) as number }, item);
    const field = (): { name: string; type: ValueType } => {
      const nameId = id();
      const type = take(ValueType.Byte) as ValueType;
      if (bytesOfType(type, idBytes) === 0) throw new Damaged();
      return { name: symbols ? (symbols.string(nameId) ?? "(unnamed)") : "", type };
    };
    const [classId, , superId, loaderId] = [id(), take(ValueType.Int), id(), id()];
    position += 4 * idBytes;
    const instanceBytes = (take(ValueType.Int) as number) >>> 0;
    list(() => [take(ValueType.Char), take(take(ValueType.Byte) as ValueType)]);
    const statics = list(() => {
      const declared = field();
      return { ...declared, value: take(declared.type) };
    });
    return { id: classId, superId, loaderId, instanceBytes, statics, fields: list(field), end: position };
  }

  private readRecord(): boolean {
    const { window, position } = this;
    if (position === window.source.sizeBytes) {
      this.isCutShort = this.progress !== "ended";
      return false;
    }
    const at = window.locate(position, RECORD_HEADER_BYTES);
    const tag = window.bytes[at];
    const length = window.view.getUint32(at + 5);
    const body = position + RECORD_HEADER_BYTES;
    this.segmentEnd = body + length;
    if (tag === Tag.HeapDump || tag === Tag.HeapDumpSegment) {
      this.hasLaterDump = this.progress === "ended";
      if (this.hasLaterDump) return false;
      this.progress = tag === Tag.HeapDump ? "ended" : "segments";
      this.position = body;
      this.listener?.heap(HeapId.App);
      return true;
    }
    if (this.segmentEnd > window.source.sizeBytes) throw new EndOfFile();
    if (tag === Tag.HeapDumpEnd && this.progress === "segments") this.progress = "ended";
    this.listener?.record(tag, body, length);
    this.position = this.segmentEnd;
    return true;
  }

  /** True if it was an object. */
  private readSubRecord(): boolean {
    const { window, position } = this;
    const { idBytes, view } = window;
    this.start = position;
    const tag = window.bytes[window.locate(position, 1)];
    let end: number;
    if (tag === HeapTag.Instance || tag === HeapTag.ObjectArray) {
      const at = window.locate(position, 9 + 2 * idBytes);
      this.id = window.idAt(at + 1);
      this.dataStart = position + 9 + 2 * idBytes;
      if (tag === HeapTag.Instance) {
        this.classId = window.idAt(at + 5 + idBytes);
        this.length = view.getUint32(at + 5 + 2 * idBytes);
        end = this.dataStart + this.length;
        if (this.length > MAX_SPAN_BYTES) throw new Damaged();
      } else {
        this.length = view.getUint32(at + 5 + idBytes);
        this.classId = window.idAt(at + 9 + idBytes);
        this.elementType = ValueType.Object;
        end = this.dataStart + this.length * idBytes;
      }
    } else if (tag === HeapTag.PrimitiveArray || tag === HeapTag.PrimitiveArrayWithoutData) {
      const at = window.locate(position, 10 + idBytes);
      this.id = window.idAt(at + 1);
      this.length = view.getUint32(at + 5 + idBytes);
      this.elementType = window.bytes[at + 9 + idBytes];
      this.dataStart = position + 10 + idBytes;
      const elementBytes = bytesOfType(this.elementType, 0);
      if (elementBytes === 0) throw new Damaged();
      end = this.dataStart + (tag === HeapTag.PrimitiveArray ? this.length * elementBytes : 0);
    } else if (tag === HeapTag.Class) {
      ({ id: this.id, end } = this.classAt(position));
    } else {
      this.readRootOrHeapInfo(tag);
      return false;
    }
    this.finishAt(end);
    this.tag = tag;
    return true;
  }

  private readRootOrHeapInfo(tag: number): void {
    const { window, position } = this;
    const { idBytes, view } = window;
    if (tag === HeapTag.HeapInfo) {
      this.finishAt(position + 5 + idBytes);
      this.listener?.heap(view.getUint32(window.locate(position + 1, 4)));
      return;
    }
    const kind = this.rootKinds.get(tag);
    if (kind === undefined) throw new Damaged();
    const { ids, words } = ROOT_KINDS[kind];
    const bytes = (1 + ids) * idBytes + 4 * words;
    this.finishAt(position + 1 + bytes);
    const at = window.locate(position + 1, bytes);
    const word = (index: number): number | undefined =>
      index < words ? view.getUint32(at + idBytes + 4 * index) : undefined;
    this.listener?.root({ kind, id: window.idAt(at), threadSerial: word(0), detail: word(1) });
  }

  private finishAt(end: number): void {
    if (end > this.segmentEnd) throw new Damaged();
    if (end > this.window.source.sizeBytes) throw new EndOfFile();
    this.position = end;
  }
}
