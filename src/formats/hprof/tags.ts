// The vocabulary of hprof, with Android's additions. All numbers in a file are big-endian.

export const HPROF_MAGIC = "JAVA PROFILE ";
export const ANDROID_VERSION = "1.0.3";
export const STANDARD_VERSION = "1.0.2";
/** Tag, time and length. */
export const RECORD_HEADER_BYTES = 9;

export const enum Tag {
  String = 0x01,
  LoadClass = 0x02,
  StackFrame = 0x04,
  StackTrace = 0x05,
  HeapDump = 0x0c,
  HeapDumpSegment = 0x1c,
  HeapDumpEnd = 0x2c,
}

/** What a heap dump or a segment of one holds, besides roots. */
export const enum HeapTag {
  Class = 0x20,
  Instance = 0x21,
  ObjectArray = 0x22,
  PrimitiveArray = 0x23,
  PrimitiveArrayWithoutData = 0xc3,
  HeapInfo = 0xfe,
}

export const enum ValueType {
  Object = 2,
  Boolean = 4,
  Char = 5,
  Float = 6,
  Double = 7,
  Byte = 8,
  Short = 9,
  Int = 10,
  Long = 11,
}

/** The descriptor letter of each ValueType. */
export const TYPE_LETTERS = "??L?ZCFDBSIJ";
const PRIMITIVE_BYTES = [0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8];

/** Zero for a number that is no type. */
export const bytesOfType = (type: ValueType, referenceBytes: number): number =>
  type === ValueType.Object ? referenceBytes : (PRIMITIVE_BYTES[type] ?? 0);

export const typeOfDescriptor = (descriptor: string): ValueType =>
  descriptor[0] === "[" ? ValueType.Object : TYPE_LETTERS.indexOf(descriptor[0]);

/** Only the app's heap is charged to the app on ART. */
export const enum HeapId {
  App = 65,
  Image = 73,
  Zygote = 90,
}

/** After the object's id come `ids` more ids, then `words` 4-byte words: a thread's serial number and a frame's depth. */
export const ROOT_KINDS = {
  unknown: { tag: 0xff, ids: 0, words: 0 },
  "JNI global": { tag: 0x01, ids: 1, words: 0 },
  "JNI local": { tag: 0x02, ids: 0, words: 2 },
  "local variable": { tag: 0x03, ids: 0, words: 2 },
  "native stack": { tag: 0x04, ids: 0, words: 1 },
  class: { tag: 0x05, ids: 0, words: 0 },
  "thread block": { tag: 0x06, ids: 0, words: 1 },
  monitor: { tag: 0x07, ids: 0, words: 0 },
  // Its second word is the serial number of a stack trace.
  thread: { tag: 0x08, ids: 0, words: 2 },
  // The rest are Android's.
  "interned string": { tag: 0x89, ids: 0, words: 0 },
  finalizing: { tag: 0x8a, ids: 0, words: 0 },
  debugger: { tag: 0x8b, ids: 0, words: 0 },
  "reference cleanup": { tag: 0x8c, ids: 0, words: 0 },
  "VM internal": { tag: 0x8d, ids: 0, words: 0 },
  "JNI monitor": { tag: 0x8e, ids: 0, words: 2 },
  unreachable: { tag: 0x90, ids: 0, words: 0 },
} as const;

export type RootKind = keyof typeof ROOT_KINDS;

export const isAndroidRoot = (kind: RootKind): boolean => kind !== "unknown" && ROOT_KINDS[kind].tag > 0x80;

/** A field as a class record declares it. */
export interface FieldRecord {
  readonly name: string;
  readonly type: ValueType;
}

/** An id, a number, or for a long a bigint. A boolean is 0 or 1. */
export type FieldValue = number | bigint;

export interface ClassRecord {
  readonly id: number;
  readonly superId: number;
  readonly loaderId: number;
  /** On Android the object's real size; on a JVM only the sum of its fields as they are written. */
  readonly instanceBytes: number;
  readonly statics: readonly (FieldRecord & { readonly value: FieldValue })[];
  /** Its own only. An instance holds these first, then its superclass's. */
  readonly fields: readonly FieldRecord[];
}

export interface RootRecord {
  readonly kind: RootKind;
  readonly id: number;
  readonly threadSerial?: number;
  /** The frame's depth; for a thread, the serial number of its stack trace. */
  readonly detail?: number;
}
