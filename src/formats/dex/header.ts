import { InputError } from "../errors.ts";
import { dexChecksum } from "./checksum.ts";
import { Cursor, corruptDex, type NamedBytes, REBUILD_REMEDY, u32At } from "./cursor.ts";

/** A run of fixed-size items, all of which lie inside the file. */
export interface Table {
  readonly what: string;
  readonly count: number;
  readonly offset: number;
  readonly itemBytes: number;
}

export interface Header {
  readonly version: number;
  /** Where the next file of a version 041 container starts, if there is one. */
  readonly nextOffset: number | undefined;
  readonly mapOffset: number;
  readonly strings: Table;
  readonly types: Table;
  readonly protos: Table;
  readonly fields: Table;
  readonly methods: Table;
  readonly classes: Table;
}

const HEADER_BYTES = 0x70;
const CONTAINER_HEADER_BYTES = 0x78;
const LITTLE_ENDIAN_TAG = 0x12345678;
const FIRST_VERSION = 35;
const CONTAINER_VERSION = 41;

function readVersion({ name, bytes }: NamedBytes, start: number): number {
  const magic = String.fromCharCode(...bytes.subarray(start, start + 8));
  if (magic.startsWith("cdex") || magic.startsWith("dey\n") || magic.startsWith("vdex")) {
    throw new InputError("dex-optimised", {
      problem: `${name} was optimised for one device (compact dex, odex or vdex).`,
      remedy: "Pass the original APK or its classes.dex.",
    });
  }
  if (!magic.startsWith("dex\n")) {
    throw new InputError("dex-magic", {
      problem: `${name} is not a dex file: it ${bytes.length === 0 ? "is empty" : 'does not start with "dex"'}.`,
      remedy: "Pass a file made by d8 or dx, an APK or a jar.",
    });
  }
  if (bytes.length < start + HEADER_BYTES) throw truncated(name, bytes.length, start + HEADER_BYTES);
  const version = /^\d{3}\0$/.test(magic.slice(4)) ? Number(magic.slice(4, 7)) : 0;
  if (version < FIRST_VERSION || version > CONTAINER_VERSION) {
    throw new InputError("dex-version", {
      problem: `${name} has dex version ${JSON.stringify(magic.slice(4, 7))}, and dexheap reads 035 to 041.`,
      remedy: "Build it again with a lower --min-api.",
    });
  }
  return version;
}

function truncated(name: string, actualBytes: number, neededBytes: number): InputError {
  return new InputError("dex-truncated", {
    problem: `${name} has ${actualBytes} bytes, but its header calls for ${neededBytes}.`,
    remedy: "The file was cut short. Copy or build it again.",
  });
}

/** `at` holds the table's count, then its offset. */
function readTable({ name, bytes }: NamedBytes, at: number, what: string, itemBytes: number): Table {
  const count = u32At(bytes, at);
  const offset = u32At(bytes, at + 4);
  if (count > 0 && offset + count * itemBytes > bytes.length) {
    throw corruptDex(name, `its table of ${count} ${what} entries runs past the end of the file`);
  }
  return { what, count, offset, itemBytes };
}

export function readHeader(file: NamedBytes, start: number, verifyChecksum: boolean): Header {
  const { name, bytes } = file;
  const version = readVersion(file, start);
  if (u32At(bytes, start + 0x28) !== LITTLE_ENDIAN_TAG) throw corruptDex(name, "it is not marked as little-endian");

  const isContainer = version >= CONTAINER_VERSION;
  const end = start + u32At(bytes, start + 0x20);
  if (end > bytes.length) throw truncated(name, bytes.length, end);
  if (end - start < (isContainer ? CONTAINER_HEADER_BYTES : HEADER_BYTES)) {
    throw corruptDex(name, "it claims to be smaller than its own header");
  }
  const containerEnd = isContainer ? u32At(bytes, start + HEADER_BYTES) : end;
  if (containerEnd > bytes.length) throw truncated(name, bytes.length, containerEnd);
  if (verifyChecksum && dexChecksum(bytes.subarray(start, end)) !== u32At(bytes, start + 8)) {
    throw new InputError("dex-checksum", {
      problem: `${name} does not match its checksum, so it changed after it was built.`,
      remedy: REBUILD_REMEDY,
    });
  }

  return {
    version,
    nextOffset: end < containerEnd ? end : undefined,
    mapOffset: u32At(bytes, start + 0x34),
    strings: readTable(file, start + 0x38, "string", 4),
    types: readTable(file, start + 0x40, "type", 4),
    protos: readTable(file, start + 0x48, "proto", 12),
    fields: readTable(file, start + 0x50, "field", 8),
    methods: readTable(file, start + 0x58, "method", 8),
    classes: readTable(file, start + 0x60, "class", 32),
  };
}

export const enum MapTag {
  CallSites = 7,
  MethodHandles = 8,
}

/** Finds one of the tables that only the map list locates. */
export function readMappedTable(file: NamedBytes, mapOffset: number, tag: MapTag): Table {
  const [what, itemBytes] = tag === MapTag.CallSites ? ["call site", 4] : ["method handle", 8];
  const map = new Cursor(file, mapOffset);
  for (let left = map.bounded(map.u32(), 12); left > 0; left--) {
    const entryTag = map.u32() & 0xffff;
    const entry = map.take(8);
    if (entryTag === tag) return readTable(file, entry, what, itemBytes);
  }
  return { what, count: 0, offset: 0, itemBytes };
}
