import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readInput, writeFiles } from "../../src/cli/files.ts";
import type { FileTree } from "../../src/formats/apk/file-tree.ts";
import { scratchDirectory } from "./scratch.ts";

test("a directory on the class path gives nothing from outside itself", (context) => {
  const directory = scratchDirectory(context, { "classes/a/b.txt": "in", "classes2/other.txt": "out" });
  symlinkSync(join(directory, "classes2"), join(directory, "classes/link"), "junction");
  const tree = readInput(join(directory, "classes")) as FileTree;
  assert.deepEqual(tree.names(), ["a/b.txt"]);
  assert.deepEqual(tree.read("a/b.txt"), new TextEncoder().encode("in"));
  const outside = ["../classes2/other.txt", "link/other.txt", join(directory, "classes2/other.txt")];
  for (const path of [...outside, "../classes/a/b.txt", "a", "", "a\0"]) assert.equal(tree.read(path), undefined, path);
});

test("if one file cannot be written, none is", (context) => {
  const directory = scratchDirectory(context, { file: "" });
  const files = new Map(["a.dex", "file/b.dex"].map((path) => [join(directory, path), new Uint8Array(1)]));
  assert.throws(() => writeFiles(files), { code: "cannot-write", message: /b\.dex/ });
  assert.deepEqual(readdirSync(directory), ["file"]);
});
