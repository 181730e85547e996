// The file of `call --batch`: one call on each line, or one JSON array of calls.

import { InputError } from "../../formats/errors.ts";
import { parseJson } from "../../formats/json.ts";
import { decodeText, LINE_END } from "../../formats/text.ts";
import { splitWords } from "../../formats/words.ts";
import { type Argument, Text } from "../embed/values.ts";
import type { CallRequest } from "./session.ts";

export interface BatchDefaults {
  readonly method?: string | undefined;
  readonly this?: Argument;
  /** Whether a plain line is one argument, spaces and quotes included. */
  readonly takesWholeLines: boolean;
}

export interface BatchItem {
  /** The line, or the position in a JSON array; from 1. */
  readonly item: number;
  readonly request: CallRequest | InputError;
}

/** What a terminal leaves above pasted output: "$ cat calls.txt", "me@box:~$ cat x", "PS C:\> type x". */
const PROMPT = /^(\S*[$%#] |(PS )?[A-Z]:\\[^>]*> ?)(cat|type|more|Get-Content) /;

export function parseBatch(name: string, bytes: Uint8Array, defaults: BatchDefaults): BatchItem[] {
  const text = decodeText(name, bytes);
  if (text.includes("\0")) {
    throw new InputError("batch-binary", {
      problem: `${name} is not text.`,
      remedy: "Save it as UTF-8, one call a line.",
    });
  }
  const lines = text.split(LINE_END);
  if (PROMPT.test(lines[0])) lines[0] = "";
  const whole = tryJson(lines.join("\n"));
  const isOneLine = lines.filter((line) => line.trim() !== "").length === 1;
  const isList = Array.isArray(whole) && (!isOneLine || whole.every((each) => isRecord(each) && isCall(each)));
  const attempt = (item: number, read: () => CallRequest): BatchItem => {
    try {
      return { item, request: read() };
    } catch (error) {
      if (error instanceof InputError) return { item, request: error };
      throw error;
    }
  };
  const items = isList
    ? whole.map((value, i) => attempt(i + 1, () => requestOfJson(value, defaults)))
    : lines.flatMap((line, i) =>
        /^\s*(#(\s|$)|$)/.test(line) ? [] : attempt(i + 1, () => requestOfLine(line, defaults)),
      );
  if (items.length > 0) return items;
  throw new InputError("batch-empty", { problem: `${name} holds no calls.`, remedy: "Write one call on each line." });
}

function requestOfLine(line: string, defaults: BatchDefaults): CallRequest {
  const isJson = /^\s*[[{]/.test(line);
  const value = isJson ? tryJson(line) : undefined;
  if (Array.isArray(value) || (isRecord(value) && isCall(value))) return requestOfJson(value, defaults);
  if (defaults.takesWholeLines) return requestOfJson([new Text(line.trim())], defaults);
  if (isJson)
    throw badItem(value === undefined ? "The line is not valid JSON." : 'The object has no "method" or "args".');
  const words = splitWords("the call", line);
  const method = defaults.method ?? words.shift();
  return requestOfJson({ method, args: words.map((word) => new Text(word)) }, defaults);
}

function requestOfJson(value: unknown, defaults: BatchDefaults): CallRequest {
  const fields = isRecord(value) && isCall(value) ? value : { args: Array.isArray(value) ? value : [value] };
  const {
    method = defaults.method,
    args = [],
    this: receiver = defaults.this,
    ...others
  } = fields as Record<string, unknown>;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw badItem(`"${unknown}" is not part of a call.`);
  if (typeof method !== "string") throw badItem("The call names no method, and there is no --method.");
  if (!Array.isArray(args)) throw badItem('"args" is not an array.');
  return { method, args, this: receiver as Argument };
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isCall = (value: object): boolean => "method" in value || "args" in value;

const badItem = (problem: string): InputError =>
  new InputError("batch-item", { problem, remedy: 'Write {"method": "a.B.name", "args": [1, "x"]}, or a.B.name 1 x.' });

function tryJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
