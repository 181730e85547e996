// Worked examples of each runtime's arithmetic. They are computed from Android's rules, not measured on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ArtSizing, art, artOutOfMemoryMessage, prettyDuration } from "../../src/android/art.ts";
import { deviceNamed } from "../../src/android/catalog.ts";
import { DalvikSizing, dalvik, dalvikFrameCosts } from "../../src/android/dalvik.ts";
import type { RuntimeName } from "../../src/android/device.ts";
import { lowMemoryThresholdBytes } from "../../src/android/natives.ts";
import { arrayLayout, instanceLayout, type ObjectLayout, stringLayout } from "../../src/android/object-layout.ts";
import { KB, MB } from "../../src/android/sizes.ts";
import type { FieldDef } from "../../src/formats/dex/records.ts";
import type { GcEvent } from "../../src/heap/binding.ts";

const collection = (kind: GcEvent["kind"], usedBytes: number): GcEvent =>
  ({ kind, usedBytes, usedBytesBefore: usedBytes }) as GcEvent;

test("Dalvik's ideal size and concurrent start after a collection", () => {
  const rows: [profile: string, live: number, zygote: number, ideal: number, start: number][] = [
    ["phone-xhdpi-1024", 1, 0, 1572864, 1441792],
    ["phone-xhdpi-1024", 10, 0, 13980672, 13849600],
    ["phone-xhdpi-1024", 10, 8, 22369280, 13849600],
    ["phone-xhdpi-1024", 40, 0, 50331648, 50200576],
    ["phone-hdpi-512", 44, 3, 50331648, 47054848],
  ];
  for (const [profile, live, zygote, ideal, start] of rows) {
    const sizing = new DalvikSizing(deviceNamed(profile).heap, zygote * MB);
    sizing.resize(collection("full", (live + zygote) * MB));
    assert.deepEqual([sizing.targetBytes, sizing.concurrentStartBytes()], [ideal, start]);
  }
});

test("ART's target and concurrent start after a collection", () => {
  type Row = [
    profile: string,
    GcEvent["kind"],
    used: number,
    multiplier: number,
    during: number,
    target: number,
    start: number,
  ];
  const rows: Row[] = [
    ["huawei-nova", "full", 6, 3, 0, 18874368, 18743296],
    ["huawei-nova", "full", 18, 3, 0, 37748733, 37617661],
    ["huawei-nova", "full", 20, 1, 0, 27962026, 27830954],
    ["huawei-nova", "full", 100, 3, 2, 130023424, 129499136],
    ["huawei-nova", "full", 370, 3, 0, 402653184, 402522112],
    ["huawei-nova", "young", 30, 3, 0, 56623104, 56492032],
    ["huawei-nova", "young", 110, 3, 0, 130023424, 129892352],
    ["phone-xhdpi-6144", "full", 20, 3, 0, 83886080, 83755008],
  ];
  for (const [profile, kind, used, multiplier, during, target, start] of rows) {
    const sizing = new ArtSizing({ ...deviceNamed(profile).heap, foregroundMultiplier: multiplier - 1 });
    sizing.targetBytes = 124 * MB;
    sizing.resize(collection(kind, used * MB));
    assert.deepEqual([sizing.targetBytes, sizing.concurrentStartBytes(used * MB, during * MB)], [target, start]);
  }
});

/** Each string is one class's field types, the superclass's first. A field is named by its position. */
function instanceOf(runtime: RuntimeName, ...classes: string[]): ObjectLayout {
  const fieldsOf = (types: string): FieldDef[] =>
    [...types].map((type, at) => ({ id: { name: `${at}`, type: type === "L" ? "LA;" : type } }) as FieldDef);
  return instanceLayout(
    runtime,
    classes.map((types, at) => ({ descriptor: `LC${at};`, instanceFields: fieldsOf(types) })),
  );
}

test("sizes and charges on each runtime", () => {
  const rows: [layOut: (runtime: RuntimeName) => ObjectLayout, dalvik: number[], art: number[]][] = [
    [(runtime) => instanceOf(runtime), [8, 16], [8, 8]],
    [(runtime) => instanceOf(runtime, "LI"), [16, 24], [16, 16]],
    [(runtime) => instanceOf(runtime, "LJIZ"), [28, 32], [25, 32]],
    [(runtime) => instanceOf(runtime, "LJSBB"), [32, 40], [24, 24]],
    [(runtime) => instanceOf(runtime, "ZZZZZ"), [28, 32], [13, 16]],
    [(runtime) => instanceOf(runtime, "B", "JSB"), [28, 32], [24, 24]],
    [(runtime) => stringLayout(runtime, "hello"), [24, 64], [21, 24]],
    [(runtime) => stringLayout(runtime, "héllo"), [24, 64], [26, 32]],
    [(runtime) => arrayLayout(runtime, "B", 12275), [12291, 12296], [12287, 12288]],
    [(runtime) => arrayLayout(runtime, "B", 12277), [12293, 12304], [12289, 16384]],
    [(runtime) => arrayLayout(runtime, "B", 1048576), [1048592, 1048600], [1048588, 1052672]],
  ];
  for (const [layOut, ...expected] of rows) {
    assert.deepEqual(
      [layOut("dalvik"), layOut("art")].map((each) => [each.sizeBytes, each.chargeBytes]),
      expected,
    );
  }
});

test("ART's offsets fill the holes that alignment leaves", () => {
  const offsetsOf = (...classes: string[]): number[] =>
    instanceOf("art", ...classes)
      .fields.filter(({ declaredBy }) => declaredBy === `C${classes.length - 1}`)
      .sort((a, b) => Number(a.name) - Number(b.name))
      .map(({ offset }) => offset);
  assert.deepEqual(offsetsOf("LJIZ"), [8, 16, 12, 24]);
  assert.deepEqual(offsetsOf("LJSBB"), [8, 16, 12, 14, 15]);
  assert.deepEqual(offsetsOf("B", "JSB"), [16, 10, 9]);
});

test("an empty 16K Dalvik stack holds 487 frames of 3 registers and 1 out", () => {
  const costs = dalvikFrameCosts(16 * KB);
  assert.equal(Math.floor((costs.usableBytes(0) - costs.innermostBytes(1)) / costs.frameBytes(3)), 487);
});

test("a 64-bit phone with 700M or more counts as low below 216M", () => {
  assert.deepEqual(
    [700, 8192].map((ram) => lowMemoryThresholdBytes(ram * MB, true)),
    [226492416, 226492416],
  );
});

test("OutOfMemoryError's text follows the release", () => {
  const failure = {
    requestedBytes: 16 * MB,
    usedBytes: 40 * MB,
    targetBytes: 44 * MB,
    limitBytes: 48 * MB,
    cause: "limit",
    largestFreeRunBytes: 0,
  } as const;
  const start = "Failed to allocate a 16777216 byte allocation with 4194304 free bytes and";
  assert.equal(artOutOfMemoryMessage(failure, 23), `${start} 8MB until OOM`);
  assert.equal(
    artOutOfMemoryMessage(failure, 28),
    `${start} 8MB until OOM, max allowed footprint 46137344, growth limit 50331648`,
  );
  assert.equal(
    artOutOfMemoryMessage(failure, 29),
    `${start} 8192KB until OOM, target footprint 46137344, growth limit 50331648`,
  );
});

test("-verbose:gc lines have each runtime's form", () => {
  const event = {
    ...collection("full", 3 * MB),
    reason: "explicit",
    usedBytesBefore: 5 * MB,
    freedLargeObjects: 2,
    freedLargeBytes: MB,
    pauseMs: 1.25,
    stepsMs: [],
  } as const;
  assert.equal(
    art(34).logCollection(event, 12 * MB),
    "I/art: Explicit concurrent copying GC freed 1024KB AllocSpace bytes, 2(1024KB) LOS objects, 75% free, 3072KB/12MB, paused 1.250ms total 1.250ms",
  );
  assert.equal(
    dalvik(19).logCollection(event, 12 * MB),
    "D/dalvikvm: GC_EXPLICIT freed 2048K, 75% free 3072K/12288K, paused 1ms, total 1ms",
  );
  assert.deepEqual([0, 0.087, 5, 1500].map(prettyDuration), ["0", "87us", "5ms", "1.500s"]);
});
