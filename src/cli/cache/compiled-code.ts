// Keeps the code that the JIT compiled, in one file for each class path. Each unit names the classes that it rests on,
// so the file goes by the paths alone, and a change to one input spares the code that does not depend on it.
import type { CodeStore, StoredUnit } from "../../compiler/stored/stored-unit.ts";
import { type CacheRecord, RecordFile } from "./records.ts";
import type { CacheStore } from "./store.ts";

/** The record's bytes are each version's function and then its sites. */
type Fields = (Omit<StoredUnit, "body" | "sites"> & { readonly body: number; readonly sites: number })[];

/** The VMs of one process learn from each other at once. */
const open = new Map<string, CodeStore>();

export function codeStoreAt(store: CacheStore, fileKey: string): CodeStore {
  return open.get(fileKey) ?? open.set(fileKey, codeStoreIn(new RecordFile(store, fileKey))).get(fileKey)!;
}

function codeStoreIn(file: RecordFile<Fields>): CodeStore {
  const known = new Map<string, readonly StoredUnit[]>();
  return {
    keys: () => file.keys(),
    get(key) {
      const record = file.get(key);
      if (!record) return [];
      return known.get(key) ?? known.set(key, versionsIn(record)).get(key)!;
    },
    set(key, versions) {
      known.set(key, versions);
      file.set(key, versions.length === 0 ? undefined : recordOf(versions));
    },
  };
}

function versionsIn({ fields, bytes }: CacheRecord<Fields>): StoredUnit[] {
  let end = 0;
  const take = (count: number): Uint8Array => {
    end += count;
    return bytes.subarray(end - count, end);
  };
  return fields.map((version) => ({ ...version, body: take(version.body), sites: take(version.sites) }));
}

function recordOf(versions: readonly StoredUnit[]): CacheRecord<Fields> {
  return {
    fields: versions.map((version) => ({ ...version, body: version.body.length, sites: version.sites.length })),
    bytes: Buffer.concat(versions.flatMap(({ body, sites }) => [body, sites])),
  };
}
