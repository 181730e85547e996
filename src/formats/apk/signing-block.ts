// The APK Signing Block of signature schemes 2 and 3, which lies just before the zip directory.
import { InputError } from "../errors.ts";
import { ZipArchive } from "./zip.ts";

const MAGIC = "APK Sig Block 42";
const SIZE_BYTES = 8;
/** Scheme 2 first: after a key rotation it has the original signer, which is what `GET_SIGNATURES` answers. */
const SCHEME_IDS = [0x7109871a, 0xf05368c0];

/** Each signer's certificate, in DER. Empty if the APK has no such block. Nothing is verified. */
export function signerCertificates(name: string, apk: Uint8Array): Uint8Array[] {
  const end = new ZipArchive(name, apk).directoryOffset - MAGIC.length;
  if (end < SIZE_BYTES || String.fromCharCode(...apk.subarray(end, end + MAGIC.length)) !== MAGIC) return [];
  const damaged = (): InputError =>
    new InputError("signing-block", { problem: `The signing block of ${name} is damaged.`, remedy: "Sign it again." });
  const u32 = (bytes: Uint8Array, at: number): number => {
    if (at < 0 || at + 4 > bytes.length) throw damaged();
    return new DataView(bytes.buffer, bytes.byteOffset + at).getUint32(0, true);
  };
  /** A run of items that each start with their length. */
  function* items(bytes: Uint8Array | undefined, lengthBytes = 4): Generator<Uint8Array> {
    if (!bytes?.length) throw damaged();
    for (let at = 0; at < bytes.length; ) {
      const start = at + lengthBytes;
      at = start + u32(bytes, at);
      if (at > bytes.length) throw damaged();
      yield bytes.subarray(start, at);
    }
  }
  const start = end + MAGIC.length - u32(apk, end - SIZE_BYTES);
  if (start < 0) throw damaged();
  const pairs = [...items(apk.subarray(start, end - SIZE_BYTES), SIZE_BYTES)];
  const [scheme] = SCHEME_IDS.flatMap((id) => pairs.filter((pair) => u32(pair, 0) === id));
  if (!scheme) return [];
  const [signers] = items(scheme.subarray(4));
  return [...items(signers)].map((signer) => {
    const [signedData] = items(signer);
    const [, certificates] = items(signedData);
    const [own] = items(certificates);
    return own;
  });
}
