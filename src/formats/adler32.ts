const MODULUS = 65521;
/** The most bytes that can be summed before the running sums leave the 31-bit range. */
const RUN_BYTES = 3800;

/** The Adler-32 of the bytes, continuing from that of the bytes before them. */
export function adler32(bytes: Uint8Array, previous = 1): number {
  let low = previous & 0xffff;
  let high = previous >>> 16;
  for (let at = 0; at < bytes.length; ) {
    for (const end = Math.min(at + RUN_BYTES, bytes.length); at < end; at++) {
      low = (low + bytes[at]) | 0;
      high = (high + low) | 0;
    }
    low %= MODULUS;
    high %= MODULUS;
  }
  return ((high << 16) | low) >>> 0;
}
