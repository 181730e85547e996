import { adler32 } from "../adler32.ts";

/** The checksum covers everything after the magic number and itself. */
const CHECKSUM_START = 12;

/** The value that belongs in the header of `file`, which is exactly one dex file. */
export function dexChecksum(file: Uint8Array): number {
  return adler32(file.subarray(CHECKSUM_START), 1) >>> 0;
}
