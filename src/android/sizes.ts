import { InputError } from "../formats/errors.ts";

export const KB = 1024;
export const MB = 1024 * KB;
const GB = 1024 * MB;
const UNIT_BYTES: Record<string, number> = { "": 1, k: KB, m: MB, g: GB };

/**
 * Reads a size as Android does: digits and at most one of k, m and g.
 * @param option What precedes the size, such as "-Xmx".
 */
export function parseSize(option: string, text: string, multipleOf: number = KB): number {
  const invalid = (cause: string, remedy: string): InputError =>
    new InputError("bad-size", {
      problem: `Invalid ${option.replace(/[= ]$/, "")} option '${option}${text}': ${cause}.`,
      remedy,
    });
  const match = /^(\d+)([kmg]?)$/i.exec(text);
  if (match === null) {
    throw invalid(
      "a size is a whole number followed by at most one of k, m and g",
      `Try ${option}${nearestSize(text)}.`,
    );
  }
  const bytes = Number(match[1]) * UNIT_BYTES[match[2].toLowerCase()];
  if (bytes === 0) throw invalid("a size cannot be zero", `Give one such as ${option}64m.`);
  if (!Number.isSafeInteger(bytes)) throw invalid("the number is too large", `Give one such as ${option}64m.`);
  if (bytes % multipleOf !== 0) {
    throw invalid(`without a unit it is in bytes, and must be a multiple of ${multipleOf}`, "Add k, m or g.");
  }
  return bytes;
}

/** The valid spelling of what someone who wrote "1.5g" or "64MB" meant. */
function nearestSize(text: string): string {
  const match = /^[=:]?(\d+(?:\.\d+)?) ?([kmg])(?:i?b)?$/i.exec(text);
  const kilobytes = match ? Math.round((Number(match[1]) * UNIT_BYTES[match[2].toLowerCase()]) / KB) : 0;
  return formatSize(kilobytes > 0 ? kilobytes * KB : 64 * MB);
}

/** The inverse of `parseSize`, exact. */
export function formatSize(bytes: number): string {
  if (bytes % MB === 0) return `${bytes / MB}m`;
  return bytes % KB === 0 ? `${bytes / KB}k` : `${bytes}`;
}

/** Android's: where the bounds cross, the lower one wins. */
export const clamp = (value: number, low: number, high: number): number => Math.max(Math.min(value, high), low);

/** How ART writes sizes in messages: truncated, in a unit that leaves two digits. Up to Android 9 it left fewer. */
export function prettySize(bytes: number, isTerse = false): string {
  if (bytes < (isTerse ? 3 : 10) * KB) return `${bytes}B`;
  if (bytes < (isTerse ? 2 : 10) * MB) return `${Math.floor(bytes / KB)}KB`;
  return bytes < (isTerse ? 1 : 10) * GB ? `${Math.floor(bytes / MB)}MB` : `${Math.floor(bytes / GB)}GB`;
}

/** A heap setting as its property would spell it. */
export const formatSetting = (setting: string, value: number): string =>
  setting.endsWith("Bytes") ? formatSize(value) : String(value);
