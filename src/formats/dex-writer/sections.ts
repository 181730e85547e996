import type { ByteWriter } from "./byte-writer.ts";

/** The type codes of the map list. */
export const enum Section {
  Header = 0,
  StringIds = 1,
  TypeIds = 2,
  ProtoIds = 3,
  FieldIds = 4,
  MethodIds = 5,
  ClassDefs = 6,
  CallSiteIds = 7,
  MethodHandles = 8,
  MapList = 0x1000,
  TypeLists = 0x1001,
  AnnotationSetLists = 0x1002,
  AnnotationSets = 0x1003,
  ClassData = 0x2000,
  Code = 0x2001,
  StringData = 0x2002,
  DebugInfo = 0x2003,
  Annotations = 0x2004,
  EncodedArrays = 0x2005,
  AnnotationDirectories = 0x2006,
}

function isAligned(section: Section): boolean {
  return section < Section.ClassData || section === Section.Code || section === Section.AnnotationDirectories;
}

/** Keeps the map list while items are written. The items of one section must be written one after another. */
export class SectionWriter {
  readonly map: { section: Section; count: number; offset: number }[] = [];
  private readonly sharedOffsets = new Map<string, number>();

  constructor(readonly out: ByteWriter) {}

  /** Starts `count` items and returns their offset. */
  begin(section: Section, count = 1): number {
    if (isAligned(section)) this.out.align();
    const last = this.map[this.map.length - 1];
    if (last?.section === section) last.count += count;
    else if (count > 0) this.map.push({ section, count, offset: this.out.length });
    return this.out.length;
  }

  /** Writes an item unless the section has one with the same bytes, and returns the offset of either. */
  shared(section: Section, write: () => void): number {
    if (this.map[this.map.length - 1]?.section !== section) this.sharedOffsets.clear();
    const previousEnd = this.out.length;
    const offset = this.begin(section);
    write();
    const key = this.out.keyFrom(offset);
    const known = this.sharedOffsets.get(key);
    if (known === undefined) {
      this.sharedOffsets.set(key, offset);
      return offset;
    }
    this.out.truncate(previousEnd);
    this.map[this.map.length - 1].count--;
    return known;
  }

  /** A shared item that is a count followed by that many words. */
  offsetList(section: Section, offsets: readonly number[]): number {
    return this.shared(section, () => {
      this.out.u4(offsets.length);
      for (const offset of offsets) this.out.u4(offset);
    });
  }
}
