import assert from "node:assert/strict";
import { test } from "node:test";
import { ArtSizing, artOutOfMemoryMessage } from "../../src/android/art.ts";
import { DEFAULT_DEVICE, type HeapSettings } from "../../src/android/device.ts";
import { KB, MB, prettySize } from "../../src/android/sizes.ts";
import type { AllocationFailure, GcEvent } from "../../src/heap/binding.ts";

const NOVA: HeapSettings = {
  ...DEFAULT_DEVICE.heap,
  growthLimitBytes: 384 * MB,
  targetUtilization: 0.75,
  minFreeBytes: 4 * MB,
  maxFreeBytes: 8 * MB,
};

function collection(kind: GcEvent["kind"], usedBytes: number, usedBytesBefore = usedBytes): GcEvent {
  return { kind, usedBytes, usedBytesBefore } as GcEvent;
}

function targetAfter(settings: HeapSettings, ...events: GcEvent[]): number {
  const sizing = new ArtSizing(settings);
  for (const event of events) sizing.resize(event);
  return sizing.targetBytes;
}

test("an app starts with the whole limit as its target", () => {
  assert.equal(targetAfter(NOVA), 384 * MB);
});

test("after a full collection the free room follows the utilisation, within its bounds and the limit", () => {
  assert.equal(targetAfter(NOVA, collection("full", 6 * MB)), 18874368);
  assert.equal(targetAfter(NOVA, collection("full", 18 * MB)), 37748733);
  assert.equal(targetAfter(NOVA, collection("full", 100 * MB)), 130023424);
  assert.equal(targetAfter(NOVA, collection("full", 370 * MB)), 402653184);
  assert.equal(targetAfter(DEFAULT_DEVICE.heap, collection("full", 20 * MB)), 83886080);
});

test("a young collection can only lower the target", () => {
  assert.equal(targetAfter(NOVA, collection("full", 100 * MB), collection("young", 30 * MB)), 56623104);
  assert.equal(targetAfter(NOVA, collection("full", 100 * MB), collection("young", 110 * MB)), 130023424);
});

test("a collection is enough if it leaves 1% of the limit free, or frees 5% of it", () => {
  const sizing = new ArtSizing({ ...NOVA, growthLimitBytes: 100 * MB });
  assert.equal(sizing.recoveredEnough(collection("full", 99 * MB)), true);
  assert.equal(sizing.recoveredEnough(collection("full", 99 * MB + 8, 100 * MB)), false);
  assert.equal(sizing.recoveredEnough(collection("full", 99 * MB + 8, 105 * MB)), true);
});

test("sizes in messages are truncated, and change unit at ten", () => {
  const sizes = [10 * KB - 1, 10 * KB, 8 * MB, 11 * MB - 1, 10240 * MB];
  assert.deepEqual(
    sizes.map((bytes) => prettySize(bytes)),
    ["10239B", "10KB", "8192KB", "10MB", "10GB"],
  );
});

test("OutOfMemoryError has ART's text, with a reason when the object would have fitted", () => {
  const failure: AllocationFailure = {
    requestedBytes: 37748744,
    usedBytes: 224 * MB,
    targetBytes: 248 * MB,
    limitBytes: 256 * MB,
    cause: "limit",
    largestFreeRunBytes: 8,
  };
  const facts = "25165824 free bytes and 32MB until OOM, target footprint 260046848, growth limit 268435456";
  assert.equal(artOutOfMemoryMessage(failure), `Failed to allocate a 37748744 byte allocation with ${facts}`);
  const suffixOf = (cause: AllocationFailure["cause"]): string =>
    artOutOfMemoryMessage({ ...failure, requestedBytes: 16, cause }).split(facts)[1];
  assert.equal(suffixOf("too-little-free"), "; giving up on allocation because <1% of heap free after GC.");
  assert.equal(
    suffixOf("fragmentation"),
    "; failed due to fragmentation (largest possible contiguous allocation 8 bytes)",
  );
});
