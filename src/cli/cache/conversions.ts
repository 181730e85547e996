// Keeps the dex and the proofs of the classes that runs have loaded, in one file for each jar or directory. A run
// converts only the classes that it needs and the file lacks, and adds them as the process ends.
import { resolve } from "node:path";
import type { ConversionCache, ConvertedClass, Input } from "../../api/inputs/input.ts";
import { BUILD_ID_PATH, readLibraryFile } from "../../api/inputs/library-source.ts";
import type { Proof } from "../../linker/proofs.ts";
import { readInput } from "../files.ts";
import { readLibrary } from "../library.ts";
import { type CacheStore, digestOf, userCacheStore } from "./store.ts";

interface Entry {
  /** The class file's digest, where the cache file's own key does not cover it. */
  readonly stamp: string;
  readonly dex: Uint8Array;
  readonly proofs: Record<string, Proof>;
}

/** A cache file's first line, in JSON. The dex files follow in the same order. */
type Index = [path: string, stamp: string, dexBytes: number, proofs: Entry["proofs"]][];

const NEWLINE = 10;
const unsaved = new Set<StoredConversions>();

/** An entry of a class path. Nothing is spent on the cache until a class file is asked for. */
export function readCachedInput(path: string): Input {
  const input = readInput(path);
  const store = userCacheStore();
  return store ? Object.assign(input, { conversions: new StoredConversions(input, store) }) : input;
}

class StoredConversions implements ConversionCache {
  private key = "";
  private entries: Map<string, Entry> | undefined;

  constructor(
    private readonly input: Input,
    private readonly store: CacheStore,
  ) {}

  dexOf(path: string, convert: () => Uint8Array | undefined): ConvertedClass | undefined {
    const entry = this.entryOf(path, convert);
    if (entry === undefined) return undefined;
    const set = (key: string, proof: Proof): void => {
      entry.proofs[key] = proof;
      this.saveAtExit();
    };
    return { dex: entry.dex, proofs: { get: (key) => entry.proofs[key], set } };
  }

  private entryOf(path: string, convert: () => Uint8Array | undefined): Entry | undefined {
    const { input } = this;
    if (this.entries === undefined) {
      const buildId = readLibraryFile(readLibrary(), BUILD_ID_PATH);
      this.key = digestOf(buildId, "bytes" in input ? input.bytes : resolve(input.name));
      this.entries = this.load();
    }
    const stamp = this.stampOf(path);
    const known = this.entries.get(path);
    if (known?.stamp === stamp) return known;
    const dex = convert();
    if (dex === undefined) return undefined;
    const entry = { stamp, dex, proofs: {} };
    // A compiler may be writing to the directory.
    if (this.stampOf(path) === stamp) this.entries.set(path, entry);
    this.saveAtExit();
    return entry;
  }

  private stampOf(path: string): string {
    return "bytes" in this.input ? "" : digestOf(this.input.read(path) ?? "");
  }

  private saveAtExit(): void {
    if (unsaved.size === 0) process.once("exit", saveAll);
    unsaved.add(this);
  }

  /** Keeps what other processes have added meanwhile. If two save at once, one's work is merely done again. */
  save(): void {
    const { input } = this;
    const entries = [...new Map([...this.load(), ...this.entries!])];
    const kept = entries.filter(([path]) => "bytes" in input || input.has(path));
    const index: Index = kept.map(([path, { stamp, dex, proofs }]) => [path, stamp, dex.length, proofs]);
    const parts = [Buffer.from(`${JSON.stringify(index)}\n`), ...kept.map(([, { dex }]) => dex)];
    this.store.write(this.key, Buffer.concat(parts));
  }

  private load(): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    const file = this.store.read(this.key);
    if (file === undefined) return entries;
    let offset = file.indexOf(NEWLINE) + 1;
    const index: Index = JSON.parse(new TextDecoder().decode(file.subarray(0, offset)));
    for (const [path, stamp, dexBytes, proofs] of index) {
      entries.set(path, { stamp, proofs, dex: file.subarray(offset, offset + dexBytes) });
      offset += dexBytes;
    }
    return entries;
  }
}

function saveAll(): void {
  for (const conversions of unsaved) conversions.save();
}
