import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { javac } from "../../scripts/build/jdk/javac.ts";
import { withScratchDirectory } from "../../scripts/support/files.ts";
import { convertToDex } from "../../src/api/convert.ts";
import { disassemble } from "../../src/api/disassemble.ts";
import { openInput } from "../../src/api/inputs/class-path.ts";
import type { InputFile } from "../../src/api/inputs/input.ts";
import { prepareLaunch } from "../../src/api/launch.ts";

const SOURCE = `package android.demo;
class App { public static void main(String[] args) { Runnable task = () -> {}; task.run(); } }
class Widget { void draw() { throw new RuntimeException("Stub!"); } void fail() { throw new RuntimeException("no"); } }`;
const APP = "android/demo/App.class";
const WIDGET = "android/demo/Widget.class";

const [app, widget] = await withScratchDirectory((directory) => {
  writeFileSync(join(directory, "App.java"), SOURCE);
  assert.deepEqual(javac(findJdk(), ["-d", ".", "App.java"], directory), []);
  return [APP, WIDGET].map((path) => new Uint8Array(readFileSync(join(directory, path))));
});
const jar = (files: Record<string, Uint8Array>): InputFile => ({ name: "a.jar", bytes: zipSync(files) });

test("a jar's classes are converted one at a time, each with its lambdas", () => {
  const source = openInput(jar({ [APP]: app, [WIDGET]: widget.subarray(0, 40) }));
  assert.equal(source.findClass("Landroid/demo/App$$Lambda$0;"), undefined);
  for (const descriptor of ["Landroid/demo/App$$Lambda$1;", "Landroid/demo/App;"]) {
    assert.equal(source.findClass(descriptor)?.descriptor, descriptor);
  }
  assert.equal(source.findClass("Landroid/demo/App$$Lambda$2;"), undefined);
  assert.throws(() => source.findClass("Landroid/demo/Widget;"), { name: "InputError", message: /Widget\.class/ });
});

test("an AAR has the classes of classes.jar and of libs", () => {
  const files = {
    "AndroidManifest.xml": strToU8("<manifest/>"),
    "classes.jar": zipSync({ [APP]: app }),
    "libs/w.jar": zipSync({ [WIDGET]: widget }),
  };
  const { classPath, mainClass } = prepareLaunch({ inputs: [jar(files)] });
  assert.equal(mainClass, "android.demo.App");
  assert.ok(classPath[0].findClass("Landroid/demo/Widget;"));
});

test("a loose class file is known by the name inside it", () => {
  assert.equal(prepareLaunch({ inputs: [{ name: "x.class", bytes: app }] }).mainClass, "android.demo.App");
});

test("classes under the wrong root are pointed out", () => {
  assert.throws(() => prepareLaunch({ inputs: [jar({ [`main/${APP}`]: app })] }), { code: "class-misplaced" });
});

test("a platform stub reports itself as unsupported, and other methods are left alone", () => {
  const [text] = disassemble([jar({ [WIDGET]: widget })], "android.demo.Widget");
  assert.match(text, /"android\.demo\.Widget\.draw"[\s\S]*dexheap\/vm\/Vm.*unsupported/);
  assert.doesNotMatch(text, /Stub!|"android\.demo\.Widget\.fail"/);
});

test("conversion takes each class once, and keeps resources but not signatures", () => {
  const first = jar({ [WIDGET]: widget, "a.txt": strToU8("first"), "META-INF/KEY.RSA": strToU8("") });
  const { dexFiles, resources } = convertToDex([first, jar({ [WIDGET]: widget, "a.txt": strToU8("second") })]);
  const dex = { name: "classes.dex", bytes: dexFiles.get("classes.dex")! };
  assert.deepEqual(
    openInput(dex)
      .classes()
      .map(({ descriptor }) => descriptor),
    ["Landroid/demo/Widget;"],
  );
  assert.deepEqual(resources(), new Map([["a.txt", strToU8("first")]]));
  assert.throws(() => convertToDex([dex]), { code: "already-dex" });
  assert.throws(() => convertToDex([jar({ "a.txt": strToU8("") })]), { code: "no-classes" });
});
