// One class as dex, to which its annotations and each method's code are added when they are first read. Adding must
// change no index, so the identifier tables are unsorted lists that lie beside the bytes. All else is as in a file.
import { protoOf } from "../classfile/descriptors.ts";
import { CodeItem } from "./code-item.ts";
import { Cursor } from "./cursor.ts";
import { DexFile } from "./dex-file.ts";
import { readEncodedArray } from "./encoded-values.ts";
import type { Header, Table } from "./header.ts";
import type { Pool } from "./opcodes.ts";
import {
  type EncodedValue,
  type FieldId,
  METHOD_HANDLE_KINDS,
  type MethodHandleItem,
  type MethodId,
  type Proto,
} from "./records.ts";

/** Plain data. */
export interface GrowingTables {
  readonly strings: string[];
  /** The string of each. */
  readonly types: number[];
  /** The descriptor of each. */
  readonly protos: string[];
  /** Threes: an owner, a name, and a type or a proto. */
  readonly fields: number[];
  readonly methods: number[];
  /** Pairs: a kind and a member. */
  readonly methodHandles: number[];
  /** Offsets. */
  readonly callSites: number[];
  /** Pairs, in the order of adding: the handle that the class has in place of a part's offset, and that offset. */
  readonly parts: number[];
}

export interface GrowingContents {
  readonly tables: GrowingTables;
  readonly bytes: Uint8Array;
}

/** No item lies at offset 0, which stands for none. */
export const CLASS_DEF_OFFSET = 4;
/** Above that of any method. */
export const ANNOTATIONS_HANDLE = 0x10000;

const NO_TABLE: Table = { what: "identifier", count: 0, offset: 0, itemBytes: 0 };
const HEADER: Header = {
  version: 40,
  nextOffset: undefined,
  mapOffset: 0,
  strings: NO_TABLE,
  types: NO_TABLE,
  protos: NO_TABLE,
  fields: NO_TABLE,
  methods: NO_TABLE,
  classes: { what: "class", count: 1, offset: CLASS_DEF_OFFSET, itemBytes: 32 },
};

/** Its writer vouches for the tables. Unless it is `trusted`, the class's members are checked as they are read. */
export class GrowingDex extends DexFile {
  private tables: GrowingTables;
  private readonly methodIds: MethodId[] = [];
  private readonly protoIds: Proto[] = [];
  private readonly fieldIds: FieldId[] = [];
  private readonly offsets = new Map<number, number>();

  constructor(
    name: string,
    { bytes, tables }: GrowingContents,
    trusted: boolean,
    /** Gives the contents again, with the part that this stands for. */
    private readonly addPart: (handle: number) => GrowingContents,
  ) {
    super(name, bytes, { trusted, header: HEADER });
    this.tables = tables;
  }

  override poolSize(pool: Pool): number {
    const { strings, types, protos, fields, methods, methodHandles, callSites } = this.tables;
    if (pool === "method") return methods.length / 3;
    if (pool === "field") return fields.length / 3;
    if (pool === "method-handle") return methodHandles.length / 2;
    return { string: strings, type: types, proto: protos, "call-site": callSites }[pool].length;
  }

  override string(index: number): string {
    return this.tables.strings[index];
  }

  override type(index: number): string {
    return this.tables.strings[this.tables.types[index]];
  }

  override proto(index: number): Proto {
    this.protoIds[index] ??= protoOf(this.tables.protos[index]);
    return this.protoIds[index];
  }

  override field(index: number): FieldId {
    const { fields, strings } = this.tables;
    const at = 3 * index;
    this.fieldIds[index] ??= {
      owner: this.type(fields[at]),
      name: strings[fields[at + 1]],
      type: this.type(fields[at + 2]),
    };
    return this.fieldIds[index];
  }

  override method(index: number): MethodId {
    const { methods, strings } = this.tables;
    const at = 3 * index;
    this.methodIds[index] ??= {
      owner: this.type(methods[at]),
      name: strings[methods[at + 1]],
      proto: this.proto(methods[at + 2]),
    };
    return this.methodIds[index];
  }

  override methodName(index: number): string {
    return this.tables.strings[this.tables.methods[3 * index + 1]];
  }

  override methodHandle(index: number): MethodHandleItem {
    const { methodHandles } = this.tables;
    return this.handleOf(METHOD_HANDLE_KINDS[methodHandles[2 * index]], methodHandles[2 * index + 1]);
  }

  override callSite(index: number): EncodedValue[] {
    return readEncodedArray(this, new Cursor(this, this.tables.callSites[index]));
  }

  override findType(descriptor: string): number {
    const { types, strings } = this.tables;
    return types.indexOf(strings.indexOf(descriptor));
  }

  override code(handle: number): CodeItem {
    return new CodeItem(this, this.offsetOf(handle));
  }

  override annotationsDirectory(handle: number): number {
    return this.offsetOf(handle);
  }

  private offsetOf(handle: number): number {
    const { parts } = this.tables;
    for (let at = 2 * this.offsets.size; at < parts.length; at += 2) this.offsets.set(parts[at], parts[at + 1]);
    if (this.offsets.has(handle)) return this.offsets.get(handle)!;
    ({ bytes: this.bytes, tables: this.tables } = this.addPart(handle));
    return this.offsetOf(handle);
  }
}
