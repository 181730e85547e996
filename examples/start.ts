// `npm start`: packs examples/gallery into two APKs that differ only in android:largeHeap, and runs both.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findJdk } from "../scripts/build/jdk/find.ts";
import { javac } from "../scripts/build/jdk/javac.ts";
import { BuildError } from "../scripts/support/bundle.js";
import { listFiles, withScratchDirectory, writeAtomically } from "../scripts/support/files.ts";
import { CLI } from "../scripts/support/product.ts";
import { packApk } from "./apk.ts";

const SOURCES = "examples/gallery";
const OUTPUT = ".cache/examples";
const PACKAGE = "com.example.gallery";
const PHOTOS = "7";

function dexheap(args: string[], expectedExitCode: number): void {
  const { status } = spawnSync(process.execPath, [CLI, ...args], { stdio: "inherit" });
  if (status !== expectedExitCode) {
    throw new BuildError(`dexheap ${args.join(" ")} exited with ${status}, not with ${expectedExitCode}.`);
  }
}

function compileToDex(): Promise<Uint8Array> {
  return withScratchDirectory((classes) => {
    const sources = listFiles(SOURCES, ".java").map((path) => join(SOURCES, path));
    const errors = javac(findJdk(), ["-d", classes, ...sources]);
    if (errors.length > 0) throw new BuildError(errors.map(({ text }) => text).join(""));
    const dex = join(classes, "classes.dex");
    dexheap(["dx", classes, "-o", dex], 0);
    return readFileSync(dex);
  });
}

function show(title: string, fileName: string, apk: Uint8Array, expectedExitCode: number): void {
  const path = `${OUTPUT}/${fileName}`;
  writeAtomically(path, apk);
  const args = ["run", path, "--", PHOTOS];
  console.log(`\n${title}\n$ node bin/dexheap.js ${args.join(" ")}`);
  dexheap(args, expectedExitCode);
}

const files = { "classes.dex": await compileToDex() };
console.log(`The app in ${SOURCES} holds ${PHOTOS} photos of 12 megapixels at once.`);
show("1. Within a phone's normal limit, it runs out of memory.", "gallery.apk", packApk(PACKAGE, files), 1);
const largeApk = packApk(PACKAGE, files, { kind: "boolean", value: true });
show('2. With android:largeHeap="true" in its manifest, it fits.', "gallery-large-heap.apk", largeApk, 0);
