import { inflateSync } from "fflate/browser";

/** The two costly steps of reading a zip entry. A platform that has them natively can supply its own. */
export interface ZipCodec {
  /** Throws on a damaged stream, and never produces more than `sizeBytes`. */
  inflate(compressed: Uint8Array, sizeBytes: number): Uint8Array;
  crc32(bytes: Uint8Array): number;
}

const CRC_POLYNOMIAL = 0xedb88320;
let crcTable: Int32Array | undefined;

function crcOfByte(byte: number): number {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  return crc;
}

/** @param previous The CRC of whatever came before these bytes. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  crcTable ??= Int32Array.from({ length: 256 }, (_, byte) => crcOfByte(byte));
  const table = crcTable;
  let crc = ~previous;
  for (let i = 0; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export const PORTABLE_ZIP_CODEC: ZipCodec = {
  inflate: (compressed, sizeBytes) => inflateSync(compressed, { out: new Uint8Array(sizeBytes) }),
  crc32,
};
