// Reads the JDK's lib/modules. The file is a header, a hash table, the offsets of the entries' attribute streams,
// those streams, a string table, and then the entries' contents.
import { closeSync, openSync, readSync } from "node:fs";
import { endianness } from "node:os";
import { BuildError } from "../../support/bundle.js";

const MAGIC = 0xcafedada;
const HEADER_BYTES = 28;

const enum Attribute {
  End,
  Module,
  Parent,
  Base,
  Extension,
  Offset,
  CompressedBytes,
  Bytes,
}

/** The files of the given modules, by their path inside the module. */
export function readJimage(path: string, modules: readonly string[]): Map<string, Uint8Array> {
  const file = openSync(path, "r");
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(file, bytes, 0, length, position) < length)
      throw new BuildError(`${path} is cut short. Reinstall the JDK.`);
    return bytes;
  };
  const word = (bytes: Buffer, index: number): number =>
    endianness() === "LE" ? bytes.readUInt32LE(4 * index) : bytes.readUInt32BE(4 * index);
  try {
    const header = read(0, HEADER_BYTES);
    if (word(header, 0) !== MAGIC) throw new BuildError(`${path} is not a JDK module image. Reinstall the JDK.`);
    const [count, streamBytes, stringBytes] = [4, 5, 6].map((index) => word(header, index));
    const streamsAt = HEADER_BYTES + 8 * count;
    const offsets = read(streamsAt - 4 * count, 4 * count);
    const streams = read(streamsAt, streamBytes);
    const strings = read(streamsAt + streamBytes, stringBytes);
    const contentsAt = streamsAt + streamBytes + stringBytes;

    const files = new Map<string, Uint8Array>();
    for (let index = 0; index < count; index++) {
      const entry = readAttributes(streams, word(offsets, index));
      const text = (kind: Attribute): string => strings.toString("utf8", entry[kind], strings.indexOf(0, entry[kind]));
      if (!modules.includes(text(Attribute.Module))) continue;
      if (entry[Attribute.CompressedBytes] !== 0) {
        throw new BuildError(`${path} is compressed. Point DEXHEAP_JDK at a JDK that was linked without --compress.`);
      }
      const [parent, extension] = [text(Attribute.Parent), text(Attribute.Extension)];
      const name = `${parent && `${parent}/`}${text(Attribute.Base)}${extension && `.${extension}`}`;
      if (name !== "module-info.class")
        files.set(name, read(contentsAt + entry[Attribute.Offset], entry[Attribute.Bytes]));
    }
    return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
  } finally {
    closeSync(file);
  }
}

/** An attribute is a byte of kind and length, then a big-endian value. An absent one is 0, which is also "". */
function readAttributes(streams: Buffer, start: number): number[] {
  const values = new Array<number>(Attribute.Bytes + 1).fill(0);
  for (let at = start; streams[at] >> 3 !== Attribute.End; ) {
    const kind = streams[at] >> 3;
    const end = at + 2 + (streams[at] & 7);
    for (at++; at < end; at++) values[kind] = values[kind] * 256 + streams[at];
  }
  return values;
}
