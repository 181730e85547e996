import { InputError } from "../formats/errors.ts";
import { decodeText } from "../formats/text.ts";
import { splitWords } from "../formats/words.ts";

/** The arguments in an @file. */
export function parseArgfile(name: string, bytes: Uint8Array): string[] {
  const text = decodeText(name, bytes);
  if (text.includes("\0")) {
    throw new InputError("argfile-binary", {
      problem: `The argument file ${name} is not text.`,
      remedy: "Save it as UTF-8, or leave out the @ to pass it as a program.",
    });
  }
  return splitWords(name, text);
}
