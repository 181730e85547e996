import { isFieldDescriptor, isReferenceType } from "../classfile/descriptors.ts";
import { type ClassDef, DexClassDef } from "./class-def.ts";
import { CodeItem } from "./code-item.ts";
import { Cursor, corruptDex, u16At, u32At } from "./cursor.ts";
import { readEncodedArray } from "./encoded-values.ts";
import { type Header, MapTag, readHeader, readMappedTable, type Table } from "./header.ts";
import { decodeModifiedUtf8, stringOfUnits } from "./modified-utf8.ts";
import type { Pool } from "./opcodes.ts";
import type { EncodedValue, FieldId, MethodHandleItem, MethodId, Proto } from "./records.ts";
import { METHOD_HANDLE_KINDS } from "./records.ts";

export type { ClassDef, CodeItem };

export interface DexOptions {
  /** Skips the checksum and the checks on names, for files that dexheap made itself. */
  readonly trusted?: boolean;
  /** Where the header is, in a version 041 container. */
  readonly headerOffset?: number;
  /** For bytes that have none of their own. */
  readonly header?: Header;
}

/** A call passes at most this many registers, so no longer list of parameters can be used. */
const MAX_PARAMETERS = 255;

/** Opens every dex file in `bytes`: one, unless it is a version 041 container. */
export function openDexFiles(name: string, bytes: Uint8Array, options: DexOptions = {}): DexFile[] {
  const files = [new DexFile(name, bytes, options)];
  for (let next = files[0].header.nextOffset; next !== undefined; next = files.at(-1)!.header.nextOffset) {
    files.push(new DexFile(`${name}!${files.length + 1}`, bytes, { ...options, headerOffset: next }));
  }
  return files;
}

/** Only the header is read up front. Everything else is decoded on first use, and throws InputError if damaged. */
export class DexFile {
  readonly header: Header;
  readonly trusted: boolean;
  readonly classCount: number;

  // Maps rather than arrays: a run touches a small part of a large file, and pays only for that part.
  private readonly strings = new Map<number, string>();
  private readonly types = new Map<number, string>();
  private readonly protos = new Map<number, Proto>();
  private readonly fields = new Map<number, FieldId>();
  private readonly methods = new Map<number, MethodId>();
  private readonly classes = new Map<number, ClassDef>();
  /** One more than the index of each type's definition; 0 for a type defined elsewhere. */
  private classOfType: Uint32Array | undefined;
  private callSiteTable: Table | undefined;
  private methodHandleTable: Table | undefined;

  constructor(
    readonly name: string,
    /** `code` may replace them. */
    public bytes: Uint8Array,
    options: DexOptions = {},
  ) {
    this.trusted = options.trusted ?? false;
    this.header = options.header ?? readHeader(this, options.headerOffset ?? 0, !this.trusted);
    this.classCount = this.header.classes.count;
  }

  poolSize(pool: Pool): number {
    switch (pool) {
      case "string":
        return this.header.strings.count;
      case "type":
        return this.header.types.count;
      case "field":
        return this.header.fields.count;
      case "method":
        return this.header.methods.count;
      case "proto":
        return this.header.protos.count;
      case "call-site":
        return this.callSites().count;
      case "method-handle":
        return this.methodHandles().count;
    }
  }

  string(index: number): string {
    let text = this.strings.get(index);
    if (text === undefined) {
      text = this.readString(index);
      this.strings.set(index, text);
    }
    return text;
  }

  /** A well-formed descriptor, which may be "V". */
  type(index: number): string {
    let descriptor = this.types.get(index);
    if (descriptor === undefined) {
      descriptor = this.readString(u32At(this.bytes, this.locate(this.header.types, index)));
      if (!this.trusted && descriptor !== "V" && !isFieldDescriptor(descriptor)) {
        this.fail(`${JSON.stringify(descriptor.slice(0, 80))} is not a type descriptor`);
      }
      this.types.set(index, descriptor);
    }
    return descriptor;
  }

  proto(index: number): Proto {
    let proto = this.protos.get(index);
    if (proto === undefined) {
      const at = this.locate(this.header.protos, index);
      const returnType = this.type(u32At(this.bytes, at + 4));
      const parameters = this.typeList(u32At(this.bytes, at + 8), MAX_PARAMETERS);
      // Derived rather than read, so that the shorty cannot disagree with the types.
      let shorty = isReferenceType(returnType) ? "L" : returnType;
      for (let i = 0; i < parameters.length; i++) shorty += isReferenceType(parameters[i]) ? "L" : parameters[i];
      if (shorty.includes("V", 1)) this.fail(`proto ${index} has a void parameter`);
      proto = { returnType, parameters, descriptor: `(${parameters.join("")})${returnType}`, shorty };
      this.protos.set(index, proto);
    }
    return proto;
  }

  field(index: number): FieldId {
    let id = this.fields.get(index);
    if (id === undefined) {
      const at = this.locate(this.header.fields, index);
      id = {
        owner: this.referenceType(u16At(this.bytes, at)),
        name: this.string(u32At(this.bytes, at + 4)),
        type: this.type(u16At(this.bytes, at + 2)),
      };
      if (id.type === "V") this.fail(`field ${index} has type void`);
      this.fields.set(index, id);
    }
    return id;
  }

  method(index: number): MethodId {
    let id = this.methods.get(index);
    if (id === undefined) {
      const at = this.locate(this.header.methods, index);
      id = {
        owner: this.referenceType(u16At(this.bytes, at)),
        name: this.string(u32At(this.bytes, at + 4)),
        proto: this.proto(u16At(this.bytes, at + 2)),
      };
      this.methods.set(index, id);
    }
    return id;
  }

  /** Cheaper than `method`, which also decodes every type in the signature. */
  methodName(index: number): string {
    return this.string(u32At(this.bytes, this.locate(this.header.methods, index) + 4));
  }

  methodHandle(index: number): MethodHandleItem {
    const at = this.locate(this.methodHandles(), index);
    const kind = METHOD_HANDLE_KINDS[u16At(this.bytes, at)] ?? this.fail(`method handle ${index} has an unknown kind`);
    return this.handleOf(kind, u16At(this.bytes, at + 4));
  }

  /** The bootstrap method's handle, the site's name and its method type, then the static arguments. */
  callSite(index: number): EncodedValue[] {
    const values = readEncodedArray(this, new Cursor(this, u32At(this.bytes, this.locate(this.callSites(), index))));
    if (values[0]?.kind !== "method-handle" || values[1]?.kind !== "string" || values[2]?.kind !== "method-type") {
      this.fail(`call site ${index} does not start with a method handle, a name and a method type`);
    }
    return values;
  }

  /** The type of the call that an invoke-custom makes. */
  callSiteProto(index: number): Proto {
    return (this.callSite(index)[2] as Extract<EncodedValue, { kind: "method-type" }>).value;
  }

  classDef(index: number): ClassDef {
    let classDef = this.classes.get(index);
    if (classDef === undefined) {
      classDef = new DexClassDef(this, index, this.locate(this.header.classes, index));
      this.classes.set(index, classDef);
    }
    return classDef;
  }

  findClass(descriptor: string): ClassDef | undefined {
    const typeIndex = this.findType(descriptor);
    if (typeIndex < 0) return undefined;
    this.classOfType ??= this.indexClasses();
    const position = this.classOfType[typeIndex];
    return position === 0 ? undefined : this.classDef(position - 1);
  }

  /** The type's index, or -1. Types are sorted by descriptor, and the first probes of every search are cached. */
  findType(descriptor: string): number {
    let low = 0;
    let high = this.header.types.count - 1;
    while (low <= high) {
      const middle = (low + high) >>> 1;
      const probe = this.type(middle);
      if (probe === descriptor) return middle;
      if (probe < descriptor) low = middle + 1;
      else high = middle - 1;
    }
    return -1;
  }

  code(offset: number): CodeItem {
    return new CodeItem(this, offset);
  }

  /** Where the directory lies that a class definition names. */
  annotationsDirectory(offset: number): number {
    return offset;
  }

  /** Offset 0 stands for the empty list. */
  typeList(offset: number, maxLength: number): string[] {
    const types: string[] = [];
    if (offset === 0) return types;
    const cursor = new Cursor(this, offset);
    const length = cursor.u32();
    if (length > maxLength) cursor.fail(`a list has ${length} types, and the limit is ${maxLength}`);
    const start = cursor.take(2 * length);
    for (let i = 0; i < length; i++) types.push(this.type(u16At(this.bytes, start + 2 * i)));
    return types;
  }

  fail(cause: string): never {
    throw corruptDex(this.name, cause);
  }

  protected handleOf(kind: MethodHandleItem["kind"], member: number): MethodHandleItem {
    const target = kind.startsWith("invoke-") ? { method: this.method(member) } : { field: this.field(member) };
    return { kind, ...target } as MethodHandleItem;
  }

  private referenceType(index: number): string {
    const descriptor = this.type(index);
    return isReferenceType(descriptor) ? descriptor : this.fail(`a member belongs to the primitive type ${descriptor}`);
  }

  private locate(table: Table, index: number): number {
    if (!(index >= 0 && index < table.count)) this.fail(`it refers to ${table.what} ${index} but has ${table.count}`);
    return table.offset + index * table.itemBytes;
  }

  private readString(index: number): string {
    const { bytes } = this;
    const cursor = new Cursor(this, u32At(bytes, this.locate(this.header.strings, index)));
    const length = cursor.uleb();
    const start = cursor.offset;
    // As many bytes as characters: every character is ASCII.
    if (bytes[start + length] === 0) return stringOfUnits(bytes.subarray(start, start + length));
    const end = bytes.indexOf(0, start);
    const text = end < 0 ? undefined : decodeModifiedUtf8(bytes.subarray(start, end));
    return text?.length === length ? text : cursor.fail(`string ${index} is malformed`);
  }

  private indexClasses(): Uint32Array {
    const { bytes, classCount } = this;
    const { offset, itemBytes } = this.header.classes;
    const table = new Uint32Array(this.header.types.count);
    // Backwards, so that the first of two definitions wins.
    for (let i = classCount - 1, at = offset + i * itemBytes; i >= 0; i--, at -= itemBytes) {
      table[bytes[at] | (bytes[at + 1] << 8)] = i + 1;
    }
    return table;
  }

  private callSites(): Table {
    this.callSiteTable ??= readMappedTable(this, this.header.mapOffset, MapTag.CallSites);
    return this.callSiteTable;
  }

  private methodHandles(): Table {
    this.methodHandleTable ??= readMappedTable(this, this.header.mapOffset, MapTag.MethodHandles);
    return this.methodHandleTable;
  }
}
