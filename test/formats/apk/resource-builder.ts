import { chunk, stringPool, typedValue, u16, u32 } from "../../../examples/binary-xml.ts";
import { ChunkType, type ResourceValue } from "../../../src/formats/apk/chunk.ts";

export const ENCODINGS = ["dense", "sparse", "short-offsets", "compact"] as const;
export type Encoding = (typeof ENCODINGS)[number];

export interface Configuration {
  apiLevel?: number;
  language?: string;
  /** By entry index. */
  values: Record<number, ResourceValue>;
}

/** The id of an entry of the one type that `resourceTable` writes. */
export const idOf = (index: number): number => 0x7f010000 + index;

export function resourceTable(configurations: Configuration[], encoding: Encoding): Uint8Array {
  const types = configurations.flatMap((configuration) => typeChunk(configuration, encoding));
  const resourcePackage = chunk(
    ChunkType.Package,
    [...u32(0x7f), ...new Array(276).fill(0)],
    [...stringPool(["bool"]), ...stringPool(["flag"]), ...types],
  );
  return Uint8Array.from(chunk(ChunkType.Table, u32(1), [...stringPool([]), ...resourcePackage]));
}

function typeChunk({ apiLevel = 0, language = "\0\0", values }: Configuration, encoding: Encoding): number[] {
  const config = [...u32(28, 0), ...Buffer.from(language), ...u16(0), ...u32(0, 0, 0), ...u16(apiLevel, 0)];
  const entries = Object.values(values).map((value) => {
    const typed = typedValue(value, () => 0);
    return encoding === "compact" ? [...u16(0), 0x08, ...typed.slice(3)] : [...u16(8, 0), ...u32(0), ...typed];
  });
  const indices = Object.keys(values).map(Number);
  const offsetOf = (index: number): number => indices.indexOf(index) * entries[0].length;
  const slots = encoding === "sparse" ? indices : Array.from({ length: 8 }, (_, index) => index);
  const offsets = slots.flatMap((index) => {
    if (encoding === "sparse") return u16(index, offsetOf(index) / 4);
    if (encoding === "short-offsets") return u16(index in values ? offsetOf(index) / 4 : 0xffff);
    return u32(index in values ? offsetOf(index) : 0xffffffff);
  });
  const flags = { dense: 0, compact: 0, sparse: 1, "short-offsets": 2 }[encoding];
  const header = [1, flags, ...u16(0), ...u32(slots.length, 20 + config.length + offsets.length), ...config];
  return chunk(ChunkType.Type, header, [...offsets, ...entries.flat()]);
}

/** Holds string/greeting, as 0x7f010000. */
export function resourcesOf(greeting: string, language: string): Uint8Array {
  const config = [...u32(28, 0), ...Buffer.from(language), ...u16(0), ...u32(0, 0, 0, 0)];
  const entry = [...u16(8, 0), ...u32(0), ...typedValue({ kind: "string", value: greeting }, () => 0)];
  const type = chunk(
    ChunkType.Type,
    [1, 0, ...u16(0), ...u32(1, 24 + config.length), ...config],
    [...u32(0), ...entry],
  );
  const names = [...stringPool(["string"]), ...stringPool(["greeting"])];
  const resourcePackage = chunk(ChunkType.Package, [...u32(0x7f), ...new Array(276).fill(0)], [...names, ...type]);
  return Uint8Array.from(chunk(ChunkType.Table, u32(1), [...stringPool([greeting]), ...resourcePackage]));
}

export function signed(apk: Uint8Array, certificate: number[]): Uint8Array {
  const sized = (...items: number[][]): number[] => items.flatMap((item) => [...u32(item.length), ...item]);
  const scheme = sized(sized(sized(sized([], sized(certificate)))));
  const pair = [...u32(scheme.length + 4, 0, 0x7109871a), ...scheme];
  const size = u32(pair.length + 24, 0);
  const block = [...size, ...pair, ...size, ...Buffer.from("APK Sig Block 42")];
  const directory = new DataView(apk.buffer).getUint32(apk.length - 6, true);
  return Uint8Array.from([
    ...apk.subarray(0, directory),
    ...block,
    ...apk.subarray(directory, -6),
    ...u32(directory + block.length),
    0,
    0,
  ]);
}
