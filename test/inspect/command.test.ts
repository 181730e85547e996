import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync, zipSync } from "fflate";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import { sourceNameOf } from "../../src/analysis/graph/heap-class.ts";
import { DumpBuilder, totalsOfClass } from "../analysis/dump-builder.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { compileAlbum, dexheap, inspectFile, succeeded } from "./programs.ts";

const FAILURE =
  "java.lang.OutOfMemoryError: Failed to allocate a 24 byte allocation with 0 free bytes and 0B until OOM";

function dumpOf(className = "Item"): Uint8Array {
  const dump = new DumpBuilder();
  dump.defineClass(className, { fields: { name: "L" } });
  for (let i = 0; i < 500; i++) dump.root(dump.instance(className, { name: dump.string(String(i ** 3)) }));
  return dump.build();
}

test("a dump reads the same gzipped, zipped and from standard input", async (context) => {
  const bytes = dumpOf();
  const zip = zipSync({ "notes.txt": Buffer.from("hi"), "dumps/a.hprof": bytes });
  const directory = scratchDirectory(context, { plain: bytes, gzipped: gzipSync(bytes), zipped: zip });
  const { classes } = await inspectFile(join(directory, "plain"));
  assert.equal(totalsOfClass({ classes }, "Item").instances, 500);
  for (const name of ["gzipped", "zipped"])
    assert.deepEqual((await inspectFile(join(directory, name))).classes, classes);
  const piped = spawnSync(process.execPath, [CLI, "inspect", "-", "--json"], {
    input: gzipSync(bytes),
    encoding: "utf8",
  });
  assert.deepEqual(JSON.parse(piped.stdout).classes, classes);
});

test("a gzipped dump that was cut short gives what is whole, and a warning", async (context) => {
  const packed = gzipSync(dumpOf());
  const directory = scratchDirectory(context, { cut: packed.subarray(0, packed.length >> 1) });
  const { exit, stdout, stderr } = await dexheap("inspect", join(directory, "cut"), "--json");
  const { instances } = totalsOfClass(JSON.parse(stdout), "Item");
  assert.ok(exit === 0 && instances > 100 && instances < 500, `${exit} ${instances}`);
  assert.match(stderr, /cut short/);
});

test("an error can be pasted as the argument", async () => {
  const [{ requestedBytes, explanation }] = JSON.parse(
    await succeeded(dexheap("inspect", FAILURE, "--json")),
  ).outOfMemory;
  assert.equal(requestedBytes, 24);
  assert.match(explanation, /^The heap was full/);
});

test("names from a dump can neither command the terminal nor spoil the JSON", async (context) => {
  const name = "A\x1b[2J\x9b\nB";
  const path = join(scratchDirectory(context, { "a.hprof": dumpOf(name) }), "a.hprof");
  assert.match(await succeeded(dexheap("inspect", path)), / A\\x1b\[2J\\x9b\\nB\n/);
  assert.equal(totalsOfClass(await inspectFile(path), name).instances, 500);
});

test("what cannot be inspected is refused with its name and the cause, and no report is left", async (context) => {
  const files = {
    empty: "",
    prose: "nothing about the heap\n",
    binary: new Uint8Array(64),
    "app.apk": zipSync({ a: new Uint8Array(1), b: new Uint8Array(1) }),
    header: dumpOf().subarray(0, 40),
    "bad.gz": Uint8Array.from([0x1f, 0x8b, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9]),
  };
  const causes = [
    /is empty/,
    /has no GC/,
    /neither/,
    /no \.hprof/,
    /before its first object/,
    /cannot be unpacked/,
    /no such file/,
  ];
  const directory = scratchDirectory(context, files);
  for (const [index, name] of [...Object.keys(files), "absent"].entries()) {
    const { exit, stderr } = await dexheap("inspect", join(directory, name), "--report", join(directory, "r.html"));
    assert.ok(exit === 2 && stderr.includes(name) && causes[index].test(stderr), stderr);
  }
  assert.equal(readdirSync(directory).length, Object.keys(files).length);
});

const jmap = join(dirname(findJdk().java), "jmap");

test("the count of every class equals jmap's on a HotSpot dump", { skip: !existsSync(jmap) }, async (context) => {
  const path = join(scratchDirectory(context, {}), "jvm.hprof");
  const jvm = spawn(findJdk().java, [
    "-XX:+UseSerialGC",
    "-XX:MarkSweepDeadRatio=0",
    "-Xshare:off",
    "-Xint",
    "-cp",
    await compileAlbum(),
    "Album",
    "wait",
  ]);
  context.after(() => void jvm.kill());
  await once(jvm.stdout, "data");
  const attach = (option: string): Promise<string> => succeeded(runProcess(jmap, [option, String(jvm.pid)]));
  // The first collection lets cleaners run, and attaching makes objects of its own.
  await attach("-histo:live");
  await attach(`-dump:live,format=b,file=${path}`);
  const rows = [...(await attach("-histo:live")).matchAll(/^ *\d+: +(\d+) +(\d+) +(\S+)/gm)];
  const { classes } = await inspectFile(path);
  // A hidden class's name ends with its address, after a slash in one and a plus in the other.
  const counts = (entries: [string, number][]): Map<string, number> =>
    new Map(entries.map(([name, count]) => [name.replace(/[.+/]0x/, "/"), count]));
  assert.ok(rows.length > 100);
  assert.deepEqual(
    counts(classes.map(({ name, instances }) => [name, instances])),
    counts(rows.map(([, count, , name]) => [sourceNameOf(name), Number(count)])),
  );
  for (const name of ["Album$Photo", "[B", "java.lang.String"]) {
    assert.equal(
      totalsOfClass({ classes }, sourceNameOf(name)).shallowBytes,
      Number(rows.find((row) => row[3] === name)![2]),
    );
  }
});
