// Keeps the dex and the proofs of the classes that runs have loaded, in one file for each jar or directory. A run
// converts only the classes that it needs and the file lacks.
import { resolve } from "node:path";
import type { ConvertedClass, Input, InputCache } from "../../api/inputs/input.ts";
import { BUILD_ID_PATH, readLibraryFile } from "../../api/inputs/library-source.ts";
import type { CodeStore } from "../../compiler/stored/stored-unit.ts";
import type { Proof } from "../../linker/proofs.ts";
import { readInput } from "../files.ts";
import { readLibrary } from "../library.ts";
import { codeStoreAt } from "./compiled-code.ts";
import { RecordFile } from "./records.ts";
import { type CacheStore, digestOf, userCacheStore } from "./store.ts";

interface Fields {
  /** Of the jar, or in a directory of the class file. */
  readonly stamp: string;
  readonly proofs: Record<string, Proof>;
}

/** 128 bits. */
const STAMP_CHARS = 32;

const keyOf = (...parts: string[]): string => digestOf(readLibraryFile(readLibrary(), BUILD_ID_PATH), ...parts);

/** An entry of a class path. Nothing is spent on the cache until a class file is asked for, or a method is hot. */
export function readCachedInput(path: string): Input {
  const input = readInput(path);
  const store = userCacheStore();
  return store ? Object.assign(input, { cache: new StoredInput(input, store) }) : input;
}

class StoredInput implements InputCache {
  private archiveStamp: string | undefined;
  private file: RecordFile<Fields> | undefined;

  constructor(
    private readonly input: Input,
    private readonly store: CacheStore,
  ) {}

  dexOf(path: string, convert: () => Uint8Array | undefined): ConvertedClass | undefined {
    const file = this.conversions();
    const stamp = this.stampAt(path);
    let record = file.get(path);
    if (record?.fields.stamp !== stamp) {
      const dex = convert();
      if (dex === undefined) return undefined;
      // A compiler may be writing to the directory.
      if (this.stampAt(path) !== stamp) return { dex };
      record = { fields: { stamp, proofs: {} }, bytes: dex };
      file.set(path, record);
    }
    const { fields, bytes } = record;
    const set = (key: string, proof: Proof): void => {
      fields.proofs[key] = proof;
      file.set(path, record);
    };
    return { dex: bytes, stamp, proofs: { get: (key) => fields.proofs[key], set } };
  }

  stampOf(bytes: Uint8Array): string {
    return digestOf(bytes).slice(0, STAMP_CHARS);
  }

  codeFor(classPath: readonly string[], variant: string): CodeStore {
    return codeStoreAt(this.store, keyOf("code", variant, JSON.stringify(classPath.map((name) => resolve(name)))));
  }

  private conversions(): RecordFile<Fields> {
    const { input, store } = this;
    this.file ??=
      "bytes" in input
        ? new RecordFile(store, keyOf("archive", this.stampAt("")))
        : new RecordFile(store, keyOf("directory", resolve(input.name)), (path) => input.has(path));
    return this.file;
  }

  private stampAt(path: string): string {
    const { input } = this;
    if (!("bytes" in input)) return this.stampOf(input.read(path) ?? new Uint8Array());
    this.archiveStamp ??= this.stampOf(input.bytes);
    return this.archiveStamp;
  }
}
