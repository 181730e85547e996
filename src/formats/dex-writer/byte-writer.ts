/** A growing little-endian buffer with the dex format's variable-length encodings. */
export class ByteWriter {
  length = 0;
  private bytes = new Uint8Array(1024);

  /** Appends `count` zero bytes and returns where they start. */
  reserve(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.bytes.length) {
      const grown = new Uint8Array(this.length * 2);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    return start;
  }

  /** Takes back everything from `length` on. */
  truncate(length: number): void {
    this.bytes.fill(0, length, this.length);
    this.length = length;
  }

  align(): void {
    this.reserve(-this.length & 3);
  }

  u1(value: number): void {
    const at = this.reserve(1);
    this.bytes[at] = value;
  }

  u2(value: number): void {
    this.setU2(this.reserve(2), value);
  }

  u4(value: number): void {
    this.setU4(this.reserve(4), value);
  }

  setU2(at: number, value: number): void {
    this.bytes[at] = value;
    this.bytes[at + 1] = value >> 8;
  }

  setU4(at: number, value: number): void {
    this.setU2(at, value);
    this.setU2(at + 2, value >> 16);
  }

  uleb(value: number): void {
    let rest = value >>> 0;
    for (; rest > 0x7f; rest >>>= 7) this.u1(rest | 0x80);
    this.u1(rest);
  }

  sleb(value: number): void {
    let rest = value;
    for (; rest > 0x3f || rest < -0x40; rest >>= 7) this.u1(rest | 0x80);
    this.u1(rest & 0x7f);
  }

  /** Modified UTF-8, with its terminating zero. */
  text(value: string): void {
    for (let index = 0; index < value.length; index++) {
      const unit = value.charCodeAt(index);
      if (unit > 0 && unit < 0x80) {
        this.u1(unit);
        continue;
      }
      if (unit < 0x800) {
        this.u1(0xc0 | (unit >> 6));
      } else {
        this.u1(0xe0 | (unit >> 12));
        this.u1(0x80 | ((unit >> 6) & 0x3f));
      }
      this.u1(0x80 | (unit & 0x3f));
    }
    this.u1(0);
  }

  /** The bytes from `start` on, as a string that can key a map. */
  keyFrom(start: number): string {
    let key = "";
    for (let at = start; at < this.length; at++) key += String.fromCharCode(this.bytes[at]);
    return key;
  }

  /** Stays as it is while more is appended. */
  get written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  finish(): Uint8Array {
    return this.bytes.slice(0, this.length);
  }
}
