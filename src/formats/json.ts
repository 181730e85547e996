// JSON that keeps every digit of a long, and has a spelling for each value that a guest can give.
import { bytesToHex } from "@noble/hashes/utils";
import { isInteger, parse, stringify } from "lossless-json";

/** An integer that a number cannot hold becomes a bigint. Throws SyntaxError. */
export function parseJson(text: string): unknown {
  return parse(text, null, (digits) =>
    isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits),
  );
}

/** Bytes become "hex:00ff", and NaN and the infinities their names. */
export function stringifyJson(value: unknown, indent?: number): string {
  return stringify(value, (_key, each) => spell(each), indent) ?? "null";
}

function spell(value: unknown): unknown {
  if (value instanceof Uint8Array) return `hex:${bytesToHex(value)}`;
  if (ArrayBuffer.isView(value)) return Array.from(value as Int32Array);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}
