// Reads a directory of test cases: docs/contributing.md describes the files of a case.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BuildError } from "../../scripts/support/bundle.js";
import { listFiles } from "../../scripts/support/files.ts";

export const DEFAULT_CORPUS = "../shared/corpus";
const JAR_DIRECTORY = process.env.DEXHEAP_JARS ?? "/usr/share/java";

export function readText(directory: string, name: string): string | undefined {
  const path = join(directory, name);
  return existsSync(path) ? readFileSync(path, "utf8").replace(/^\uFEFF/, "") : undefined;
}

export function readWords(directory: string, name: string): string[] | undefined {
  return readText(directory, name)?.split(/\s+/).filter(Boolean);
}

/** The directories below `root` that hold one of the marker files and whose name contains a filter, if any is given. */
export function findCases(root: string, markers: readonly string[], filters: readonly string[]): string[] {
  if (!existsSync(root)) throw new BuildError(`${root} does not exist. Name a directory of cases; --help says how.`);
  const names = [...new Set(markers.flatMap((marker) => listFiles(root, marker).map(dirname)))].sort();
  const chosen = names.filter((name) => filters.length === 0 || filters.some((part) => name.includes(part)));
  if (chosen.length > 0) return chosen;
  const wanted = filters.length > 0 ? ` and whose name contains ${filters.join(" or ")}` : "";
  throw new BuildError(`${root} has no directory that holds ${markers.join(" or ")}${wanted}.`);
}

/** The jars that a case's libs.txt names. */
export function librariesOf(directory: string): string[] {
  const lines = (readText(directory, "libs.txt") ?? "").split("\n").filter((line) => line.trim() !== "");
  return lines.map((line) => {
    const [packageName, jar] = line.trim().split(/\s+/);
    const path = join(JAR_DIRECTORY, jar);
    if (existsSync(path)) return path;
    throw new BuildError(
      `${directory} needs ${path}. Install ${packageName}, or set DEXHEAP_JARS to where the jar is.`,
    );
  });
}
