// Android's system properties as text: a build.prop, or what `adb shell getprop` prints.

import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { LINE_END } from "./text.ts";

export interface Property {
  readonly value: string;
  /** From 1. */
  readonly line: number;
}

const GETPROP_LINE = /\[([\w.@:-]+)\]\s*:\s*\[([^\]]*)\]?\s*$/;
/** `grep -n` and `grep FILE...` put a prefix that ends in a colon before the key. */
const BUILD_PROP_LINE = /^(?:[^\s=#]*:)?([\w.@-]+)\s*\??=(.*)$/;
const MAX_LINE_LENGTH = 1024;

/**
 * Keys are lower-cased, and the last definition of one wins. Lines of any other form, such as comments and shell
 * prompts, are skipped.
 */
export function parseProperties(bytes: Uint8Array): Map<string, Property> {
  const properties = new Map<string, Property>();
  legacyHookDecode(bytes)
    .split(LINE_END)
    .forEach((untrimmed, index) => {
      const text = untrimmed.trim();
      if (text.startsWith("#") || text.length > MAX_LINE_LENGTH) return;
      const match = GETPROP_LINE.exec(text) ?? BUILD_PROP_LINE.exec(text);
      if (match) properties.set(match[1].toLowerCase(), { value: match[2].trim(), line: index + 1 });
    });
  return properties;
}
