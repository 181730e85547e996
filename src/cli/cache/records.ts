// A cache file that holds records by key, each a piece of JSON and some bytes. Changes are written as the process ends.
import type { CacheStore } from "./store.ts";

export interface CacheRecord<Fields> {
  readonly fields: Fields;
  readonly bytes: Uint8Array;
}

/** The file's first line, in JSON. The records' bytes follow in the same order. */
type Index<Fields> = [key: string, fields: Fields, byteCount: number][];

const NEWLINE = 10;
const unsaved = new Set<{ save(): void }>();

/** A line of JSON, and then bytes. */
export const joinJson = (json: unknown, parts: readonly Uint8Array[]): Uint8Array =>
  Buffer.concat([Buffer.from(`${JSON.stringify(json)}\n`), ...parts]);

export function splitJson<Json>(joined: Uint8Array): [Json, Uint8Array] {
  const end = joined.indexOf(NEWLINE) + 1;
  const rest = new Uint8Array(joined.buffer, joined.byteOffset + end, joined.length - end);
  return [JSON.parse(Buffer.from(joined.buffer, joined.byteOffset, end).toString()), rest];
}

export class RecordFile<Fields> {
  private readonly records: Map<string, CacheRecord<Fields>>;
  private readonly changed = new Set<string>();

  constructor(
    private readonly store: CacheStore,
    private readonly fileKey: string,
    private readonly isStillWanted: (key: string) => boolean = () => true,
  ) {
    this.records = this.load();
  }

  keys(): Iterable<string> {
    return this.records.keys();
  }

  get(key: string): CacheRecord<Fields> | undefined {
    return this.records.get(key);
  }

  /** Undefined removes it. A record is read again when it is saved, so it may go on changing. */
  set(key: string, record: CacheRecord<Fields> | undefined): void {
    if (record) this.records.set(key, record);
    else if (!this.records.delete(key)) return;
    this.changed.add(key);
    if (unsaved.size === 0) process.once("exit", saveAll);
    unsaved.add(this);
  }

  /** Keeps what other processes have added meanwhile. If two save at once, one's work is merely done again. */
  save(): void {
    const merged = new Map<string, CacheRecord<Fields> | undefined>(this.load());
    for (const key of this.changed) merged.set(key, this.records.get(key));
    const index: Index<Fields> = [];
    const parts: Uint8Array[] = [];
    for (const [key, record] of merged) {
      if (!record || !this.isStillWanted(key)) continue;
      const { fields, bytes } = record;
      index.push([key, fields, bytes.length]);
      parts.push(bytes);
    }
    this.store.write(this.fileKey, joinJson(index, parts));
  }

  private load(): Map<string, CacheRecord<Fields>> {
    const records = new Map<string, CacheRecord<Fields>>();
    const file = this.store.read(this.fileKey);
    if (file === undefined) return records;
    const [index, bytes] = splitJson<Index<Fields>>(file);
    let offset = 0;
    for (const [key, fields, byteCount] of index) {
      records.set(key, { fields, bytes: bytes.subarray(offset, offset + byteCount) });
      offset += byteCount;
    }
    return records;
  }
}

export function saveAll(): void {
  for (const file of unsaved) file.save();
  unsaved.clear();
  process.off("exit", saveAll);
}
