/** The checksum covers everything after the magic number and itself. */
const CHECKSUM_START = 12;
const MODULUS = 65521;
/** The most bytes that can be summed before the running sums leave the 31-bit range. */
const RUN_BYTES = 3800;

/** The Adler-32 that belongs in the header of `file`, which is exactly one dex file. */
export function dexChecksum(file: Uint8Array): number {
  let low = 1;
  let high = 0;
  for (let at = CHECKSUM_START; at < file.length; ) {
    for (const end = Math.min(at + RUN_BYTES, file.length); at < end; at++) {
      low = (low + file[at]) | 0;
      high = (high + low) | 0;
    }
    low %= MODULUS;
    high %= MODULUS;
  }
  return ((high << 16) | low) >>> 0;
}
