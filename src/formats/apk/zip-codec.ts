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

/** Row N has the CRC of each byte followed by N zeros, so that eight bytes can be looked up side by side. */
function makeCrcTable(): Int32Array {
  const table = new Int32Array(8 * 256);
  for (let i = 0; i < 256; i++) table[i] = crcOfByte(i);
  for (let i = 256; i < table.length; i++) table[i] = table[table[i - 256] & 0xff] ^ (table[i - 256] >>> 8);
  return table;
}

/** @param previous The CRC of whatever came before these bytes. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  crcTable ??= makeCrcTable();
  const table = crcTable;
  let crc = ~previous;
  let i = 0;
  for (const last = bytes.length - 8; i <= last; i += 8) {
    crc =
      table[0x700 + ((crc ^ bytes[i]) & 0xff)] ^
      table[0x600 + (((crc >>> 8) ^ bytes[i + 1]) & 0xff)] ^
      table[0x500 + (((crc >>> 16) ^ bytes[i + 2]) & 0xff)] ^
      table[0x400 + ((crc >>> 24) ^ bytes[i + 3])] ^
      table[0x300 + bytes[i + 4]] ^
      table[0x200 + bytes[i + 5]] ^
      table[0x100 + bytes[i + 6]] ^
      table[bytes[i + 7]];
  }
  for (; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export const PORTABLE_ZIP_CODEC: ZipCodec = {
  inflate: (compressed, sizeBytes) => inflateSync(compressed, { out: new Uint8Array(sizeBytes) }),
  crc32,
};
