// Builds the importer's APK, and writes an export for it to read.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { javac } from "../../scripts/build/jdk/javac.ts";
import { BuildError } from "../../scripts/support/bundle.js";
import { listFiles, withScratchDirectory, writeAtomically } from "../../scripts/support/files.ts";
import { CLI } from "../../scripts/support/product.ts";
import { androidJar } from "../../test/support/android-jar.ts";
import { packApk } from "../apk.ts";

export const SOURCES = "examples/importer";
const PACKAGE = "com.example.importer";
export const APK = ".cache/examples/importer.apk";
export const EXPORT = ".cache/examples/export.json";
export const IMPORTER = `${PACKAGE}.Importer`;
const EXPENSES = 160_000;
const CATEGORIES = ["books", "food", "rent", "travel"];

export function dexheap(args: string[], expectedStatus = 0): void {
  const { status } = spawnSync(process.execPath, [CLI, ...args], { stdio: "inherit" });
  if (status !== expectedStatus) throw new BuildError(`dexheap ${args.join(" ")} exited with ${status}.`);
}

async function compileToDex(): Promise<Uint8Array> {
  const platform = await androidJar();
  return withScratchDirectory((classes) => {
    const sources = listFiles(SOURCES, ".java").map((path) => join(SOURCES, path));
    const errors = javac(findJdk(), ["-cp", platform, "-d", classes, ...sources]);
    if (errors.length > 0) throw new BuildError(errors.map(({ text }) => text).join(""));
    const dex = join(classes, "classes.dex");
    dexheap(["dx", classes, "-o", dex]);
    return readFileSync(dex);
  });
}

function exportText(): string {
  const expenses = Array.from({ length: EXPENSES }, (_, id) => ({
    id,
    date: new Date(Date.UTC(2015, 0, 1, id)).toISOString(),
    category: CATEGORIES[id % CATEGORIES.length],
    cents: (id * 7919) % 20_000,
    note: `Receipt ${id}`,
    tags: ["card", "synced"],
  }));
  return `[\n${expenses.map((expense) => JSON.stringify(expense)).join(",\n")}\n]\n`;
}

/** Returns the size of the export. */
export async function prepareImporter(): Promise<number> {
  writeAtomically(APK, packApk(PACKAGE, { "classes.dex": await compileToDex() }));
  const text = exportText();
  writeAtomically(EXPORT, text);
  return text.length;
}
