// APKs as shrinkers, packers and stores leave them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import { u16, u32, writeBinaryXml } from "../../examples/binary-xml.ts";
import { convertToDex } from "../../src/api/convert.ts";
import type { JavaObject } from "../../src/api/index.ts";
import { readInput } from "../../src/cli/files.ts";
import type { XmlAttribute, XmlElement } from "../../src/formats/apk/binary-xml.ts";
import type { ResourceValue } from "../../src/formats/apk/chunk.ts";
import { AndroidAttribute } from "../../src/formats/apk/manifest.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { resourcesOf, signed } from "../formats/apk/resource-builder.ts";
import { containerOf } from "../formats/dex/sample.ts";
import { dexBytes, fieldId, tinyClass, tinyMethod } from "../formats/dex/tiny-dex.ts";
import { jarOfSources, vmOf } from "./guest.ts";

const text = (value: string): ResourceValue => ({ kind: "string", value });
const plain = (name: string, value: string): XmlAttribute => ({ name, resourceId: 0, value: text(value) });
const android = (resourceId: AndroidAttribute, value: ResourceValue): XmlAttribute => ({
  name: `a${resourceId}`,
  resourceId,
  value,
});
const element = (name: string, attributes: XmlAttribute[], ...children: XmlElement[]): XmlElement => ({
  name,
  attributes,
  children,
});

function apkOf(attributes: XmlAttribute[], children: XmlElement[], files: Record<string, Uint8Array>): Uint8Array {
  return zipSync({ "AndroidManifest.xml": writeBinaryXml(element("manifest", attributes, ...children)), ...files });
}

const open = (...files: Uint8Array[]) =>
  vmOf([], { inputs: files.map((bytes, i) => ({ name: `part${i}.apk`, bytes })) });
const answering = (name: string, value: number): Uint8Array =>
  dexBytes(
    tinyClass(`L${name};`, { methods: [tinyMethod(`static L${name};->get()I`, 1, `const v0 ${value} | return v0`)] }),
  );

test("objects work whose constructors R8 has removed or made to skip a parent", async () => {
  const objectInit = "Ljava/lang/Object;-><init>()V";
  const fields = [{ id: fieldId("LBase;->n:I"), accessFlags: Access.Public, annotations: [], initialValue: undefined }];
  const make = (name: string, type: string, init: string) =>
    tinyMethod(
      `static LBase;->${name}()I`,
      1,
      `new-instance v0 ${type} | invoke-direct v0 ${init} | invoke-virtual v0 LBase;->next()I | move-result v0 | return v0`,
    );
  const next = tinyMethod("LBase;->next()I", 2, "iget v0 v1 LBase;->n:I | add-int/lit8 v0 v0 1 | return v0");
  const skipping = tinyMethod(
    "LChild;-><init>()V",
    2,
    `invoke-direct v1 ${objectInit} | const v0 6 | iput v0 v1 LBase;->n:I | return-void`,
  );
  const methods = [make("removed", "LBase;", objectInit), make("skipping", "LChild;", "LChild;-><init>()V"), next];
  const vm = await open(
    dexBytes(
      tinyClass("LBase;", { fields, methods }),
      tinyClass("LChild;", { superclass: "LBase;", methods: [skipping] }),
    ),
  );
  assert.deepEqual([vm.call("Base.removed"), vm.call("Base.skipping"), vm.allocate("Base").call("next")], [1, 7, 1]);
});

test("names need not be Java identifiers", async () => {
  const methods = [tinyMethod("static L1-o/ۖۗ;->do-it()I", 1, "const v0 3 | return v0")];
  assert.equal((await open(dexBytes(tinyClass("L1-o/ۖۗ;", { methods })))).call("1-o.ۖۗ.do-it"), 3);
});

test("dex files are found as Android finds them", async () => {
  const files = {
    "classes.dex/x.png": Uint8Array.of(1),
    "classes.dex": containerOf(answering("A", 1)),
    "classes3.dex": answering("C", 3),
  };
  const vm = await open(zipSync(files));
  assert.equal(vm.call("A.get"), 1);
  assert.throws(() => vm.call("C.get"), /Class C is not in part0\.apk.*classes3\.dex.*no classes2\.dex/);
});

test("false flags, strange methods on other entries and Zip64 fields do no harm", async () => {
  const [dex, name] = [[...answering("A", 1)], [...Buffer.from("classes.dex")]];
  const packed = new DataView(zipSync({ a: Uint8Array.from(dex) }).buffer);
  const [encrypted, wide, crc] = [1, 0xffffffff, packed.getUint32(14, true)];
  const local = [
    ...u32(0x04034b50),
    ...u16(45, encrypted, 0, 0, 0),
    ...u32(crc, wide, wide),
    ...u16(name.length, 0),
    ...name,
    ...dex,
  ];
  const extra = [...u16(1, 24), ...u32(dex.length, 0, dex.length, 0, 0, 0)];
  const header = (method: number, path: number[]): number[] => [
    ...[...u32(0x02014b50), ...u16(45, 45, encrypted, method, 0, 0), ...u32(crc, wide, wide)],
    ...[...u16(path.length, extra.length, 0, 0, 0), ...u32(0, wide), ...path, ...extra],
  ];
  const directory = [...header(0x4242, [...Buffer.from("decoy")]), ...header(0, name)];
  const wideEnd = [
    ...u32(0x06064b50, 44, 0),
    ...u16(45, 45),
    ...u32(0, 0, 2, 0, 2, 0, directory.length, 0, local.length, 0),
  ];
  const locator = u32(0x07064b50, 0, local.length + directory.length, 0, 1);
  const end = [...u32(0x06054b50), ...u16(0, 0, 0xffff, 0xffff), ...u32(wide, wide), ...u16(0)];
  assert.equal(
    (await open(Uint8Array.from([...local, ...directory, ...wideEnd, ...locator, ...end]))).call("A.get"),
    1,
  );
});

const user = await jarOfSources({
  App: `import android.content.*; import android.content.pm.*; import java.util.*;
  public class App {
    static Object facts(String asset, Context context) throws Exception {
      PackageInfo info = context.getPackageManager().getPackageInfo(context.getPackageName(), 0x40 | 0x80);
      int id = context.getResources().getIdentifier("greeting", "string", context.getPackageName());
      return List.of(info.packageName, info.versionCode, info.signatures[0].toCharsString(), info.applicationInfo.metaData.get("key"),
          new String(context.getAssets().open(asset).readAllBytes()), List.of(context.getAssets().list("")), context.getString(id),
          Runtime.getRuntime().maxMemory() >> 20);
    }
    static Object remember(Context context) throws Exception {
      try (java.io.Writer file = new java.io.FileWriter(new java.io.File(context.getDataDir(), "old.xml"))) {
        file.write("<?xml version='1.0'?>\\n<map>\\n <int name='n' value='4' />\\n <string name='s'>a&amp;b</string>\\n</map>");
      }
      SharedPreferences preferences = context.getSharedPreferences("../old", 0);
      preferences.edit().putInt("n", preferences.getInt("n", 0) + 1).putStringSet("set", Set.of("x")).apply();
      return new TreeMap<>(context.getSharedPreferences("./../old", 0).getAll());
    }
  }`,
});

test("splits and a test APK given in any order are one app, whose Context answers from them", async () => {
  const app = plain("package", "com.example");
  const metaData = element("meta-data", [
    android(AndroidAttribute.Name, text("key")),
    android(AndroidAttribute.Value, text("value")),
  ]);
  const application = element(
    "application",
    [android(AndroidAttribute.LargeHeap, { kind: "boolean", value: true })],
    metaData,
  );
  const base = apkOf([app, android(AndroidAttribute.VersionCode, { kind: "integer", value: 7 })], [application], {
    "classes.dex": convertToDex([readInput(user)]).dexFiles.get("classes.dex")!,
    "resources.arsc": resourcesOf("hello", "\0\0"),
    "assets/deep/a.txt": Buffer.from("base"),
  });
  const feature = apkOf([app, plain("split", "extra")], [], {
    "classes.dex": answering("Extra", 2),
    "assets/b.txt": Buffer.from("split"),
  });
  const french = apkOf([app, plain("split", "config.fr")], [], { "resources.arsc": resourcesOf("bonjour", "fr") });
  const instrumentation = element("instrumentation", [android(AndroidAttribute.TargetPackage, text("com.example"))]);
  const tests = apkOf([plain("package", "com.example.test")], [instrumentation], { "classes.dex": answering("T", 0) });
  const vm = await open(tests, french, feature, signed(base, [0xca, 0xfe]));
  const facts = (asset: string): unknown => (vm.call("App.facts", asset) as JavaObject).toJS();
  assert.deepEqual(facts("b.txt"), ["com.example", 7, "cafe", "value", "split", ["b.txt", "deep"], "hello", 512n]);
  vm.call("java.util.Locale.setDefault", vm.get("java.util.Locale.FRANCE"));
  assert.deepEqual((facts("deep/a.txt") as string[]).slice(4, 7), ["base", ["b.txt", "deep"], "bonjour"]);
  assert.deepEqual([vm.call("Extra.get"), vm.warnings], [2, []]);
  assert.deepEqual((vm.call("App.remember") as JavaObject).toJS(), { n: 5, s: "a&b", set: ["x"] });
});
