import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type ByteSource, headOf } from "./byte-source.ts";
import { LINE_END } from "./text.ts";

const CHUNK_BYTES = 1 << 20;
/** Logcat's own limit is about 4,000 characters. */
const MAX_LINE_LENGTH = 1 << 14;

/** Streams a text file as it may have been saved: with a BOM, as UTF-16, with any line ends. Overlong lines are cut. */
export function forEachLine(source: ByteSource, visit: (line: string, number: number) => void): void {
  const decoder = new TextDecoder(getBOMEncoding(headOf(source, 3)) ?? "utf-8");
  const chunk = new Uint8Array(Math.min(CHUNK_BYTES, source.sizeBytes));
  let rest = "";
  let number = 0;
  for (let position = 0; position < source.sizeBytes; position += CHUNK_BYTES) {
    const bytes = chunk.subarray(0, source.sizeBytes - position);
    source.read(bytes, position);
    const isLast = position + CHUNK_BYTES >= source.sizeBytes;
    const text = rest + decoder.decode(bytes, { stream: !isLast });
    // A line end that a chunk may have cut waits for the next.
    const held = isLast ? "" : /\r{0,2}$/.exec(text.slice(-2))![0];
    const lines = text.slice(0, text.length - held.length).split(LINE_END);
    rest = lines.pop()!.slice(0, MAX_LINE_LENGTH) + held;
    for (const line of lines) visit(line.slice(0, MAX_LINE_LENGTH), ++number);
  }
  if (rest !== "") visit(rest, number + 1);
}

/** A log may have a stray NUL, but only UTF-16 has many. */
export function isText(source: ByteSource): boolean {
  const head = headOf(source, 4096);
  return getBOMEncoding(head) !== null || head.filter((byte) => byte === 0).length <= head.length / 100;
}
