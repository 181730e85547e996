// Keeps the dex and the proofs of the classes that runs have loaded, in one file for each jar or directory. A run
// converts only the methods that it needs and the file lacks.

import { resolve } from "node:path";
import { parseGeneratedName } from "../../api/inputs/class-file-source.ts";
import type { Input, InputCache, StoredClass } from "../../api/inputs/input.ts";
import { BUILD_ID_PATH, readLibraryFile } from "../../api/inputs/library-source.ts";
import type { CodeStore } from "../../compiler/stored/stored-unit.ts";
import { readInput } from "../files.ts";
import { readLibrary } from "../library.ts";
import { codeStoreAt } from "./compiled-code.ts";
import { joinJson, RecordFile, splitJson } from "./records.ts";
import { type CacheStore, digestOf, userCacheStore } from "./store.ts";

/** The record's bytes are the class's tables and proofs in JSON, and then its own. */
interface Fields {
  readonly stamp: string;
}

/** 128 bits. */
const STAMP_CHARS = 32;

const keyOf = (...parts: string[]): string => digestOf(readLibraryFile(readLibrary(), BUILD_ID_PATH), ...parts);

/** An entry of a class path. Nothing is spent on the cache until a class file is asked for, or a method is hot. */
export const readCachedInput = (path: string): Input => withCache(readInput(path));

export function withCache(input: Input): Input {
  const store = userCacheStore();
  return store ? Object.assign(input, { cache: new StoredInput(input, store) }) : input;
}

class StoredInput implements InputCache {
  private file: RecordFile<Fields> | undefined;

  constructor(
    private readonly input: Input,
    private readonly store: CacheStore,
  ) {}

  storedClass(className: string, stamp: string): StoredClass | undefined {
    const record = this.conversions(stamp).get(className);
    if (record?.fields.stamp !== stamp) return undefined;
    const [json, bytes] = splitJson<Omit<StoredClass, "bytes">>(record.bytes);
    return { ...json, bytes };
  }

  storeClass(className: string, stamp: string, current: () => StoredClass): void {
    this.conversions(stamp).set(className, {
      fields: { stamp },
      get bytes() {
        const { bytes, ...json } = current();
        return joinJson(json, [bytes]);
      },
    });
  }

  stampOf(bytes: Uint8Array): string {
    return digestOf(bytes).slice(0, STAMP_CHARS);
  }

  codeFor(classPath: readonly string[], variant: string): CodeStore {
    return codeStoreAt(this.store, keyOf("code", variant, JSON.stringify(classPath.map((name) => resolve(name)))));
  }

  /** An archive's file goes by its content, which every class's stamp stands for. */
  private conversions(stamp: string): RecordFile<Fields> {
    const { input, store } = this;
    this.file ??=
      "bytes" in input
        ? new RecordFile(store, keyOf("archive", stamp))
        : new RecordFile(store, keyOf("directory", resolve(input.name)), (className) =>
            input.has(`${parseGeneratedName(className)?.[0] ?? className}.class`),
          );
    return this.file;
  }
}
