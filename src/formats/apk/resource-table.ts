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
const CONFIG_API_LEVEL = 24;
/** Where Android, too, stops following aliases. */
const MAX_ALIASES = 20;

export function formatResourceId(id: number): string {
  return `@0x${id.toString(16).padStart(8, "0")}`;
}

/**
 * Looks up values in resources.arsc the way a manifest sees them: chosen by API level alone. Values for a language,
 * a screen or any other qualifier are passed over, since a manifest's flags may not vary by those.
 */
export class ResourceTable {
  private readonly table: Chunk;
  private readonly strings: StringPool;
  /** One chunk for each configuration, by the upper half of a resource id: its package and type. */
  private readonly configurations = new Map<number, Chunk[]>();

  constructor(
    private readonly fileName: string,
    bytes: Uint8Array,
  ) {
    this.table = new Chunk(fileName, bytes);
    if (this.table.type !== ChunkType.Table) throw this.table.damaged("it is not a resource table");
    const chunks = [...this.table.children()];
    const pool = chunks.find((chunk) => chunk.type === ChunkType.StringPool);
    if (pool === undefined) throw this.table.damaged("it has no string pool");
    this.strings = new StringPool(pool);
    for (const chunk of chunks) if (chunk.type === ChunkType.Package) this.indexPackage(chunk);
  }

  /** Follows aliases to the end. Undefined if the table has no value for a resource on the way. */
  resolve(id: number, apiLevel: number): ResourceValue | undefined {
    let value: ResourceValue | undefined = { kind: "reference", id };
    for (let aliases = 0; value?.kind === "reference"; aliases++) {
      if (aliases > MAX_ALIASES) {
        throw new InputError("resource-cycle", {
          problem: `Resource ${formatResourceId(id)} in ${this.fileName} is an alias that never reaches a value.`,
          remedy: "Give one resource in the chain a literal value.",
        });
      }
      value = this.lookUp(value.id, apiLevel);
    }
    return value;
  }

  private indexPackage(resourcePackage: Chunk): void {
    const hasTypeIdOffset = resourcePackage.headerBytes > PACKAGE_TYPE_ID_OFFSET;
    const typeIdOffset = hasTypeIdOffset ? resourcePackage.u32(PACKAGE_TYPE_ID_OFFSET) : 0;
    for (const chunk of resourcePackage.children()) {
      if (chunk.type !== ChunkType.Type) continue;
      const key = (resourcePackage.u32(8) << 8) | (chunk.u8(8) + typeIdOffset);
      if (!this.configurations.has(key)) this.configurations.set(key, []);
      this.configurations.get(key)!.push(chunk);
    }
  }

  private lookUp(id: number, apiLevel: number): ResourceValue | undefined {
    let best: ResourceValue | undefined;
    let bestLevel = -1;
    for (const chunk of this.configurations.get(id >>> 16) ?? []) {
      const level = requiredApiLevel(chunk);
      if (level === undefined || level > apiLevel || level <= bestLevel) continue;
      const offset = entryOffset(chunk, id & 0xffff);
      if (offset === undefined) continue;
      best = this.valueOfEntry(chunk, chunk.u32(16) + offset);
      bestLevel = level;
    }
    return best;
  }

  private valueOfEntry(chunk: Chunk, entry: number): ResourceValue {
    const flags = chunk.u16(entry + 2);
    if (flags & COMPACT_ENTRY) return decodeValue(flags >> 8, chunk.u32(entry + 4), this.strings);
    if (flags & COMPLEX_ENTRY) return { kind: "other", type: -1 };
    return valueAt(chunk, entry + chunk.u16(entry), this.strings);
  }
}

/** 0 for the default configuration; undefined for one that has any qualifier but the API level. */
function requiredApiLevel(type: Chunk): number | undefined {
  const config = type.slice(CONFIG, type.u32(CONFIG));
  const isQualifier = (at: number): boolean => at >= 4 && at !== CONFIG_API_LEVEL && at !== CONFIG_API_LEVEL + 1;
  if (config.some((byte, at) => byte !== 0 && isQualifier(at))) return undefined;
  return config.length > CONFIG_API_LEVEL ? type.u16(CONFIG + CONFIG_API_LEVEL) : 0;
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
