import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "./errors.ts";
import { MAX_TEXT_FILE_BYTES } from "./limits.ts";

/** Old versions of adb on Windows end a line with CR CR LF. */
export const LINE_END = /\r{0,2}\n|\r/;

/** A whole text file as it may have been saved: UTF-8, or UTF-16 with a byte order mark. */
export function decodeText(name: string, bytes: Uint8Array): string {
  if (bytes.length <= MAX_TEXT_FILE_BYTES) return legacyHookDecode(bytes);
  throw new InputError("file-too-large", {
    problem: `${name} has ${bytes.length} bytes, and the limit for such a text is ${MAX_TEXT_FILE_BYTES}.`,
    remedy: "Check that it is the right file, or split it.",
  });
}
