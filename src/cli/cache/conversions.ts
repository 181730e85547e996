// Keeps the dex of the classes that runs have loaded, in one file for each jar or directory. A run converts only
// the classes that it needs and the file lacks, and adds them as the process ends.
import { resolve } from "node:path";
import type { ConversionCache, Input } from "../../api/input.ts";
import { BUILD_ID_PATH, readLibraryFile } from "../../api/library-source.ts";
import { readInput } from "../files.ts";
import { readLibrary } from "../library.ts";
import { type CacheStore, digestOf, userCacheStore } from "./store.ts";

interface Entry {
  /** The class file's digest, where the cache file's own key does not cover it. */
  readonly stamp: string;
  readonly dex: Uint8Array;
}

/** A cache file's first line, in JSON. The dex files follow in the same order. */
type Index = [path: string, stamp: string, dexBytes: number][];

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

  dexOf(path: string, convert: () => Uint8Array | undefined): Uint8Array | undefined {
    const { input } = this;
    if (this.entries === undefined) {
      const buildId = readLibraryFile(readLibrary(), BUILD_ID_PATH);
      this.key = digestOf(buildId, "bytes" in input ? input.bytes : resolve(input.name));
      this.entries = this.load();
    }
    const stamp = "bytes" in input ? "" : digestOf(input.read(path) ?? "");
    const known = this.entries.get(path);
    if (known?.stamp === stamp) return known.dex;
    const dex = convert();
    if (dex === undefined) return undefined;
    this.entries.set(path, { stamp, dex });
    if (unsaved.size === 0) process.once("exit", saveAll);
    unsaved.add(this);
    return dex;
  }

  /** Keeps what other processes have added meanwhile. If two save at once, one's work is merely done again. */
  save(): void {
    const { input } = this;
    const entries = [...new Map([...this.load(), ...this.entries!])];
    const kept = entries.filter(([path]) => "bytes" in input || input.has(path));
    const index: Index = kept.map(([path, { stamp, dex }]) => [path, stamp, dex.length]);
    const parts = [Buffer.from(`${JSON.stringify(index)}\n`), ...kept.map(([, { dex }]) => dex)];
    this.store.write(this.key, Buffer.concat(parts));
  }

  private load(): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    const file = this.store.read(this.key);
    if (file === undefined) return entries;
    let offset = file.indexOf(NEWLINE) + 1;
    const index: Index = JSON.parse(new TextDecoder().decode(file.subarray(0, offset)));
    for (const [path, stamp, dexBytes] of index) {
      entries.set(path, { stamp, dex: file.subarray(offset, offset + dexBytes) });
      offset += dexBytes;
    }
    return entries;
  }
}

function saveAll(): void {
  for (const conversions of unsaved) conversions.save();
}
