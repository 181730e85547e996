import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { multiDexPaths } from "../../../src/formats/apk/file-tree.ts";
import { jarMainClass } from "../../../src/formats/apk/jar-manifest.ts";
import { isZip, ZipArchive } from "../../../src/formats/apk/zip.ts";
import { InputError } from "../../../src/formats/errors.ts";

const TEXT = strToU8("to be or not to be ".repeat(20));
const archiveOf = (files: Record<string, Uint8Array>): ZipArchive => new ZipArchive("a.zip", zipSync(files));
const directoryOf = (zip: Uint8Array): number => Buffer.from(zip).indexOf("PK\x01\x02");

test("every entry reads back as it was packed, stored or deflated", () => {
  const files = fc.dictionary(fc.stringMatching(/^[a-zé]{1,8}\.[a-z]$/), fc.uint8Array({ maxLength: 300 }));
  const property = fc.property(files, fc.constantFrom(0, 6), (content, level) => {
    const bytes = zipSync(content, { level });
    assert.ok(isZip(bytes));
    const zip = new ZipArchive("a.zip", bytes);
    assert.deepEqual(zip.names(), Object.keys(content));
    for (const [path, expected] of Object.entries(content)) assert.deepEqual(zip.read(path), expected);
    assert.equal(zip.read("absent"), undefined);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("an archive cut at any length is refused", () => {
  const bytes = zipSync({ a: TEXT });
  for (let length = 0; length < bytes.length; length++) {
    assert.throws(() => new ZipArchive("a.zip", bytes.subarray(0, length)).names(), { code: "zip-truncated" });
  }
});

test("a changed byte never yields wrong content, or any error but an InputError", () => {
  const bytes = zipSync({ a: TEXT });
  let refusals = 0;
  for (let at = 0; at < bytes.length; at++) {
    try {
      const content = new ZipArchive("a.zip", bytes.with(at, bytes[at] ^ 0x41)).read("a");
      if (content !== undefined) assert.deepEqual(content, TEXT);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals++;
    }
  }
  assert.ok(refusals > 30);
});

test("an entry that claims a gigabyte is refused before it is unpacked", () => {
  const bytes = Buffer.from(zipSync({ a: TEXT }));
  bytes.writeUInt32LE(2 ** 30, directoryOf(bytes) + 24);
  assert.throws(() => new ZipArchive("a.zip", bytes).read("a"), { code: "zip-entry-too-large" });
});

test("a false encrypted flag is ignored", () => {
  const bytes = zipSync({ a: TEXT });
  bytes[directoryOf(bytes) + 8] |= 1;
  assert.deepEqual(new ZipArchive("a.zip", bytes).read("a"), TEXT);
});

test("dex files are taken by number, up to the first gap", () => {
  const numbers = [12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ""];
  const zip = archiveOf(Object.fromEntries(numbers.map((n) => [`classes${n}.dex`, TEXT])));
  assert.deepEqual(
    multiDexPaths(zip),
    ["", 2, 3, 4, 5, 6, 7, 8, 9, 10].map((n) => `classes${n}.dex`),
  );
  assert.deepEqual(multiDexPaths(archiveOf({ "classes2.dex": TEXT })), []);
});

test("Main-Class is read from the main section, however the manifest was saved", () => {
  const mainClassOf = (text: string): string | undefined =>
    jarMainClass(archiveOf({ "META-INF/MANIFEST.MF": strToU8(text) }));
  assert.equal(mainClassOf("Manifest-Version: 1.0\r\nMain-Class: com.exam\r\n ple.Main\r\n\r\n"), "com.example.Main");
  assert.equal(mainClassOf("\ufeffmain-class: Main"), "Main");
  assert.equal(mainClassOf("\nManifest-Version: 1.0\rMain-Class: Main \r"), "Main");
  assert.equal(mainClassOf("Manifest-Version: 1.0\n\nName: a\nMain-Class: Main\n"), undefined);
});

test("an entry that claims more than deflate can give is refused before room is made for it", () => {
  const bytes = Buffer.from(zipSync({ a: TEXT }));
  bytes.writeUInt32LE(2 ** 28, directoryOf(bytes) + 24);
  assert.throws(() => new ZipArchive("a.zip", bytes).read("a"), /cannot be as large as it claims/);
});

test("an archive and those inside it share one limit on what they unpack to, in which an entry counts once", () => {
  const zeros = new Uint8Array(1000);
  const jar = zipSync({ a: zeros, b: zeros });
  const aar = new ZipArchive("a.aar", zipSync({ "a.jar": jar }), undefined, { bytes: jar.length + 1999 });
  const inner = aar.inner("a.jar");
  assert.deepEqual([inner.read("a"), inner.read("a")], [zeros, zeros]);
  assert.throws(() => inner.read("b"), { code: "zip-expansion", message: /a\.aar!\/a\.jar/ });
});
