// The files that a command reads.
import { join, sep } from "node:path";
import type { Input } from "../api/inputs/input.ts";
import type { FileTree, PartReader } from "../formats/apk/file-tree.ts";
import { PORTABLE_ZIP_CODEC, type ZipCodec } from "../formats/apk/zip-codec.ts";
import { collectBytes } from "../formats/byte-source.ts";
import { InputError } from "../formats/errors.ts";
import { MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES } from "../formats/limits.ts";
import { nodeHost } from "../host/node.ts";
import { fs, loadZlib } from "./builtins.ts";

export const CHUNK_BYTES = 1 << 20;

export const NODE_ZIP_CODEC: ZipCodec = {
  inflate: (compressed, sizeBytes) => {
    const options = { chunkSize: sizeBytes + 64, maxOutputLength: Math.max(1, sizeBytes) };
    return plainBytes(loadZlib().inflateRawSync(compressed, options));
  },
  // zlib has had crc32 since Node 20.15.
  crc32: (bytes) => (loadZlib().crc32 ?? PORTABLE_ZIP_CODEC.crc32)(bytes),
};

const CAUSES: Record<string, [cause: string, remedy: string]> = {
  ENOENT: ["there is no such file or directory", "Check the path, which is relative to the current directory."],
  ENOTDIR: ["a part of the path is not a directory", "Check the path."],
  EEXIST: ["a part of the path is not a directory", "Check the path."],
  EISDIR: ["it is a directory", "Name a file."],
  EACCES: ["permission is denied", "Change its permissions, or use another place."],
  EROFS: ["the file system is read-only", "Use another place."],
  EDQUOT: ["your disk quota is used up", "Free some space."],
  EFBIG: ["it would be larger than the system allows", "Use another place, or raise `ulimit -f`."],
  ENOSPC: ["the disk is full", "Free some space."],
};

/** Runs a file operation, and reports its failure as the user's to mend. */
export function attempt<T>(verb: "read" | "write", path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (code === undefined || syscall === undefined) throw error;
    const [cause, remedy] = CAUSES[code] ?? [message, "Check the path."];
    throw new InputError(`cannot-${verb}`, { problem: `Cannot ${verb} ${path}: ${cause}.`, remedy });
  }
}

/** The readers stay monomorphic, and `slice` copies, only if they are never handed a Buffer. */
function plainBytes(buffer: Buffer): Uint8Array {
  return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);
}

export function readFile(path: string): Uint8Array {
  return attempt("read", path, () => {
    const stats = fs.statSync(path);
    if (stats.size > MAX_FILE_BYTES || (stats.isCharacterDevice() && path !== "/dev/null")) {
      throw new InputError("file-too-large", {
        problem: `${path} is ${stats.isFile() ? "2 GiB or larger" : "a device"}.`,
        remedy: "Pass an ordinary file below 2 GiB.",
      });
    }
    if (!stats.isFIFO()) return plainBytes(fs.readFileSync(path));
    const descriptor = fs.openSync(path, "r");
    try {
      return readToEnd(path, (into) => fs.readSync(descriptor, into), MAX_FILE_BYTES);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

function readParts(path: string, offset: number, parts: Uint8Array[]): void {
  const descriptor = attempt("read", path, () => fs.openSync(path, "r"));
  try {
    const readBytes = attempt("read", path, () => fs.readvSync(descriptor, parts, offset));
    if (readBytes === parts.reduce((sum, part) => sum + part.length, 0)) return;
    throw new InputError("cannot-read", { problem: `${path} was cut short.`, remedy: "Copy or build it again." });
  } finally {
    fs.closeSync(descriptor);
  }
}

export function readStandardInput(): Uint8Array {
  return attempt("read", "standard input", () =>
    readToEnd("Standard input", nodeHost().readStdin, MAX_TEXT_FILE_BYTES),
  );
}

/** Each chunk is valid until the next is asked for. */
export function* chunksOf(read: (into: Uint8Array) => number): Generator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let count = read(buffer); count > 0; count = read(buffer)) yield buffer.subarray(0, count);
}

/** For a pipe, which may never end. */
function readToEnd(name: string, read: (into: Uint8Array) => number, maxBytes: number): Uint8Array {
  let sizeBytes = 0;
  return collectBytes((sink) => {
    for (const chunk of chunksOf(read)) {
      sizeBytes += chunk.length;
      if (sizeBytes > maxBytes) {
        throw new InputError("file-too-large", {
          problem: `${name} goes on past the limit of ${maxBytes} bytes.`,
          remedy: "Check the command that writes to it.",
        });
      }
      sink(chunk);
    }
  });
}

export function readInput(path: string): Input {
  if (attempt("read", path, () => fs.statSync(path)).isDirectory()) return new Directory(path);
  return { name: path, bytes: readFile(path), codec: NODE_ZIP_CODEC };
}

/** The guest chooses the paths that are read, so none may lead outside, whether by `..` or by a symbolic link. */
export class Directory implements FileTree {
  readonly location: string;
  private readonly root: string;

  constructor(
    readonly name: string,
    path: string = name,
  ) {
    this.location = attempt("read", name, () => fs.realpathSync.native(path));
    this.root = join(this.location, sep);
  }

  names(): string[] {
    return attempt("read", this.name, () => this.filesUnder("")).sort();
  }

  has(path: string): boolean {
    return this.locate(path) !== undefined;
  }

  read(path: string): Uint8Array | undefined {
    const location = this.locate(path);
    return location === undefined ? undefined : readFile(location);
  }

  partReader(path: string): PartReader | undefined {
    const location = this.locate(path);
    return location === undefined ? undefined : (offset, parts) => readParts(location, offset, parts);
  }

  /** Links to directories are not followed, as they may form a cycle. */
  private filesUnder(prefix: string): string[] {
    return fs.readdirSync(this.root + prefix, { withFileTypes: true }).flatMap((entry) => {
      const path = prefix + entry.name;
      if (entry.isDirectory()) return this.filesUnder(`${path}/`);
      return entry.isFile() || this.has(path) ? path : [];
    });
  }

  private locate(path: string): string | undefined {
    // Refusing `..` outright keeps the guest from learning the names of the directories above.
    if (path.split(/[/\\]/).includes("..") || !fs.existsSync(this.root + path)) return undefined;
    const location = fs.realpathSync.native(this.root + path);
    return location.startsWith(this.root) && fs.statSync(location).isFile() ? location : undefined;
  }
}
