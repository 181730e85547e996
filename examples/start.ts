// `npm start`: imports a large JSON export past a phone's limit, then asks `fit` about two ways of doing it.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findJdk } from "../scripts/build/jdk/find.ts";
import { javac } from "../scripts/build/jdk/javac.ts";
import { BuildError } from "../scripts/support/bundle.js";
import { listFiles, withScratchDirectory, writeAtomically } from "../scripts/support/files.ts";
import { CLI } from "../scripts/support/product.ts";
import { androidJar } from "../test/support/android-jar.ts";
import { packApk } from "./apk.ts";

const SOURCES = "examples/importer";
const PACKAGE = "com.example.importer";
const APK = ".cache/examples/importer.apk";
const EXPORT = ".cache/examples/export.json";
const REPORT = ".cache/examples/fit.html";
const EXIT_UNCAUGHT = 1;
const EXPENSES = 160_000;
const CATEGORIES = ["books", "food", "rent", "travel"];

function dexheap(args: string[], expectedStatus = 0): void {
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

function show(title: string, command: "fit" | "run", method: string, flags: string[], expectedStatus = 0): void {
  const args = [command, APK, "--method", `${PACKAGE}.Importer.${method}`, "--input", EXPORT, ...flags, "--", EXPORT];
  console.log(`\n${title}\n$ node bin/dexheap.js ${args.join(" ")}`);
  dexheap(args, expectedStatus);
}

writeAtomically(APK, packApk(PACKAGE, { "classes.dex": await compileToDex() }));
const text = exportText();
writeAtomically(EXPORT, text);
console.log(`The app in ${SOURCES} imports a JSON export of ${Math.round(text.length / 2 ** 20)} MB.`);
show("1. Parsed whole, on an Android Go phone:", "run", "importWhole", ["--device", "go-edition"], EXIT_UNCAUGHT);
show("2. The same with largeHeap:", "run", "importWhole", ["--device", "go-edition", "--large-heap"]);
show("3. On which phones does it fit?", "fit", "importWhole", ["--report", REPORT]);
show("4. Streamed instead, on a phone with 512 MB:", "fit", "importStreamed", ["--device", "phone-hdpi-512"]);
console.log(`\nOpen ${REPORT} to see the heap of the third over time.`);
