// Writes what a GrowingDex reads: a class's members at once, and its annotations and each method's code later.
import { ANNOTATIONS_HANDLE, CLASS_DEF_OFFSET, type GrowingContents, type GrowingTables } from "../dex/growing-dex.ts";
import { METHOD_HANDLE_KINDS } from "../dex/records.ts";
import { ByteWriter } from "./byte-writer.ts";
import { ClassItemWriter, classDefWords, writeTypeList } from "./class-items.ts";
import { hasDebugInfo, writeCodeItem, writeDebugInfo } from "./code-items.ts";
import type { OutputClass, OutputCode, OutputField, OutputMethod } from "./model.ts";
import { Pools } from "./pools.ts";
import { SectionWriter } from "./sections.ts";
import { compareText, writeArray } from "./values.ts";

const CLASS_DEF_BYTES = 32;

const compareFields = ({ id: left }: OutputField, { id: right }: OutputField): number =>
  compareText(left.name, right.name) || compareText(left.type, right.type);

function compareMethods({ id: left }: OutputMethod, { id: right }: OutputMethod): number {
  let order = compareText(left.name, right.name) || compareText(left.proto.returnType, right.proto.returnType);
  const [ours, theirs] = [left.proto.parameters, right.proto.parameters];
  for (let i = 0; order === 0 && i < ours.length && i < theirs.length; i++) order = compareText(ours[i], theirs[i]);
  return order || ours.length - theirs.length;
}

export class GrowingWriter {
  private readonly pools = new Pools();
  private readonly out = new ByteWriter();
  private readonly tables: GrowingTables = {
    strings: [],
    types: [],
    protos: [],
    fields: [],
    methods: [],
    methodHandles: [],
    callSites: [],
    parts: [],
  };
  private readonly items: ClassItemWriter;

  /** `handles` gives each method that will have code a number other than 0. */
  constructor(cls: OutputClass, handles: Map<OutputMethod, number>) {
    const { pools, out } = this;
    // Members are listed by index, and a file's order decides field offsets and what reflection returns.
    for (const { id } of cls.fields.toSorted(compareFields)) pools.field(id);
    for (const { id } of cls.methods.toSorted(compareMethods)) pools.method(id);
    out.reserve(CLASS_DEF_OFFSET + CLASS_DEF_BYTES);
    const sections = new SectionWriter(out);
    const interfaces = writeTypeList(sections, pools, cls.interfaces);
    this.items = new ClassItemWriter(sections, pools, [cls], handles);
    const [offsets] = this.items.writeMembers([ANNOTATIONS_HANDLE]);
    classDefWords(pools, cls, interfaces, offsets).forEach((word, i) => void out.setU4(CLASS_DEF_OFFSET + 4 * i, word));
    this.listNewEntries();
  }

  get contents(): GrowingContents {
    return { tables: this.tables, bytes: this.out.written };
  }

  /** Whether instructions can still name every entry. */
  get fits(): boolean {
    return this.pools.fit;
  }

  /** Those that the class has by now. */
  addAnnotations(): void {
    this.tables.parts.push(ANNOTATIONS_HANDLE, this.items.writeAnnotations()[0]);
    this.listNewEntries();
  }

  addCode(handle: number, code: OutputCode, parameterCount: number): void {
    const { pools, out } = this;
    const debugOffset = hasDebugInfo(code) ? out.length : 0;
    if (debugOffset !== 0) writeDebugInfo(out, pools, code, parameterCount);
    out.align();
    this.tables.parts.push(handle, out.length);
    writeCodeItem(out, pools, code, debugOffset);
    pools.forgetCode();
    this.listNewEntries();
  }

  private listNewEntries(): void {
    const { pools, out } = this;
    const { strings, types, protos, fields, methods, methodHandles, callSites } = this.tables;
    // These come first, as writing one may add to the others.
    for (const { value } of pools.callSites.entries.slice(callSites.length)) {
      callSites.push(out.length);
      writeArray(out, pools, value);
    }
    for (const { value, parts } of pools.methodHandles.entries.slice(methodHandles.length / 2)) {
      methodHandles.push(METHOD_HANDLE_KINDS.indexOf(value.kind), parts[0].index);
    }
    for (let i = strings.length; i < pools.strings.entries.length; i++) strings.push(pools.strings.entries[i].value);
    for (let i = types.length; i < pools.types.entries.length; i++) types.push(pools.types.entries[i].parts[0].index);
    for (let i = protos.length; i < pools.protos.entries.length; i++)
      protos.push(pools.protos.entries[i].value.descriptor);
    listMembers(fields, pools.fields.entries);
    listMembers(methods, pools.methods.entries);
  }
}

function listMembers(list: number[], entries: readonly { readonly parts: readonly { index: number }[] }[]): void {
  for (let i = list.length / 3; i < entries.length; i++) {
    const { parts } = entries[i];
    list.push(parts[0].index, parts[1].index, parts[2].index);
  }
}
