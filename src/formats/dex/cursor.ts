import { InputError } from "../errors.ts";

export interface NamedBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export const REBUILD_REMEDY = "Copy or build the file again.";

export function corruptDex(name: string, cause: string): InputError {
  return new InputError("dex-corrupt", { problem: `${name} is a damaged dex file: ${cause}.`, remedy: REBUILD_REMEDY });
}

/** For offsets that are already known to lie inside `bytes`. */
export function u16At(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8);
}

/** For offsets that are already known to lie inside `bytes`. */
export function u32At(bytes: Uint8Array, at: number): number {
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}

/** Reads the variable-length parts of a dex file. Every read is checked against the end of the file. */
export class Cursor {
  private readonly bytes: Uint8Array;

  constructor(
    private readonly file: NamedBytes,
    public offset: number,
  ) {
    this.bytes = file.bytes;
  }

  fail(cause: string): never {
    throw corruptDex(this.file.name, `${cause} (near offset 0x${this.offset.toString(16)})`);
  }

  /** Steps over `length` bytes and returns the offset of the first. */
  take(length: number): number {
    const start = this.offset;
    if (start + length > this.bytes.length) this.fail("an item runs past the end of the file");
    this.offset = start + length;
    return start;
  }

  u8(): number {
    return this.bytes[this.take(1)];
  }

  u16(): number {
    return u16At(this.bytes, this.take(2));
  }

  u32(): number {
    return u32At(this.bytes, this.take(4));
  }

  uleb(): number {
    const { bytes } = this;
    let value = 0;
    for (let shift = 0; shift < 35 && this.offset < bytes.length; shift += 7) {
      const byte = bytes[this.offset++];
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    return this.fail("a variable-length number does not end");
  }

  sleb(): number {
    const start = this.offset;
    const value = this.uleb();
    const unusedBits = Math.max(0, 32 - 7 * (this.offset - start));
    return (value << unusedBits) >> unusedBits;
  }

  /** Passes a count through if that many items of at least `itemBytes` can still follow. */
  bounded(count: number, itemBytes: number): number {
    if (this.offset + count * itemBytes > this.bytes.length)
      this.fail(`a list of ${count} items cannot fit in the file`);
    return count;
  }
}
