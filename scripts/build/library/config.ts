// The lists in guest/config. A list of one kind may be split over several files, KIND-TOPIC.txt.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles } from "../../support/files.ts";

const CONFIG = "guest/config";

export type ListKind = "dropped" | "early" | "missing" | "preinit" | "prelink" | "resources";

/** The entries of all files of a kind, in the order of the files' names. */
export function readList(kind: ListKind): string[] {
  return listFiles(CONFIG, ".txt")
    .filter((name) => name.startsWith(kind))
    .flatMap((name) => readFileSync(join(CONFIG, name), "utf8").split("\n"))
    .map((line) => line.replace(/(^|\s)#.*/s, "").trim())
    .filter((line) => line !== "");
}

/**
 * Tests internal class names against entries such as `a.b.C` (with its nested classes), `a.b.Prefix*` and
 * `!a.b.Exception`. The longest entry that matches decides.
 */
export function classMatcher(entries: readonly string[]): (className: string) => boolean {
  const rules = entries
    .map((entry) => ({ matches: !entry.startsWith("!"), pattern: entry.replace(/^!/, "").replaceAll(".", "/") }))
    .sort((a, b) => b.pattern.length - a.pattern.length)
    .map(({ matches, pattern }) => {
      const prefix = pattern.endsWith("*") ? pattern.slice(0, -1) : `${pattern}$`;
      return { matches, pattern, prefix };
    });
  return (name) => rules.find((rule) => name === rule.pattern || name.startsWith(rule.prefix))?.matches ?? false;
}
