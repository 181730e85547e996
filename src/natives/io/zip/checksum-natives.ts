import { adler32 } from "../../../formats/adler32.ts";
import { crc32 } from "../../../formats/apk/zip-codec.ts";
import type { Ref } from "../../../heap/views.ts";
import type { NativeTable } from "../../../runtime/natives.ts";
import { addressRange, arrayRange } from "../guest-bytes.ts";

type Checksum = (bytes: Uint8Array, previous: number) => number;

/** `suffix` is what the JDK adds to the names of that class's natives. */
function checksumNatives(className: string, suffix: string, checksum: Checksum): NativeTable {
  return {
    [`${className}.updateBytes${suffix}`]: (vm, previous: number, bytes: Ref, offset: number, length: number) =>
      checksum(arrayRange(vm, bytes, offset, length), previous),
    [`${className}.updateByteBuffer${suffix}`]: (
      vm,
      previous: number,
      address: bigint,
      offset: number,
      length: number,
    ) => checksum(addressRange(vm, address + BigInt(offset), length), previous),
  };
}

export const CHECKSUM_NATIVES: NativeTable = {
  ...checksumNatives("java.util.zip.CRC32", "0", crc32),
  ...checksumNatives("java.util.zip.Adler32", "", adler32),
};
