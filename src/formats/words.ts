import { InputError } from "./errors.ts";

/** A comment, or an argument made of bare text and quoted stretches. A quote left open matches by itself. */
const TOKEN = /#[^\r\n]*|(?:[^\s"']|"(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*')+|["']/g;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'/g;

/**
 * White space separates words, quotes keep it, and `#` starts a comment. A backslash escapes only a quote or a
 * backslash within double quotes, so that Windows paths can be written as they are.
 */
export function splitWords(name: string, text: string): string[] {
  const words: string[] = [];
  // One at a time: each open quote costs a scan to the end of its line, so the first must end the work.
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '"' || token === "'") {
      throw new InputError("argfile-quote", {
        problem: `Line ${text.slice(0, index).split(/\r\n?|\n/).length} of ${name} opens a ${token} that it does not close.`,
        remedy: "Close it on the same line, or put the argument inside the other kind of quotes.",
      });
    }
    if (!token.startsWith("#")) words.push(token.replace(QUOTED, unquote));
  }
  return words;
}

function unquote(_match: string, inDouble: string | undefined, inSingle: string): string {
  return inDouble?.replace(/\\(["\\])/g, "$1") ?? inSingle;
}
