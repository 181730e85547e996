import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deviceNamed } from "../../src/android/catalog.ts";
import { type Device, type HeapSettings, resolveDevice } from "../../src/android/device.ts";
import { readDevice } from "../../src/android/device-file.ts";
import { heapSettingsOf } from "../../src/android/limits.ts";
import { memoryClassOf } from "../../src/android/natives.ts";
import { formatSetting, KB, MB } from "../../src/android/sizes.ts";
import { parseProperties } from "../../src/formats/properties.ts";

const SAMPLES = "../shared/samples/props";
const COLUMNS: (keyof HeapSettings)[] = [
  "startBytes",
  "growthLimitBytes",
  "heapSizeBytes",
  "minFreeBytes",
  "maxFreeBytes",
  "targetUtilization",
];

const deviceOf = (text: string): Device => readDevice("phone.txt", Buffer.from(text));

/** As a row of expected.tsv has them. */
function rowOf({ description, apiLevel, declaredHeap }: Device): string[] {
  const textOf = (setting: keyof HeapSettings): string =>
    setting in declaredHeap ? formatSetting(setting, declaredHeap[setting]!) : "";
  return [description, String(apiLevel), ...COLUMNS.map(textOf)];
}

function savedForms(lines: readonly string[]): Uint8Array[] {
  const utf16 = (): Buffer => Buffer.from(`\uFEFF${lines.join("\r\n")}`, "utf16le");
  const texts = [
    ...["\n", "\r\n", "\r", "\r\r\n"].map((end) => lines.join(end)),
    `\uFEFF${lines.join("\n")}`,
    ["C:\\Users\\me> adb shell getprop", "", ...lines, "phone:/ $ "].join("\n"),
    ["$ adb shell cat /system/build.prop | grep dalvik.vm.heapsize=", ...lines].join("\n"),
  ];
  return [...texts.map((text) => Buffer.from(text)), utf16(), utf16().swap16()];
}

test("both formats are read however they were saved", () => {
  const pairs = [
    ["dalvik.vm.heapsize", "36m"],
    ["ro.product.model", "A B"],
    ["ro.build.version.sdk", "30"],
    ["dalvik.vm.heapgrowthlimit", "192m"],
    ["dalvik.vm.heapsize", "512m"],
  ];
  for (const lines of [
    pairs.map(([key, value]) => `${key} = ${value}`),
    pairs.map(([key, value]) => `[${key}]: [${value}]`),
  ]) {
    for (const bytes of savedForms([...lines, "# dalvik.vm.heapsize=1m"])) {
      assert.deepEqual(rowOf(readDevice("phone.txt", bytes)), ["A B", "30", "", "192m", "512m", "", "", ""]);
    }
  }
});

test("real phones' files give their expected values", { skip: !existsSync(SAMPLES) }, () => {
  const rows = readFileSync(`${SAMPLES}/expected.tsv`, "utf8").split("\n").slice(1).filter(Boolean);
  assert.ok(rows.length > 0);
  for (const [file, ...expected] of rows.map((row) => row.split("\t"))) {
    const bytes = readFileSync(`${SAMPLES}/${file}`);
    const lines = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes).split(/\r*\n/);
    for (const form of [bytes, ...savedForms(lines)]) assert.deepEqual(rowOf(readDevice(file, form)), expected, file);
  }
});

test("an absent key takes the default of the device's runtime and release", () => {
  const heapAt = (level: number, more = ""): HeapSettings =>
    deviceOf(`dalvik.vm.heapsize=64m\nro.build.version.sdk=${level}\n${more}`).heap;
  assert.deepEqual(
    [19, 29, 33, 34].map((level) => heapAt(level).targetUtilization),
    [0.5, 0.5, 0.75, 0.6],
  );
  assert.deepEqual(
    [33, 34].map((level) => heapAt(level).minFreeBytes),
    [512 * KB, 8 * MB],
  );
  assert.deepEqual(
    [heapAt(25), heapAt(26), heapAt(26, "ro.config.low_ram=true")].map((heap) => heap.foregroundMultiplier),
    [1, 2, 0],
  );
  assert.equal(heapAt(34).growthLimitBytes, 64 * MB);
});

test("extra-opts overrides the other properties", () => {
  const device = deviceOf("dalvik.vm.extra-opts=-Xcheck:jni -Xmx96m -Xss2M\ndalvik.vm.heapsize=64m");
  assert.deepEqual([device.heap.heapSizeBytes, device.stackBytes], [96 * MB, 2 * MB]);
});

test("a level implies its runtime, and a runtime its latest level", () => {
  const releases = [{ apiLevel: 19 }, { runtime: "dalvik" }, { apiLevel: 19, runtime: "art" }] as const;
  const resolved = releases.map((release) => resolveDevice(deviceNamed("huawei-nova"), release));
  assert.deepEqual(
    resolved.map(({ runtime, apiLevel }) => `${runtime} ${apiLevel}`),
    ["dalvik 19", "dalvik 19", "art 19"],
  );
});

test("the memory class drops the unit, so 1g reads as 1", () => {
  const device = deviceOf("dalvik.vm.heapgrowthlimit=384m\ndalvik.vm.heapsize=1g");
  assert.deepEqual([memoryClassOf(device, "growthLimitBytes"), memoryClassOf(device, "heapSizeBytes")], [384, 1]);
});

test("Dalvik refuses what ART adjusts", () => {
  const settingsOf = (heap: Partial<HeapSettings>): HeapSettings =>
    heapSettingsOf(undefined, heap, { runtime: "dalvik" });
  assert.throws(() => settingsOf({ heapSizeBytes: MB }), /Invalid -Xmx '-Xmx1m', range is 2048KB to 1048576KB/);
  assert.throws(
    () => settingsOf({ heapSizeBytes: 4 * MB, growthLimitBytes: 8 * MB, startBytes: MB }),
    /Bad heap size parameters \(start=1048576, max=4194304, limit=8388608\)/,
  );
  assert.equal(settingsOf({ minFreeBytes: KB }).minFreeBytes, 128 * KB);
});

test("bad input names its cause", () => {
  assert.throws(() => deviceOf("ro.product.model=X"), /phone\.txt has no heap setting/);
  assert.throws(() => deviceOf("\ndalvik.vm.heapsize=1.5g"), /Line 2 of phone\.txt .*1536m/);
  assert.throws(() => deviceNamed("hawei-nova"), /Nearest: huawei-nova\./);
  assert.equal(parseProperties(Buffer.from("[".repeat(1 << 20))).size, 0);
});
