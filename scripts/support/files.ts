import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Everything here can be deleted at any time. */
export const CACHE = resolve(".cache");

export function hashOf(...parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 20);
}

/** Sorted paths, relative to the directory and with forward slashes. */
export function listFiles(directory: string, suffix: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(suffix))
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
}

/** A reader sees the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  const partial = `${path}.${process.pid}.partial`;
  writeFileSync(partial, content);
  renameSync(partial, path);
}

export async function withScratchDirectory<T>(use: (directory: string) => T | Promise<T>): Promise<T> {
  mkdirSync(join(CACHE, "scratch"), { recursive: true });
  const directory = mkdtempSync(join(CACHE, "scratch", "work-"));
  try {
    return await use(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
