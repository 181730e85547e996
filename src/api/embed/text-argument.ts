// Reads an argument that a person typed.
import { hexToBytes } from "@noble/hashes/utils";
import { InputError } from "../../formats/errors.ts";
import { parseJson } from "../../formats/json.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { type Argument, FileContent, UNBOXED } from "./values.ts";

const TEXT_TYPES = new Set([STRING_DESCRIPTOR, "Ljava/lang/CharSequence;", "[C"]);
export const PATH_TYPES: ReadonlySet<string> = new Set(["Ljava/io/File;", "Ljava/nio/file/Path;"]);
export const CONTENT_TYPES: ReadonlySet<string> = new Set(["Ljava/io/InputStream;", "Ljava/io/Reader;", "[B"]);
const INTEGER = /^([+-]?)(0x[\da-f]+|\d+)l?$/i;
const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?[fd]?|Infinity|NaN)$/i;

const PREFIXED: Readonly<Record<string, (body: string) => Argument>> = {
  hex: (body) => hexToBytes(body.replace(/^0x|[\s:]/gi, "")),
  base64: (body) => Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0)),
  utf8: (body) => new TextEncoder().encode(body),
  json: (body) => parseJson(body) as Argument,
  string: (body) => body,
};

/** A word of a command line, which may also name a file to read. */
export function readWord(word: string, type: string): Argument {
  const isBytes = type === "[B" && /^((hex|base64|utf8|json):|\s*\[)/.test(word);
  if (!CONTENT_TYPES.has(type) || isBytes || word === "null") return readText(word, type);
  return new FileContent(word.replace(/^string:/, ""));
}

/** What is left unconverted stays a string, and the parameter's type then accepts or refuses it. */
export function readText(text: string, type: string): Argument {
  const prefix = /^(hex|base64|utf8|json|string):/.exec(text)?.[1];
  const isText = TEXT_TYPES.has(type) || PATH_TYPES.has(type);
  // A string parameter cannot take bytes, so there those prefixes are part of the text.
  if (prefix && !(isText && prefix !== "json" && prefix !== "string")) {
    return decode(prefix, text.slice(prefix.length + 1));
  }
  if (text === "null") return null;
  const kind = UNBOXED.get(type) ?? type;
  if (isText || (kind === "C" && text.length === 1)) return text;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits !== undefined && kind !== "F" && kind !== "D") return integerOf(sign, digits, kind);
  if (DECIMAL.test(text)) return Number.parseFloat(text);
  return /^\s*[[{"]/.test(text) && !type.startsWith("Lorg/json/") ? decode("json", text) : text;
}

/** As in Java, hexadecimal gives the bits: 0xffffffff is -1. */
function integerOf(sign: string, digits: string, kind: string): number | bigint {
  const bits = { B: 8, S: 16, I: 32, J: 64 }[kind];
  const magnitude = BigInt(digits);
  const isPattern = bits !== undefined && sign === "" && /^0x/i.test(digits) && magnitude >> BigInt(bits) === 0n;
  const value = isPattern ? BigInt.asIntN(bits, magnitude) : sign === "-" ? -magnitude : magnitude;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function decode(format: string, body: string): Argument {
  try {
    return PREFIXED[format](body);
  } catch {
    throw new InputError("argument-syntax", {
      problem: `'${body.length > 60 ? `${body.slice(0, 60)}...` : body}' is not valid ${format}.`,
      remedy: "Correct it, or put string: before it to pass it as text.",
    });
  }
}
