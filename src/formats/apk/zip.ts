// Random access to a zip file. Zip libraries walk the whole directory for each entry wanted and check no CRC, while
// a class path reads thousands of entries one at a time and must notice damage.

import { InputError } from "../errors.ts";
import { MAX_ZIP_ENTRY_BYTES, MAX_ZIP_EXPANSION } from "../limits.ts";
import { entryName, type FileTree } from "./file-tree.ts";
import { PORTABLE_ZIP_CODEC, type ZipCodec } from "./zip-codec.ts";

const LOCAL_HEADER = 0x04034b50;
const DIRECTORY_HEADER = 0x02014b50;
const END_RECORD = 0x06054b50;
const ZIP64_LOCATOR = 0x07064b50;
const LOCAL_HEADER_BYTES = 30;
const DIRECTORY_HEADER_BYTES = 46;
const END_RECORD_BYTES = 22;
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_EXTRA = 1;
/** In a 32-bit field, says that the value is in the entry's Zip64 extra field. */
const SEE_ZIP64 = 0xffffffff;
const MAX_COMMENT_BYTES = 0xffff;
const STORED = 0;
const DEFLATED = 8;
/** No deflate stream unpacks to more than this multiple of its size. */
const BEST_DEFLATE_RATIO = 1032;

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] + 1 === bytes[3];
}

export class ZipArchive implements FileTree {
  private readonly view: DataView;
  /** Where each file's directory header is. */
  private index: Map<string, number> | undefined;
  /** The entries that have been unpacked. Each counts once against `allowance`. */
  private readonly unpacked = new Set<string>();

  constructor(
    readonly name: string,
    private readonly bytes: Uint8Array,
    private readonly codec: ZipCodec = PORTABLE_ZIP_CODEC,
    /** An archive shares it with those inside it. */
    private readonly allowance = { bytes: MAX_ZIP_ENTRY_BYTES + MAX_ZIP_EXPANSION * bytes.length },
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get directoryOffset(): number {
    return this.locateDirectory()[1];
  }

  names(): string[] {
    return [...this.headers().keys()];
  }

  has(path: string): boolean {
    return this.headers().has(path);
  }

  read(path: string): Uint8Array | undefined {
    const entry = this.packed(path);
    if (entry === undefined) return undefined;
    const { stored, sizeBytes } = entry;
    if (!this.unpacked.has(path)) this.admit(path, sizeBytes);
    const content = entry.isDeflated ? this.inflate(path, stored, sizeBytes) : stored;
    // The "encrypted" flag is ignored, as on Android: packers set it falsely, and real encryption fails here.
    if (content.length !== sizeBytes || this.codec.crc32(content) !== entry.crc32) {
      throw this.damaged(`${path} fails its checksum`);
    }
    return content;
  }

  /** An entry that is itself an archive. */
  inner(path: string): ZipArchive {
    return new ZipArchive(entryName(this, path), this.read(path)!, this.codec, this.allowance);
  }

  /** An entry as the archive has it, for a caller that unpacks it as a stream. */
  packed(path: string): { stored: Uint8Array; isDeflated: boolean; sizeBytes: number; crc32: number } | undefined {
    const header = this.headers().get(path);
    if (header === undefined) return undefined;
    const [sizeBytes, compressedBytes, local] = this.extentOf(header);
    if (this.u32(local) !== LOCAL_HEADER) throw this.damaged(`${path} is not where the directory says`);
    const method = this.u16(header + 10);
    if (method !== STORED && method !== DEFLATED) {
      throw new InputError("zip-method", {
        problem: `${path} in ${this.name} uses zip compression method ${method}, which Android does not read.`,
        remedy: "Pack the archive again with deflate or with no compression.",
      });
    }
    const start = local + LOCAL_HEADER_BYTES + this.u16(local + 26) + this.u16(local + 28);
    const stored = this.slice(start, compressedBytes);
    return { stored, isDeflated: method === DEFLATED, sizeBytes, crc32: this.u32(header + 16) };
  }

  private admit(path: string, sizeBytes: number): void {
    if (sizeBytes > MAX_ZIP_ENTRY_BYTES) {
      throw new InputError("zip-entry-too-large", {
        problem: `${path} in ${this.name} unpacks to ${sizeBytes} bytes; the limit is ${MAX_ZIP_ENTRY_BYTES}.`,
        remedy: "Split that file, or leave it out of the archive.",
      });
    }
    if (sizeBytes > this.allowance.bytes) {
      throw new InputError("zip-expansion", {
        problem: `With ${path}, ${this.name} unpacks to far more than ${MAX_ZIP_EXPANSION} times its size.`,
        remedy: "If you trust the archive, unpack it and pass the directory.",
      });
    }
    this.allowance.bytes -= sizeBytes;
    this.unpacked.add(path);
  }

  private inflate(path: string, stored: Uint8Array, sizeBytes: number): Uint8Array {
    if (sizeBytes > BEST_DEFLATE_RATIO * stored.length) throw this.damaged(`${path} cannot be as large as it claims`);
    try {
      return this.codec.inflate(stored, sizeBytes);
    } catch {
      throw this.damaged(`${path} cannot be decompressed`);
    }
  }

  /** The size, the compressed size and the local header's offset, which is the order of Zip64's extra field. */
  private extentOf(header: number): number[] {
    const values = [this.u32(header + 24), this.u32(header + 20), this.u32(header + 42)];
    if (!values.includes(SEE_ZIP64)) return values;
    let extra = header + DIRECTORY_HEADER_BYTES + this.u16(header + 28);
    const end = extra + this.u16(header + 30);
    while (extra < end && this.u16(extra) !== ZIP64_EXTRA) extra += 4 + this.u16(extra + 2);
    if (extra >= end) throw this.damaged("an entry lacks its Zip64 sizes");
    let wide = 0;
    return values.map((value) => (value === SEE_ZIP64 ? this.u64(extra + 4 + 8 * wide++) : value));
  }

  private headers(): Map<string, number> {
    this.index ??= this.readDirectory();
    return this.index;
  }

  private locateDirectory(): [count: number, offset: number] {
    const end = this.findEndRecord();
    const isWide = end >= ZIP64_LOCATOR_BYTES && this.u32(end - ZIP64_LOCATOR_BYTES) === ZIP64_LOCATOR;
    if (!isWide) return [this.u16(end + 10), this.u32(end + 16)];
    const wideEnd = this.u64(end - ZIP64_LOCATOR_BYTES + 8);
    return [this.u64(wideEnd + 32), this.u64(wideEnd + 48)];
  }

  private readDirectory(): Map<string, number> {
    let [count, header] = this.locateDirectory();
    const decoder = new TextDecoder();
    const headers = new Map<string, number>();
    for (let i = 0; i < count; i++) {
      if (this.u32(header) !== DIRECTORY_HEADER) throw this.damaged("its directory is corrupt");
      const nameBytes = this.u16(header + 28);
      const path = decoder.decode(this.slice(header + DIRECTORY_HEADER_BYTES, nameBytes));
      if (!path.endsWith("/") && !headers.has(path)) headers.set(path, header);
      header += DIRECTORY_HEADER_BYTES + nameBytes + this.u16(header + 30) + this.u16(header + 32);
    }
    return headers;
  }

  private findEndRecord(): number {
    const last = this.bytes.length - END_RECORD_BYTES;
    for (let at = last; at >= Math.max(0, last - MAX_COMMENT_BYTES); at--) {
      if (this.u32(at) === END_RECORD && at + this.u16(at + 20) <= last) return at;
    }
    throw new InputError("zip-truncated", {
      problem: `${this.name} starts like a zip archive, but has no directory at its end.`,
      remedy: "The file was cut short. Copy, download or build it again.",
    });
  }

  private checked(start: number, length: number): number {
    if (start + length > this.bytes.length) throw this.damaged("its directory points past the end of the file");
    return start;
  }

  private slice(start: number, length: number): Uint8Array {
    return this.bytes.subarray(this.checked(start, length), start + length);
  }

  private u16(at: number): number {
    return this.view.getUint16(this.checked(at, 2), true);
  }

  private u32(at: number): number {
    return this.view.getUint32(this.checked(at, 4), true);
  }

  private u64(at: number): number {
    return this.u32(at) + this.u32(at + 4) * 2 ** 32;
  }

  private damaged(cause: string): InputError {
    return new InputError("zip-corrupt", {
      problem: `${this.name} is a damaged zip archive: ${cause}.`,
      remedy: "Copy, download or build it again.",
    });
  }
}
