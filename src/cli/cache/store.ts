// Files in the user's cache directory. A cache is never needed, so one that cannot be read or written is just empty.
import { isAbsolute, join } from "node:path";
import { InputError } from "../../formats/errors.ts";
import { fs, loadCrypto, loadOs } from "../builtins.ts";
import { readFile } from "../files.ts";
import { writeFiles } from "../outputs.ts";

const DEFAULT_LIMIT_BYTES = 256 << 20;
/** Bounds the number of files, all of which a write looks at. */
const MIN_CHARGE_BYTES = 256 << 10;
const DIGEST_CHARS = 64;
/** Ours, or what a killed writer left of one. Nothing else in the directory is ever removed. */
const FILE_NAME = /^[0-9a-f]{64}\.cache(\.\d+\.tmp)?$/;

export function digestOf(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), loadCrypto().createHash("sha256")).digest("hex");
}

/** A file is the digest of its content, then the content. The least recently used ones make way for new ones. */
export class CacheStore {
  constructor(
    private readonly directory: string,
    private readonly limitBytes = DEFAULT_LIMIT_BYTES,
  ) {}

  /** `key` is a digest. */
  read(key: string): Uint8Array | undefined {
    const path = this.pathOf(key);
    const file = fs.existsSync(path) ? unlessRefused(() => readFile(path)) : undefined;
    if (file === undefined) return undefined;
    const content = file.subarray(DIGEST_CHARS);
    if (digestOf(key, content) !== String.fromCharCode(...file.subarray(0, DIGEST_CHARS))) return undefined;
    unlessRefused(() => fs.utimesSync(path, new Date(), new Date()));
    return content;
  }

  write(key: string, content: Uint8Array): void {
    unlessRefused(() => {
      writeFiles(new Map([[this.pathOf(key), Buffer.concat([Buffer.from(digestOf(key, content)), content])]]));
      this.trim();
    });
  }

  private pathOf(key: string): string {
    return join(this.directory, `${key}.cache`);
  }

  private trim(): void {
    const files = fs
      .readdirSync(this.directory)
      .filter((name) => FILE_NAME.test(name))
      .map((name) => join(this.directory, name))
      .map((path) => ({ path, stats: fs.statSync(path) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let totalBytes = 0;
    for (const { path, stats } of files) {
      totalBytes += Math.max(stats.size, MIN_CHARGE_BYTES);
      if (totalBytes > this.limitBytes) fs.rmSync(path, { force: true });
    }
  }
}

/** Undefined if the user wants no cache, or has no home. */
export function userCacheStore(): CacheStore | undefined {
  const directory = process.env.DEXHEAP_CACHE || unlessRefused(defaultDirectory);
  return directory === undefined || directory === "off" ? undefined : new CacheStore(directory);
}

function defaultDirectory(): string | undefined {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const inHome = process.platform === "darwin" ? "Library/Caches" : ".cache";
  const base = (process.platform === "win32" ? LOCALAPPDATA : XDG_CACHE_HOME) || join(loadOs().homedir(), inHome);
  return isAbsolute(base) ? join(base, "dexheap") : undefined;
}

function unlessRefused<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall !== undefined) return undefined;
    throw error;
  }
}
