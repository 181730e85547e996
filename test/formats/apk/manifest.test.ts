import assert from "node:assert/strict";
import { test } from "node:test";
import { packApk } from "../../../examples/apk.ts";
import { writeBinaryXml } from "../../../examples/binary-xml.ts";
import type { XmlAttribute, XmlElement } from "../../../src/formats/apk/binary-xml.ts";
import type { ResourceValue } from "../../../src/formats/apk/chunk.ts";
import { treeOf } from "../../../src/formats/apk/file-tree.ts";
import { AndroidAttribute, AppManifest, MANIFEST_PATH, RESOURCES_PATH } from "../../../src/formats/apk/manifest.ts";
import { ZipArchive } from "../../../src/formats/apk/zip.ts";
import { InputError } from "../../../src/formats/errors.ts";
import { type Configuration, ENCODINGS, type Encoding, idOf, resourceTable } from "./resource-builder.ts";

const TRUE: ResourceValue = { kind: "boolean", value: true };
const FALSE: ResourceValue = { kind: "boolean", value: false };
const alias = (index: number): ResourceValue => ({ kind: "reference", id: idOf(index) });
const text = (name: string, resourceId: number, value: string): XmlAttribute => ({
  name,
  resourceId,
  value: { kind: "string", value },
});

const manifestOfApk = (apk: Uint8Array): AppManifest => new AppManifest(new ZipArchive("app.apk", apk));
const manifestOfFiles = (files: Record<string, Uint8Array>): AppManifest =>
  new AppManifest(treeOf("app.apk", new Map(Object.entries(files))));

function xmlOf(attributes: XmlAttribute[], children: XmlElement[] = []): Uint8Array {
  const application = { name: "application", attributes, children };
  return writeBinaryXml({ name: "manifest", attributes: [text("package", 0, "a.b")], children: [application] });
}

/** Its largeHeap refers to entry 2. */
function withResources(configurations: Configuration[], encoding: Encoding = "dense"): AppManifest {
  return manifestOfApk(packApk("a.b", { [RESOURCES_PATH]: resourceTable(configurations, encoding) }, alias(2)));
}

test("a literal largeHeap is read, and an absent one is false", () => {
  assert.equal(manifestOfApk(packApk("a.b", {}, TRUE)).largeHeap(34), true);
  assert.equal(manifestOfApk(packApk("a.b", {}, FALSE)).largeHeap(34), false);
  assert.equal(manifestOfApk(packApk("a.b", {})).largeHeap(34), false);
});

test("largeHeap is known by its resource id and its element, not by its name", () => {
  const largeHeapOf = (xml: Uint8Array): boolean => manifestOfFiles({ [MANIFEST_PATH]: xml }).largeHeap(34);
  const flag = { name: "x", resourceId: AndroidAttribute.LargeHeap, value: TRUE };
  assert.equal(largeHeapOf(xmlOf([flag])), true);
  assert.equal(largeHeapOf(xmlOf([{ name: "largeHeap", resourceId: 0, value: TRUE }])), false);
  assert.equal(largeHeapOf(xmlOf([], [{ name: "activity", attributes: [flag], children: [] }])), false);
});

for (const encoding of ENCODINGS) {
  test(`${encoding} table: the highest API level that the device reaches wins, through aliases`, () => {
    const configurations: Configuration[] = [
      { apiLevel: 31, values: { 5: FALSE } },
      { values: { 0: TRUE, 2: alias(5), 5: FALSE } },
      { apiLevel: 26, values: { 1: FALSE, 5: TRUE } },
      { apiLevel: 28, values: { 0: FALSE } },
      { apiLevel: 33, language: "de", values: { 5: TRUE } },
    ];
    const manifest = withResources(configurations, encoding);
    assert.deepEqual(
      [25, 26, 30, 31, 34].map((level) => manifest.largeHeap(level)),
      [false, true, true, false, false],
    );
  });
}

test("a reference with no value is an error, not false", () => {
  const unresolved = { code: "large-heap-unresolved", message: /@0x7f010002/ };
  assert.throws(() => withResources([{ apiLevel: 26, values: { 2: TRUE } }]).largeHeap(21), unresolved);
  assert.throws(() => manifestOfApk(packApk("a.b", {}, alias(2))).largeHeap(34), unresolved);
  assert.throws(() => withResources([{ values: { 2: alias(3), 3: alias(2) } }]).largeHeap(34), {
    code: "resource-cycle",
  });
});

test("component names are completed with the package", () => {
  const named = (name: string, className: string): XmlElement => ({
    name,
    attributes: [text("name", AndroidAttribute.Name, className)],
    children: [],
  });
  const children = [named("activity", "Home"), named("meta-data", "key"), named("service", "c.Sync")];
  const manifest = manifestOfFiles({ [MANIFEST_PATH]: xmlOf(named("", ".App").attributes, children) });
  assert.deepEqual(manifest.componentClasses(), ["a.b.App", "a.b.Home", "c.Sync"]);
});

test("a manifest left as text is refused", () => {
  assert.throws(() => manifestOfFiles({ [MANIFEST_PATH]: Buffer.from("<manifest/>") }), {
    code: "manifest-not-binary",
  });
});

test("a changed byte in the manifest or the table gives an answer or an InputError", () => {
  const files = {
    [MANIFEST_PATH]: xmlOf([{ name: "largeHeap", resourceId: AndroidAttribute.LargeHeap, value: alias(2) }]),
    [RESOURCES_PATH]: resourceTable([{ values: { 2: TRUE } }], "dense"),
  };
  for (const [path, bytes] of Object.entries(files)) {
    let refusals = 0;
    for (let at = 0; at < bytes.length; at++) {
      try {
        manifestOfFiles({ ...files, [path]: bytes.with(at, ~bytes[at]) }).largeHeap(34);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refusals++;
      }
    }
    assert.ok(refusals > 20, path);
  }
});
