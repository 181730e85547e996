const MODULUS = 65521;
/** The most bytes that can be summed before the running sums leave the 31-bit range. */
const RUN_BYTES = 3800;

/** The Adler-32 of the bytes, continuing from that of the bytes before them. */
export function adler32(bytes: Uint8Array, previous = 1): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let low = previous & 0xffff;
  let high = previous >>> 16;
  for (let at = 0; at < bytes.length; ) {
    const end = Math.min(at + RUN_BYTES, bytes.length);
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      // The lanes hold bytes 0 and 2, and 1 and 3. Multiplying leaves their weighted sum in the upper half.
      const even = word & 0xff00ff;
      const odd = (word >>> 8) & 0xff00ff;
      high = (high + 4 * low + ((Math.imul(even, 0x40002) + Math.imul(odd, 0x30001)) >>> 16)) | 0;
      low = (low + (Math.imul(even + odd, 0x10001) >>> 16)) | 0;
    }
    for (; at < end; at++) {
      low = (low + bytes[at]) | 0;
      high = (high + low) | 0;
    }
    low %= MODULUS;
    high %= MODULUS;
  }
  return ((high << 16) | low) >>> 0;
}
