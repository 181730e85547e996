import assert from "node:assert/strict";
import { test } from "node:test";
import { DEFAULT_DEVICE, type Device } from "../../src/android/device.ts";
import { bindApplication, heapSettingsOf } from "../../src/android/limits.ts";
import { MB } from "../../src/android/sizes.ts";
import { parseVmOptions } from "../../src/android/vm-options.ts";

/** In megabytes: without largeHeap, then with it. */
function limitsOf(options: string[], device?: Device): number[] {
  const settings = heapSettingsOf(device, parseVmOptions(options).heap);
  return [false, true].map((largeHeap) => bindApplication(settings, largeHeap).growthLimitBytes / MB);
}

test("the default device has 256m, and 512m with largeHeap", () => {
  assert.deepEqual(limitsOf([]), [256, 512]);
});

test("-Xmx sets both limits only with neither a device nor a growth limit", () => {
  assert.deepEqual(limitsOf(["-Xmx8m"]), [8, 8]);
  assert.deepEqual(limitsOf(["-Xmx1G"]), [1024, 1024]);
  assert.deepEqual(limitsOf(["-Xmx1g"], DEFAULT_DEVICE), [256, 1024]);
  assert.deepEqual(limitsOf(["-XX:HeapGrowthLimit=48m", "-Xmx131072k"]), [48, 128]);
});

test("a growth limit above the heap size is lowered to it", () => {
  assert.deepEqual(limitsOf(["-XX:HeapGrowthLimit=96m", "-Xmx64m"]), [64, 64]);
});

test("once clamped, the limit cannot be cleared", () => {
  assert.equal(bindApplication(bindApplication(DEFAULT_DEVICE.heap, false), true).growthLimitBytes, 256 * MB);
});

test("-Xms above -Xmx is refused", () => {
  assert.throws(() => limitsOf(["-Xms64m", "-Xmx32m"]), { code: "bad-heap-sizes" });
});

test("a size is digits and at most one unit letter, not zero, in whole kilobytes", () => {
  for (const size of ["", "m", "0", "0m", "-1m", "+1m", "1e3", "0x400", "1t", "1000", "64 m", "9".repeat(30)]) {
    assert.throws(() => parseVmOptions([`-Xmx${size}`]), { code: "bad-size", message: /^Invalid -Xmx option '-Xmx/ });
  }
  assert.equal(parseVmOptions(["-Xss1281"]).stackBytes, 1281);
});

test("a nearly right size is answered with its right spelling", () => {
  assert.throws(() => parseVmOptions(["-Xmx1.5g"]), { remedy: "Try -Xmx1536m." });
  assert.throws(() => parseVmOptions(["-Xms32MB"]), { remedy: "Try -Xms32m." });
});

test("ratios must lie in Android's ranges", () => {
  assert.equal(parseVmOptions(["-XX:HeapTargetUtilization=0.75"]).heap.targetUtilization, 0.75);
  for (const option of ["HeapTargetUtilization=0.95", "HeapTargetUtilization=", "ForegroundHeapGrowthMultiplier=6"]) {
    assert.throws(() => parseVmOptions([`-XX:${option}`]), { code: "bad-ratio" });
  }
});

test("the last of a repeated option counts, and a property's value may hold =", () => {
  const parsed = parseVmOptions(["-Xint", "-Dk=1", "-Xmx1m", "-Dk=a=b", "-Dflag", "-Xmx2m", "-Xcomp"]);
  assert.deepEqual(parsed, {
    heap: { heapSizeBytes: 2 * MB },
    jit: "eager",
    properties: new Map([
      ["k", "a=b"],
      ["flag", ""],
    ]),
  });
});

test("an unknown option is refused by name", () => {
  assert.throws(() => parseVmOptions(["-XX:+UseG1GC"]), { code: "unknown-vm-option", message: /UseG1GC/ });
});
