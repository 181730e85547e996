import assert from "node:assert/strict";
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { packApk } from "../../examples/apk.ts";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { javac } from "../../scripts/build/jdk/javac.ts";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import { scratchDirectory } from "./scratch.ts";

const SOURCE = `public class Main {
  public static void main(String[] args) {
    if (args.length == 0) throw new IllegalStateException("no arguments");
    if (args[0].equals("spin")) for (;;) {}
    if (args[0].equals("fill")) System.out.println(new byte[64 << 20].length);
    System.out.println(Runtime.getRuntime().maxMemory() + " " + System.getProperty("k") + " " + String.join("|", args));
    System.exit(7);
  }
}`;

const directory = scratchDirectory(
  { after },
  { "Main.java": SOURCE, "notes.dex": "hello", "empty.args": "", "run.args": "-Dk=v\r\n-cp classes\r\n" },
);
assert.deepEqual(javac(findJdk(), ["-d", "classes", "Main.java"], directory), []);

function dexheap(...args: string[]): SpawnSyncReturns<string> {
  const env = { ...process.env, DEXHEAP_DEBUG: "" };
  return spawnSync(process.execPath, [CLI, ...args], { cwd: directory, encoding: "utf8", env, timeout: PATIENCE_MS });
}

test("bad input gets exit code 2 and one line that names the cause", () => {
  const cases: [args: string[], message: RegExp][] = [
    [["run", "absent.apk"], /absent\.apk: there is no such file/],
    [["run", "notes.dex"], /notes\.dex is not a dex file/],
    [["run", "classes", "--main", "main"], /Did you mean Main\?/],
    [["run", "classes", "-Xmx1.5g"], /Invalid -Xmx option '-Xmx1\.5g'/],
    [["run", "classes", "--timeout", "soon"], /--timeout.*'soon'/],
    [["run", "classes", "--larg-heap"], /--large-heap/],
    [["run", "classes", "5000"], /5000.*after --/],
    [["dump", "classes", "-Xint"], /does not take '-Xint'/],
    [["dx", "classes", "notes.dex", "-o", "never.dex"], /notes\.dex/],
    [["app.apk"], /dexheap run app\.apk/],
    [["run", "classes", "-Xss8g"], /-Xss256m or less/],
    [["@empty.args"], /no command in .@empty\.args/],
  ];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = dexheap(...args);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, stderr);
    assert.match(stderr, /^dexheap: [^\n]+\n$/);
    assert.match(stderr, message);
  }
  assert.equal(existsSync(join(directory, "never.dex")), false);
});

test("help has examples, and is an error only when it was not asked for", () => {
  assert.match(dexheap("run", "--help").stdout, /-XmxSIZE[\s\S]*Examples:/);
  assert.deepEqual([dexheap("--help").status, dexheap().status], [0, 2]);
});

test("dx writes a file, an archive or a directory, and dump reads each back", () => {
  for (const output of ["out.dex", "out.jar", "out/dex"]) {
    assert.equal(dexheap("dx", "classes", "-o", output).status, 0);
    assert.match(dexheap("dump", output).stdout, /const-string.*"no arguments"/);
  }
});

test("dx gives the same figures as a table and as JSON", () => {
  const { stack, register } = JSON.parse(dexheap("dx", "classes", "--json").stdout);
  assert.ok([stack, register].flatMap(Object.values).every((figure) => figure > 0));
  assert.match(
    dexheap("dx", "classes", "--stats").stdout,
    new RegExp(`Instructions +${stack.instructions} +${register.instructions} `),
  );
});

test("run passes on arguments, properties, the limit and the exit code", () => {
  const { status, stdout } = dexheap("@run.args", "-Xmx32m", "Main", "--help", "a b");
  assert.deepEqual({ status, stdout }, { status: 7, stdout: "33554432 v --help|a b\n" });
});

test("an APK with largeHeap gets the large limit", (context) => {
  dexheap("dx", "classes", "-o", "apk.dex");
  const apk = packApk(
    "a.b",
    { "classes.dex": readFileSync(join(directory, "apk.dex")) },
    { kind: "boolean", value: true },
  );
  const path = join(scratchDirectory(context, { "app.apk": apk }), "app.apk");
  assert.equal(dexheap("run", path, "--", "x").stdout, "536870912 null x\n");
  assert.equal(dexheap("run", path, "--no-large-heap", "--", "x").stdout, "268435456 null x\n");
});

test("an uncaught exception is exit code 1, and OutOfMemoryError has ART's text", () => {
  assert.equal(dexheap("run", "classes").status, 1);
  const { status, stderr } = dexheap("run", "classes", "-Xmx16m", "--", "fill");
  assert.equal(status, 1);
  assert.match(stderr, /OutOfMemoryError: Failed to allocate a 67108880 byte allocation .* growth limit 16777216\n/);
});

test("a program that outlasts --timeout is exit code 124", () => {
  assert.equal(dexheap("run", "classes", "--timeout", "200ms", "--", "spin").status, 124);
});

test("fit says what to add when a class or a file is missing", () => {
  const source =
    "public class Lib { static class Part {} static void use() { new Part(); } static void read(java.io.File file) throws Exception { new java.io.FileReader(file); } }";
  writeFileSync(join(directory, "Lib.java"), source);
  assert.deepEqual(javac(findJdk(), ["-d", "lib", "Lib.java"], directory), []);
  assert.match(dexheap("fit", "lib/Lib.class").stderr, /--method CLASS\.NAME/);
  assert.match(dexheap("fit", "lib/Lib.class", "--method", "Lib.use").stderr, /jars that it depends on/);
  assert.match(dexheap("fit", "lib", "--method", "Lib.read", "--", "notes.dex").stderr, /--input FILE/);
});
