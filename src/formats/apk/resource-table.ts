import { InputError } from "../errors.ts";
import { Chunk, ChunkType, decodeValue, type ResourceValue, StringPool, valueAt } from "./chunk.ts";

const SPARSE_TYPE = 0x01;
const SHORT_OFFSETS_TYPE = 0x02;
const COMPLEX_ENTRY = 0x01;
const COMPACT_ENTRY = 0x08;
const NO_ENTRY = 0xffffffff;
const NO_SHORT_ENTRY = 0xffff;
const PACKAGE_TYPE_ID_OFFSET = 284;
const CONFIG = 20;
const CONFIG_LOCALE = 8;
const ITEM_BYTES = 12;
const CONFIG_API_LEVEL = 24;
/** Where Android, too, stops following aliases. */
const MAX_ALIASES = 20;

export function formatResourceId(id: number): string {
  return `@0x${id.toString(16).padStart(8, "0")}`;
}

export interface ResourceLocale {
  readonly language: string;
  readonly country: string;
}

/** The values of one type for one configuration. */
interface TypeChunk {
  readonly chunk: Chunk;
  readonly resourcePackage: Chunk;
  readonly strings: StringPool;
}

/**
 * Looks up values in resources.arsc by API level and, if one is given, by locale. Values for a screen or any other
 * qualifier are passed over, since there is no screen.
 */
export class ResourceTable {
  /** By the upper half of a resource id: its package and type. */
  private readonly configurations = new Map<number, TypeChunk[]>();
  private identifiers: Map<string, number> | undefined;

  constructor(
    private readonly fileName: string,
    bytes: Uint8Array,
  ) {
    this.addSplit(fileName, bytes);
  }

  addSplit(fileName: string, bytes: Uint8Array): void {
    const table = new Chunk(fileName, bytes);
    if (table.type !== ChunkType.Table) throw table.damaged("it is not a resource table");
    const chunks = [...table.children()];
    const pool = chunks.find((chunk) => chunk.type === ChunkType.StringPool);
    if (pool === undefined) throw table.damaged("it has no string pool");
    const strings = new StringPool(pool);
    for (const chunk of chunks) if (chunk.type === ChunkType.Package) this.indexPackage(chunk, strings);
  }

  /** In any configuration. */
  has(id: number): boolean {
    return (this.configurations.get(id >>> 16) ?? []).some(
      ({ chunk }) => entryOffset(chunk, id & 0xffff) !== undefined,
    );
  }

  /** The id of "string/app_name". */
  identifier(name: string): number | undefined {
    this.identifiers ??= new Map(
      [...this.configurations].flatMap(([key, types]) => types.flatMap((type) => namesIn(key, type))),
    );
    return this.identifiers.get(name);
  }

  /** Follows aliases to the end. Undefined if the table has no value for a resource on the way. */
  resolve(id: number, apiLevel: number, locale?: ResourceLocale): ResourceValue | undefined {
    let value: ResourceValue | undefined = { kind: "reference", id };
    for (let aliases = 0; value?.kind === "reference"; aliases++) {
      if (aliases > MAX_ALIASES) {
        throw new InputError("resource-cycle", {
          problem: `Resource ${formatResourceId(id)} in ${this.fileName} is an alias that never reaches a value.`,
          remedy: "Give one resource in the chain a literal value.",
        });
      }
      value = this.lookUp(value.id, apiLevel, locale);
    }
    return value;
  }

  private indexPackage(resourcePackage: Chunk, strings: StringPool): void {
    const hasTypeIdOffset = resourcePackage.headerBytes > PACKAGE_TYPE_ID_OFFSET;
    const typeIdOffset = hasTypeIdOffset ? resourcePackage.u32(PACKAGE_TYPE_ID_OFFSET) : 0;
    for (const chunk of resourcePackage.children()) {
      if (chunk.type !== ChunkType.Type) continue;
      const key = (resourcePackage.u32(8) << 8) | (chunk.u8(8) + typeIdOffset);
      if (!this.configurations.has(key)) this.configurations.set(key, []);
      this.configurations.get(key)!.push({ chunk, resourcePackage, strings });
    }
  }

  private lookUp(id: number, apiLevel: number, locale: ResourceLocale | undefined): ResourceValue | undefined {
    let best: ResourceValue | undefined;
    let bestScore = -1;
    for (const { chunk, strings } of this.configurations.get(id >>> 16) ?? []) {
      const score = scoreOf(chunk, apiLevel, locale);
      const offset = score > bestScore ? entryOffset(chunk, id & 0xffff) : undefined;
      if (offset === undefined) continue;
      best = valueOfEntry(chunk, chunk.u32(16) + offset, strings);
      bestScore = score;
    }
    return best;
  }
}

function valueOfEntry(chunk: Chunk, entry: number, strings: StringPool): ResourceValue {
  const flags = chunk.u16(entry + 2);
  if (flags & COMPACT_ENTRY) return decodeValue(flags >> 8, chunk.u32(entry + 4), strings);
  const body = entry + chunk.u16(entry);
  if (!(flags & COMPLEX_ENTRY)) return valueAt(chunk, body, strings);
  const items: ResourceValue[] = [];
  for (let i = 0; i < chunk.u32(entry + 12); i++) items.push(valueAt(chunk, body + ITEM_BYTES * i + 4, strings));
  return { kind: "other", type: -1, items };
}

/** Higher is better, and -1 is no match. The language counts most, then the country, then the API level. */
function scoreOf(type: Chunk, apiLevel: number, locale: ResourceLocale | undefined): number {
  const config = type.slice(CONFIG, type.u32(CONFIG));
  const isRead = (at: number): boolean =>
    at < 4 || (at >= CONFIG_LOCALE && at < CONFIG_LOCALE + 4) || at >> 1 === CONFIG_API_LEVEL >> 1;
  if (config.some((byte, at) => byte !== 0 && !isRead(at))) return -1;
  const codeAt = (at: number): string => String.fromCharCode(...config.subarray(at, at + 2)).replaceAll("\0", "");
  const [language, country] = [codeAt(CONFIG_LOCALE), codeAt(CONFIG_LOCALE + 2)];
  const level = config.length > CONFIG_API_LEVEL ? type.u16(CONFIG + CONFIG_API_LEVEL) : 0;
  if (level > apiLevel || (language && language !== locale?.language) || (country && country !== locale?.country))
    return -1;
  return (language.length << 20) + (country.length << 16) + level;
}

function namesIn(key: number, { chunk, resourcePackage }: TypeChunk): [string, number][] {
  const [types, keys] = [...resourcePackage.children()].filter(({ type }) => type === ChunkType.StringPool);
  if (keys === undefined) throw chunk.damaged("a package has no names");
  const [typeName, names] = [new StringPool(types).get(chunk.u8(8) - 1), new StringPool(keys)];
  const found: [string, number][] = [];
  for (let i = 0; i < chunk.u32(12); i++) {
    const sparse = chunk.u8(9) & SPARSE_TYPE ? chunk.headerBytes + 4 * i : undefined;
    const offset = sparse === undefined ? entryOffset(chunk, i) : 4 * chunk.u16(sparse + 2);
    if (offset === undefined) continue;
    const entry = chunk.u32(16) + offset;
    const name = names.get(chunk.u16(entry + 2) & COMPACT_ENTRY ? chunk.u16(entry) : chunk.u32(entry + 4));
    found.push([`${typeName}/${name}`, key * 0x10000 + (sparse === undefined ? i : chunk.u16(sparse))]);
  }
  return found;
}

function entryOffset(type: Chunk, index: number): number | undefined {
  const flags = type.u8(9);
  const count = type.u32(12);
  const offsets = type.headerBytes;
  if (flags & SPARSE_TYPE) {
    for (let at = offsets; at < offsets + 4 * count; at += 4) {
      if (type.u16(at) === index) return 4 * type.u16(at + 2);
    }
    return undefined;
  }
  if (index >= count) return undefined;
  if (flags & SHORT_OFFSETS_TYPE) {
    const quarter = type.u16(offsets + 2 * index);
    return quarter === NO_SHORT_ENTRY ? undefined : 4 * quarter;
  }
  const offset = type.u32(offsets + 4 * index);
  return offset === NO_ENTRY ? undefined : offset;
}
