// Modified UTF-8 encodes each UTF-16 unit on its own, in one to three bytes, none of them zero.

/** Keeps argument lists well below the host's limit. */
const CHUNK_UNITS = 4096;

/** One character for each element. */
export function stringOfUnits(units: Uint8Array | Uint16Array): string {
  if (units.length <= CHUNK_UNITS) return String.fromCharCode.apply(null, units as unknown as number[]);
  let text = "";
  for (let at = 0; at < units.length; at += CHUNK_UNITS) text += stringOfUnits(units.subarray(at, at + CHUNK_UNITS));
  return text;
}

/** Undefined if the bytes are malformed. */
export function decodeModifiedUtf8(bytes: Uint8Array): string | undefined {
  const units = new Uint16Array(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    let unit = bytes[at++];
    if (unit >= 0x80) {
      if (unit < 0xc0 || unit >= 0xf0) return undefined;
      let trailing = unit < 0xe0 ? 1 : 2;
      for (unit &= 0x1f; trailing > 0; trailing--) {
        if ((bytes[at] & 0xc0) !== 0x80) return undefined;
        unit = (unit << 6) | (bytes[at++] & 0x3f);
      }
    }
    units[length++] = unit;
  }
  return stringOfUnits(units.subarray(0, length));
}
