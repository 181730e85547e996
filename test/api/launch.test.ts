import assert from "node:assert/strict";
import { test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { packApk } from "../../examples/apk.ts";
import { MB } from "../../src/android/sizes.ts";
import { openInput } from "../../src/api/inputs/class-path.ts";
import type { InputFile } from "../../src/api/inputs/input.ts";
import { type LaunchOptions, prepareLaunch } from "../../src/api/launch.ts";
import type { ClassFile } from "../../src/formats/classfile/model.ts";
import { dexOf, mainClass, plainClass } from "./programs.ts";

const dex = (...classes: ClassFile[]): InputFile => ({ name: "classes.dex", bytes: dexOf(...classes) });
const apk = (largeHeap: boolean): InputFile => ({
  name: "app.apk",
  bytes: packApk("a.b", { "classes.dex": dexOf(mainClass("Main")) }, { kind: "boolean", value: largeHeap }),
});
const mainOf = (inputs: InputFile[], name?: string): string => prepareLaunch({ inputs, mainClass: name }).mainClass;
const limitOf = (options: LaunchOptions): number => prepareLaunch(options).heap.growthLimitBytes / MB;

test("the first APK's manifest chooses the limit, unless an option does", () => {
  assert.equal(limitOf({ inputs: [dex(mainClass("Main"))] }), 256);
  assert.equal(limitOf({ inputs: [dex(plainClass("A")), apk(true), apk(false)] }), 512);
  assert.equal(limitOf({ inputs: [apk(false), apk(true)] }), 256);
  assert.equal(limitOf({ inputs: [apk(true)], largeHeap: false }), 256);
  assert.equal(limitOf({ inputs: [apk(false)], largeHeap: true }), 512);
});

test("a heap that the VM cannot hold is refused", () => {
  assert.throws(() => limitOf({ inputs: [apk(false)], heap: { heapSizeBytes: 4096 * MB } }), {
    code: "heap-too-large",
  });
});

test("the main class is the only one in the first input that has any", () => {
  const library = dex(mainClass("lib/Tool"), mainClass("lib/Shell"));
  assert.equal(mainOf([dex(plainClass("A")), dex(plainClass("B"), mainClass("a/Main")), library]), "a.Main");
  assert.throws(() => mainOf([library]), { code: "main-ambiguous", message: /lib\.Shell, lib\.Tool/ });
  assert.throws(() => mainOf([dex(plainClass("A"))]), { code: "main-none" });
});

test("a jar's manifest settles which of several it is", () => {
  const files = {
    "classes.dex": dexOf(mainClass("A"), mainClass("B")),
    "META-INF/MANIFEST.MF": strToU8("Main-Class: B\n"),
  };
  assert.equal(mainOf([{ name: "a.jar", bytes: zipSync(files) }]), "B");
});

test("a named class may be spelled three ways, and may inherit its main", () => {
  const inputs = [dex(plainClass("a/Sub", "a/Base")), dex(mainClass("a/Base"), plainClass("a/Other"))];
  for (const name of ["a.Sub", "a/Sub", "La/Sub;"]) assert.equal(mainOf(inputs, name), "a.Sub");
  assert.throws(() => mainOf(inputs, "a.Other"), { code: "main-method-missing" });
  assert.throws(() => mainOf(inputs, "sub.class"), { code: "class-not-found", remedy: "Did you mean a.Sub?" });
});

test("in an APK the lower-numbered dex wins, and later ones stay packed until needed", () => {
  const files = {
    "classes4.dex": strToU8("damaged"),
    "classes3.dex": dexOf(plainClass("Twice", "Third")),
    "classes.dex": dexOf(plainClass("A")),
    "classes2.dex": dexOf(plainClass("Twice", "Second")),
  };
  const source = openInput({ name: "app.apk", bytes: zipSync(files) });
  assert.equal(source.findClass("LTwice;")?.superclass, "LSecond;");
  assert.throws(() => source.findClass("LAbsent;"), { name: "InputError", message: /app\.apk!\/classes4\.dex/ });
});

test("a file of another kind is refused by name, whatever its extension", () => {
  for (const content of ["", "<html>", "vdex027"]) {
    assert.throws(() => openInput({ name: "x.apk", bytes: strToU8(content) }), {
      code: "foreign-file",
      message: /^x\.apk/,
    });
  }
  assert.throws(() => openInput({ name: "x.aab", bytes: zipSync({ "BundleConfig.pb": strToU8("") }) }), {
    code: "app-bundle",
  });
});
