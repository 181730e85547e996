import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { convertToDex } from "../../src/api/convert.ts";
import { readInput } from "../../src/cli/files.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexheapIn, jarOfSources } from "./guest.ts";

/** Only javac sees these. */
const absent = await jarOfSources({
  "android.view.View": "package android.view; public class View { public static void touch() {} }",
  "lost.Helper": "package lost; public class Helper { public static void help() {} }",
});
const payload = await jarOfSources({
  Hidden: `public class Hidden { public static String name() { return "unpacked"; } }`,
});
const app = await jarOfSources(
  {
    "a.Crypt": `package a; public class Crypt {
      static int calls;
      final String prefix;
      Crypt(String prefix) { this.prefix = prefix; }
      String tag(String text) { return prefix + text; }
      static String open(byte[] data, int key) {
        for (int i = 0; i < data.length; i++) data[i] ^= key;
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        return new String(data) + "@" + caller.getClassName() + "." + caller.getMethodName() + ":" + caller.getLineNumber();
      }
      static String echo(String text) { System.out.println("noise"); return text; }
      static byte[] bytes(byte[] data) { return data; }
      static long wide(long value) { return value + 1; }
      static int pick(int value) { return 1; }
      static int pick(String value) { return 2; }
      static int count() { return ++calls; }
      static int step(String what) {
        if (what.equals("throw")) throw new IllegalStateException("two\\nlines");
        if (what.equals("gap")) android.view.View.touch();
        if (what.equals("exit")) System.exit(9);
        while (what.equals("spin")) {}
        return count();
      }
      static void helped() { lost.Helper.help(); System.loadLibrary("fast"); quick(); }
      static native void quick();
      static Object unpack(byte[] dex) throws Exception {
        ClassLoader loader = new dalvik.system.InMemoryDexClassLoader(java.nio.ByteBuffer.wrap(dex), null);
        return loader.loadClass("Hidden").getMethod("name").invoke(null);
      }
    }`,
    "a.Screen": `package a; public class Screen extends android.view.View {
      void draw() { Crypt.open(new byte[] {105, 104}, 1); }
    }`,
    "a.User": `package a; public class User {
      static final int KEY = Integer.parseInt("2");
      static final byte[][] TABLE = {{99}, {96, 97}};
      static int changing = 1;
      static void table() { Crypt.open(TABLE[1], KEY); }
      static void sum() { byte[] data = new byte[2]; data[0] = 'x'; data[1] = 'y'; int key = 5; Crypt.open(data, key ^ 5); }
      static void nested() { Crypt.open(Crypt.open("b".getBytes(), 3).getBytes(), 0); }
      static void parameter(int key) { Crypt.open(new byte[0], key); }
      static void branch(boolean flag) { Crypt.open(new byte[0], flag ? 1 : 2); }
      static void escaped() { byte[] data = {1}; java.util.Arrays.fill(data, (byte) 7); Crypt.open(data, 0); }
      static void aliased(boolean flag) { byte[] data = {1}; (flag ? data : new byte[1])[0] = 9; Crypt.open(data, 0); }
      static void reassigned() { changing++; Crypt.open(new byte[0], changing); }
    }`,
  },
  [absent],
);

const directory = scratchDirectory(
  { after },
  {
    "steps.txt":
      "\uFEFF$ cat steps.txt\r\nfine\r\nthrow\r\n\r\ngap\r\nspin\r\n[1, 2]\r\nstill fine\r\nexit\r\nnew VM\r\n",
    "mixed.txt": `a.Crypt.echo "two words"\n{"method": "a.Crypt.tag", "this": ["<"], "args": ["x"]}\n{"method": 1\na.Crypt.nothing\n`,
    "mapping.txt": `com.example.Vault -> a.Crypt:\n    int add(int) -> pick\n    int length(java.lang.String) -> pick\n    1:99:int advance(java.lang.String):501:599 -> step\n`,
  },
);
const dexheap = dexheapIn(directory);
const call = (method: string, ...args: string[]) => dexheap("call", app, "--method", method, "--", ...args);

test("stdout holds the bare result, and arguments are read by their parameter's type", () => {
  const { stdout, stderr, status } = call("a.Crypt.echo", "hex:007");
  assert.deepEqual([stdout, stderr, status], ["hex:007\n", "noise\n", 0]);
  assert.equal(call("a.Crypt.bytes", "base64:AP8").stdout, "00ff\n");
  assert.equal(call("a.Crypt.pick(I)I", "0xffffffff").stdout, "1\n");
  const json = dexheap("call", app, "--method", "a.Crypt.wide", "--json", "--", "9007199254740992").stdout;
  assert.match(json, /"result": 9007199254740993\n/);
});

test("an ambiguous method, a bad argument or a missing receiver is exit 2, with what to write", () => {
  const refusals = [call("a.Crypt.pick", "5"), call("a.Crypt.bytes", "00ff"), call("a.Crypt.tag", "x")];
  assert.deepEqual(
    refusals.map(({ status }) => status),
    [2, 2, 2],
  );
  assert.match(refusals[0].stderr, /a\.Crypt\.pick\(int\)\n {2}a\.Crypt\.pick\(java\.lang\.String\)/);
  assert.match(refusals[1].stderr, /hex:00ff/);
  assert.match(refusals[2].stderr, /--this/);
});

test("a gap is exit 69 by name, and an endless loop exit 124", () => {
  const gap = call("a.Crypt.step", "gap");
  assert.deepEqual(
    [gap.status, gap.stderr],
    [69, "dexheap: not supported: the class android.view.View, needed by int a.Crypt.step(java.lang.String).\n"],
  );
  assert.equal(dexheap("call", app, "--method", "a.Crypt.step", "--timeout", "100ms", "--", "spin").status, 124);
});

test("a batch shares one VM, and an item that fails costs only itself", () => {
  const { stdout, status } = dexheap(
    "call",
    app,
    "--method",
    "a.Crypt.step",
    "--batch",
    "steps.txt",
    "--max-steps",
    "1e6",
  );
  const lines = stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split(":")[0]);
  assert.deepEqual(lines, ["1", "! threw", "! unsupported", "! limit", "! invalid", "2", "! exited", "1"]);
  assert.equal(status, 69);
  const { calls } = JSON.parse(dexheap("call", app, "--batch", "mixed.txt", "--json").stdout);
  assert.deepEqual(
    calls.map((each: { result?: string; outcome: string }) => each.result ?? each.outcome),
    ["two words", "<x", "invalid", "invalid"],
  );
});

test("every call site with constant arguments runs under its real caller, and the rest say why not", () => {
  const { sites, unresolved } = JSON.parse(
    dexheap("call", app, "--method", "a.Crypt.open", "--all-call-sites", "--json").stdout,
  );
  assert.deepEqual(sites.map(({ args, result }: { args: unknown[]; result: string }) => [args[1], result]).sort(), [
    [0, "a@a.User.nested:7@a.User.nested:7"],
    [0, "xy@a.User.sum:6"],
    [1, "hi@a.Screen.draw:2"],
    [2, "bc@a.User.table:5"],
    [3, "a@a.User.nested:7"],
  ]);
  const reasons = Object.fromEntries(
    unresolved.map(({ caller, reason }: Record<string, string>) => [caller.match(/(\w+)\(/)![1], reason]),
  );
  assert.deepEqual(Object.keys(reasons).sort(), ["aliased", "branch", "escaped", "parameter", "reassigned"]);
  assert.match(reasons.parameter, /^argument 2 .* parameter of the caller/);
  assert.match(reasons.reassigned, /static field changing/);
});

test("code that the app unpacks is saved", () => {
  const [dex] = convertToDex([readInput(payload)]).dexFiles.values();
  const argument = `base64:${Buffer.from(dex).toString("base64")}`;
  assert.equal(
    dexheap("call", app, "--method", "a.Crypt.unpack", "--save-loaded-dex", "out", "--", argument).stdout,
    "unpacked\n",
  );
  const saved = readdirSync(join(directory, "out")).map(
    (name) => new Uint8Array(readFileSync(join(directory, "out", name))),
  );
  assert.deepEqual(saved, [dex]);
});

test("a mapping gives the names from before R8, both ways", () => {
  const mapped = (method: string, argument: string) =>
    dexheap("call", app, "--mapping", "mapping.txt", "--method", method, "--", argument);
  const { stdout } = dexheap("dump", app, "--mapping", "mapping.txt", "--class", "com.example.Vault");
  assert.match(stdout, /^\.method static length\(Ljava\/lang\/String;\)I$/m);
  assert.match(stdout, /Lcom\/example\/Vault;->calls:I/);
  assert.equal(mapped("com.example.Vault.length", "5").stdout, "2\n");
  assert.match(
    mapped("com.example.Vault.advance", "throw").stderr,
    /\tat com\.example\.Vault\.advance\(Vault\.java:518\)/,
  );
});

test("check lists what an entry point can reach and we lack, and nothing else", () => {
  const check = (...flags: string[]) => dexheap("check", app, "--json", ...flags);
  const names = (lacks: { name: string }[]): string[] => lacks.map(({ name }) => name);
  assert.equal(check("--method", "a.User.table").status, 0);
  const helped = JSON.parse(check("--method", "a.Crypt.helped").stdout);
  assert.deepEqual([helped.classes, helped.nativeLibraries, helped.nativeMethods, helped.notOnClassPath].map(names), [
    [],
    ["fast"],
    ["a.Crypt.quick()"],
    ["lost.Helper"],
  ]);
  const { stdout, status } = check("--verify");
  const { classes, methods, verification } = JSON.parse(stdout);
  assert.deepEqual([status, names(classes), classes[0].uses], [1, ["android.view.View"], 3]);
  assert.deepEqual(names(methods).sort(), ["android.view.View.<init>()", "android.view.View.touch()"]);
  assert.deepEqual(verification, {
    classes: 3,
    verified: 2,
    unloadable: [{ name: "a.Screen", missing: "android.view.View" }],
    rejected: [],
  });
});
