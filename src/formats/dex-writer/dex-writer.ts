import { sha1 } from "@noble/hashes/legacy.js";
import { dexChecksum } from "../dex/checksum.ts";
import { METHOD_HANDLE_KINDS } from "../dex/records.ts";
import { ByteWriter } from "./byte-writer.ts";
import { ClassItemWriter, classDefWords, writeTypeList } from "./class-items.ts";
import type { OutputClass } from "./model.ts";
import { Pools } from "./pools.ts";
import { Section, SectionWriter } from "./sections.ts";
import { writeArray } from "./values.ts";

const HEADER_BYTES = 0x70;
const CHECKSUM_OFFSET = 8;
const SIGNATURE_OFFSET = 12;
const SIGNED_FROM = 32;
const LITTLE_ENDIAN_TAG = 0x12345678;
/** Names may hold these spaces from version 040 on. */
const SPACES = /[ \u00a0\u2000-\u200a\u202f]/;

export interface WrittenDex {
  bytes: Uint8Array;
  /** Identifier tables, string data and type lists: what a class file keeps in its constant pool. */
  poolBytes: number;
}

/** Collects classes for one dex file until a pool is full. */
export class DexWriter {
  private readonly pools = new Pools();
  private readonly classes = new Map<string, OutputClass>();
  private readonly scratch = new ByteWriter();

  get isEmpty(): boolean {
    return this.classes.size === 0;
  }

  /** Adds all of the classes, or none if the file has no room for them. */
  tryAdd(classes: readonly OutputClass[]): boolean {
    const { pools } = this;
    const fits = pools.tryAdding(() => {
      // Writing the classes once for nothing is what finds every entry that they need.
      const knownSites = pools.callSites.entries.length;
      for (const cls of classes) classDefWords(pools, cls, 0, { annotations: 0, data: 0, staticValues: 0 });
      new ClassItemWriter(new SectionWriter(this.scratch), pools, classes).write();
      for (const { value } of pools.callSites.entries.slice(knownSites)) writeArray(this.scratch, pools, value);
      this.scratch.truncate(0);
    });
    if (fits) for (const cls of classes) this.classes.set(cls.descriptor, cls);
    return fits;
  }

  finish(): WrittenDex {
    const { pools } = this;
    pools.sort();
    const classes = supertypesFirst(this.classes);
    const out = new ByteWriter();
    const sections = new SectionWriter(out);
    const table = (section: Section, count: number, itemBytes: number) => {
      const offset = sections.begin(section, count);
      out.reserve(count * itemBytes);
      return { count, offset: count === 0 ? 0 : offset };
    };
    table(Section.Header, 1, HEADER_BYTES);
    const tables = [
      table(Section.StringIds, pools.strings.entries.length, 4),
      table(Section.TypeIds, pools.types.entries.length, 4),
      table(Section.ProtoIds, pools.protos.entries.length, 12),
      table(Section.FieldIds, pools.fields.entries.length, 8),
      table(Section.MethodIds, pools.methods.entries.length, 8),
      table(Section.ClassDefs, classes.length, 32),
    ];
    table(Section.CallSiteIds, pools.callSites.entries.length, 4);
    table(Section.MethodHandles, pools.methodHandles.entries.length, 8);
    const dataOffset = out.length;

    const stringOffsets = pools.strings.entries.map(({ value }) => {
      const offset = sections.begin(Section.StringData);
      out.uleb(value.length);
      out.text(value);
      return offset;
    });
    const parameterOffsets = pools.protos.entries.map(({ value }) => writeTypeList(sections, pools, value.parameters));
    const interfaceOffsets = classes.map((cls) => writeTypeList(sections, pools, cls.interfaces));
    const poolBytes = out.length - HEADER_BYTES - 32 * classes.length;
    const classOffsets = new ClassItemWriter(sections, pools, classes).write();
    const callSiteOffsets = pools.callSites.entries.map(({ value }) => {
      const offset = sections.begin(Section.EncodedArrays);
      writeArray(out, pools, value);
      return offset;
    });
    const mapOffset = writeMap(sections);

    // From the file size on, the header and the tables are all 32-bit words.
    let at = SIGNED_FROM;
    const put = (...words: number[]): void => {
      for (const word of words) {
        out.setU4(at, word);
        at += 4;
      }
    };
    put(out.length, HEADER_BYTES, LITTLE_ENDIAN_TAG, 0, 0, mapOffset);
    for (const { count, offset } of tables) put(count, offset);
    put(out.length - dataOffset, dataOffset);
    for (const offset of stringOffsets) put(offset);
    for (const { parts } of pools.types.entries) put(parts[0].index);
    for (const { value, parts, index } of pools.protos.entries) {
      put(pools.string(value.shorty).index, parts[0].index, parameterOffsets[index]);
    }
    for (const { parts } of [...pools.fields.entries, ...pools.methods.entries]) {
      const [owner, name, type] = parts;
      put(owner.index | (type.index << 16), name.index);
    }
    for (const [index, cls] of classes.entries())
      put(...classDefWords(pools, cls, interfaceOffsets[index], classOffsets[index]));
    for (const offset of callSiteOffsets) put(offset);
    for (const { value, parts } of pools.methodHandles.entries)
      put(METHOD_HANDLE_KINDS.indexOf(value.kind), parts[0].index);
    return { bytes: seal(out.finish(), this.version()), poolBytes };
  }

  private version(): string {
    const { types, fields, methods } = this.pools;
    const hasSpaces =
      types.entries.some(({ value }) => SPACES.test(value)) ||
      [fields, methods].some(({ entries }) => entries.some(({ value }) => SPACES.test(value.name)));
    return hasSpaces ? "040" : "039";
  }
}

function writeMap(sections: SectionWriter): number {
  const { out, map } = sections;
  const start = sections.begin(Section.MapList);
  out.u4(map.length);
  for (const { section, count, offset } of map) {
    out.u4(section);
    out.u4(count);
    out.u4(offset);
  }
  return start;
}

function seal(bytes: Uint8Array, version: string): Uint8Array {
  bytes.set(Array.from(`dex\n${version}\0`, (letter) => letter.charCodeAt(0)));
  bytes.set(sha1(bytes.subarray(SIGNED_FROM)), SIGNATURE_OFFSET);
  new DataView(bytes.buffer).setUint32(CHECKSUM_OFFSET, dexChecksum(bytes), true);
  return bytes;
}

/** The order that the format demands. A circular hierarchy has none, and is left for the linker to refuse. */
function supertypesFirst(classes: ReadonlyMap<string, OutputClass>): OutputClass[] {
  const ordered: OutputClass[] = [];
  const unvisited = new Map(classes);
  const path: { cls: OutputClass; supertypes: string[] }[] = [];
  const visit = (descriptor: string): void => {
    const cls = unvisited.get(descriptor);
    if (cls === undefined) return;
    unvisited.delete(descriptor);
    path.push({ cls, supertypes: cls.interfaces.concat(cls.superclass ?? []) });
  };
  for (const descriptor of classes.keys()) {
    visit(descriptor);
    while (path.length > 0) {
      const supertype = path[path.length - 1].supertypes.pop();
      if (supertype === undefined) ordered.push(path.pop()!.cls);
      else visit(supertype);
    }
  }
  return ordered;
}
