import assert from "node:assert/strict";
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bundleScript } from "../../scripts/support/bundle.js";
import { runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import { readInput } from "../../src/cli/files.ts";
import { writeFiles } from "../../src/cli/outputs.ts";
import type { FileTree } from "../../src/formats/apk/file-tree.ts";
import { classFiles } from "../fuzz/seeds.ts";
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

test("Ctrl-C in the middle of a file keeps the old one, leaves nothing else, and still ends the process", async (context) => {
  const directory = scratchDirectory(context, { "a.hprof": "old" });
  const { path } = await bundleScript("test/cli/interrupted-writer.ts");
  const { exit, stderr } = await runProcess(process.execPath, [path, join(directory, "a.hprof")]);
  assert.deepEqual([exit, stderr], ["SIGINT", ""]);
  assert.deepEqual(readdirSync(directory), ["a.hprof"]);
  assert.equal(readFileSync(join(directory, "a.hprof"), "utf8"), "old");
});

const inShell = (directory: string, line: string): SpawnSyncReturns<string> =>
  spawnSync("bash", ["-c", `dexheap() { "$0" ${CLI} "$@"; }; set -o pipefail; ${line}`, process.execPath], {
    cwd: directory,
    encoding: "utf8",
  });

test("a file that does not fit on the disk is named, and the old one stays", async (context) => {
  const directory = scratchDirectory(context, { "a.dex": "old", "A.class": (await classFiles())[0] });
  const { status, stderr } = inShell(directory, "ulimit -f 0; dexheap dx A.class -o a.dex");
  assert.deepEqual([status, readdirSync(directory)], [2, ["A.class", "a.dex"]]);
  assert.match(stderr, /^dexheap: Cannot write a\.dex: it would be larger/);
  assert.equal(readFileSync(join(directory, "a.dex"), "utf8"), "old");
});

test("output to a full disk is an error, and to a closed pipe is not", { skip: !existsSync("/dev/full") }, () => {
  const full = inShell(".", "dexheap devices > /dev/full");
  assert.equal(full.status, 2);
  assert.match(full.stderr, /^dexheap: Cannot write standard output \(ENOSPC/);
  const closed = inShell(".", "dexheap devices | true");
  assert.deepEqual([closed.status, closed.stderr], [0, ""]);
});

test("a pipe is read as a file is, and one that never ends is refused", async (context) => {
  const directory = scratchDirectory(context, { "A.class": (await classFiles())[0] });
  assert.equal(
    inShell(directory, "dexheap dump <(cat A.class)").stdout,
    inShell(directory, "dexheap dump A.class").stdout,
  );
  assert.match(
    inShell(directory, "dexheap call A.class --batch - < <(yes)").stderr,
    /Standard input goes on past the limit/,
  );
});
