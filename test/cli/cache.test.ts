import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import { unzipSync } from "fflate";
import { CLI } from "../../scripts/support/product.ts";
import { CacheStore, digestOf } from "../../src/cli/cache/store.ts";
import { compileJava } from "../support/vms.ts";
import { scratchDirectory } from "./scratch.ts";

async function jarPrinting(word: string): Promise<Uint8Array> {
  const source = `public class Main {
    static class Rare { static String word() { return "rare"; } }
    public static void main(String[] args) {
      java.util.function.Supplier<String> word = () -> args.length > 0 ? Rare.word() : "${word}";
      System.out.print(word.get());
    }
  }`;
  return readFileSync(await compileJava(new Map([["Main.java", source]])));
}

const [ONE, TWO] = [await jarPrinting("one"), await jarPrinting("two")];
const inputs = scratchDirectory({ after }, { "one.jar": ONE });

function run(cache: string, input: string, ...args: string[]): string {
  const env = { ...process.env, DEXHEAP_CACHE: cache };
  const result = spawnSync(process.execPath, [CLI, "-cp", input, "Main", ...args], { cwd: inputs, env });
  assert.deepEqual([result.status, String(result.stderr)], [0, ""]);
  return String(result.stdout);
}

/** A cache that has seen one run, and its only file. */
function warmCache(context: TestContext): [string, string] {
  const cache = scratchDirectory(context, {});
  assert.equal(run(cache, "one.jar"), "one");
  assert.equal(readdirSync(cache).length, 1);
  return [cache, join(cache, readdirSync(cache)[0])];
}

test("a jar is known by its content, and only the classes that run are converted, once", (context) => {
  const [cache, file] = warmCache(context);
  const before = statSync(file);
  writeFileSync(join(inputs, "copy.jar"), ONE);
  assert.equal(run(cache, "copy.jar"), "one");
  assert.deepEqual([statSync(file).ino, readdirSync(cache).length], [before.ino, 1]);
  assert.equal(run(cache, "copy.jar", "rare"), "rare");
  assert.ok(statSync(file).size > before.size);
  writeFileSync(join(inputs, "copy.jar"), TWO);
  assert.equal(run(cache, "copy.jar"), "two");
});

test("a class that changes in a directory is converted again", (context) => {
  const cache = scratchDirectory(context, {});
  mkdirSync(join(inputs, "classes"));
  for (const [word, jar] of Object.entries({ one: ONE, two: TWO })) {
    writeFileSync(join(inputs, "classes/Main.class"), unzipSync(jar)["Main.class"]);
    assert.equal(run(cache, "classes"), word);
  }
});

test("a method is verified again when a class that it relied on has changed", async (context) => {
  const compile = async (main: string, child: string) => {
    const source = `class Parent { int value = 7; } class Child ${child} {} public class Main { ${main} }`;
    return unzipSync(readFileSync(await compileJava(new Map([["Main.java", source]]))));
  };
  const main = `static int valueOf(Parent parent) { return parent.value; }
    static int use() { return valueOf(new Child()); }
    public static void main(String[] args) {
      try { System.out.print(use()); } catch (VerifyError e) { System.out.print("rejected"); }
    }`;
  const [related, unrelated] = [await compile(main, "extends Parent"), await compile("", "")];
  const [cache, classes] = [scratchDirectory(context, {}), scratchDirectory(context, related)];
  assert.equal(run(cache, classes), "7");
  writeFileSync(join(classes, "Child.class"), unrelated["Child.class"]);
  assert.equal(run(cache, classes), "rejected");
});

test("a damaged file is rebuilt", (context) => {
  const [cache, file] = warmCache(context);
  const whole = readFileSync(file);
  for (const damaged of [whole.subarray(0, 100), whole.with(-1, whole.at(-1)! ^ 1), ""]) {
    writeFileSync(file, damaged);
    assert.equal(run(cache, "one.jar"), "one");
    assert.deepEqual(readFileSync(file), whole);
  }
});

test("a program runs when the cache is off, or cannot be written", () => {
  const before = readdirSync(inputs);
  for (const cache of ["off", join(inputs, "one.jar", "below-a-file")]) assert.equal(run(cache, "one.jar"), "one");
  assert.deepEqual(readdirSync(inputs), before);
});

test("the least recently used file makes way, and other people's files stay", (context) => {
  const directory = scratchDirectory(context, { "notes.txt": new Uint8Array(4 << 20) });
  const store = new CacheStore(directory, 3 << 20);
  const keys = ["a", "b", "c"].map((name) => digestOf(name));
  for (const [age, key] of keys.slice(0, 2).entries()) {
    store.write(key, new Uint8Array(1 << 20));
    utimesSync(join(directory, `${key}.cache`), age, age);
  }
  store.read(keys[0]);
  store.write(keys[2], new Uint8Array(1 << 20));
  assert.deepEqual(
    keys.map((key) => store.read(key)?.length),
    [1 << 20, undefined, 1 << 20],
  );
  assert.ok(readdirSync(directory).includes("notes.txt"));
});
