import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packApk } from "../../examples/apk.ts";
import { DIST } from "../../scripts/support/product.ts";
import { nextBelow } from "../../src/analysis/fit/precision.ts";
import { deviceNamed } from "../../src/android/catalog.ts";
import { KB, MB } from "../../src/android/sizes.ts";
import { type FitMeasured, type FitOptions, fit, type Host, readMapping, run } from "../../src/api/index.ts";
import { prepareLaunch } from "../../src/api/launch.ts";
import { Directory } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { fitPage } from "../../src/report/fit-page.ts";
import { verdictOf } from "../../src/report/fit-text.ts";
import { dexOf, mainClass } from "../api/programs.ts";
import { compileJava } from "../support/vms.ts";

const SOURCE = readFileSync("test/fit/Shapes.java", "utf8");
const jar = await compileJava(new Map([["Shapes.java", SOURCE]]));
const quiet: Host = { ...nodeHost(), writeStdout() {}, writeStderr() {}, readStdin: () => 0 };
const COMMON = {
  inputs: [{ name: jar, bytes: readFileSync(jar) }],
  library: new Directory(join(DIST, "library")),
  host: quiet,
  seed: 7,
};

type Overrides = Partial<FitOptions>;

async function measured(options: Overrides): Promise<FitMeasured> {
  const result = await fit({ ...COMMON, ...options });
  assert.notEqual(result.outcome, "failed", result.output);
  return result as FitMeasured;
}

const succeeds = async (options: Overrides): Promise<boolean> => (await run({ ...COMMON, ...options })) === 0;

async function assertSmallest(options: Overrides): Promise<FitMeasured> {
  const result = await measured({ device: deviceNamed("phone-hdpi"), ...options });
  const fitsIn = (heapSizeBytes: number): Promise<boolean> => succeeds({ ...options, heap: { heapSizeBytes } });
  assert.ok(await fitsIn(result.minHeapBytes!), "it runs in the smallest heap");
  if (nextBelow(result.minHeapBytes!) > 0)
    assert.ok(!(await fitsIn(nextBelow(result.minHeapBytes!))), "and not in less");
  return result;
}

for (const shape of ["map", "builder", "trees", "stream", "cache", "buffers", "phases", "random", "pipeline", "soft"]) {
  test(`${shape}: run succeeds in the smallest heap, and fails in the next smaller`, async () => {
    assert.equal((await assertSmallest({ args: [shape, "15000"] })).isAdaptive, false);
  });
}

test("the answer is the same in every tier, also where it depends on the seed or on the order of threads", async () => {
  for (const shape of ["random", "pipeline"]) {
    const options = { args: [shape, "15000"], device: deviceNamed("phone-hdpi") };
    assert.deepEqual(await measured({ ...options, jit: "off" }), await measured(options));
  }
});

test("Dalvik's charges give a larger answer, which run confirms", async () => {
  const [art, dalvik] = [
    await measured({ args: ["map", "30000"] }),
    await assertSmallest({ args: ["map", "30000"], runtime: "dalvik" }),
  ];
  assert.ok(dalvik.minHeapBytes! > 1.5 * art.minHeapBytes!);
});

test("a program that sizes itself, or recovers, is judged by running it", async () => {
  for (const shape of ["sizing", "fallback"]) {
    const { isAdaptive, minHeapBytes, outcome } = await assertSmallest({ args: [shape, "60000"] });
    assert.deepEqual([isAdaptive, outcome, minHeapBytes! < 4 * MB], [true, "fits", true]);
  }
});

test("the peak of a program that looks at its limit is measured as closely as any other", async () => {
  const { isAdaptive, peakLiveBytes } = await measured({ args: ["curious", "40"], device: deviceNamed("tablet") });
  assert.deepEqual([isAdaptive, Math.round(peakLiveBytes / MB)], [true, 40]);
});

test("the verdict, the table and the failed request follow from the peak and the baseline", async () => {
  const result = await measured({ args: ["kilobytes", "150000"], baselineBytes: 50 * MB });
  const row = result.devices.find(({ name }) => name === "phone-xhdpi-2048")!;
  assert.deepEqual([row.fits, row.fitsWithLargeHeap], [false, true]);
  assert.match(verdictOf(result), /^Needs largeHeap where the limit is 192m or less; .* 128m or less\.$/);
  assert.equal(Math.round(result.peakLiveBytes / MB), 146);
  const line = SOURCE.split("\n").findIndex((text) => text.includes("new byte[n << 10]")) + 1;
  assert.deepEqual(
    [result.sites[0].file, result.sites[0].line, result.classes[0].name],
    ["Shapes.java", line, "byte[]"],
  );
  assert.match(fitPage("<b>", result), /<title>Does &#60;b&#62; fit\?.*limit 192m/s);

  const refused = await measured({ args: ["kilobytes", "50000"], device: deviceNamed("phone-hdpi-512") });
  assert.deepEqual([refused.outcome, refused.failedRequest?.requestedBytes], ["does-not-fit", 50_000 * KB + 16]);
});

test("a mapping is applied once, also to a class that has kept its name", async () => {
  const mapping = readMapping(
    "mapping.txt",
    Buffer.from("Shapes -> Shapes:\n    1:999:long kilobytes(int):101:1099 -> kilobytes\n"),
  );
  const options = { args: ["kilobytes", "900"], device: deviceNamed("phone-hdpi") };
  const [plain, mapped] = [await measured(options), await measured({ ...options, mapping })];
  assert.deepEqual([mapped.sites[0].method, mapped.sites[0].line], ["Shapes.kilobytes", plain.sites[0].line! + 100]);
});

test("run confirms each largest input", async () => {
  const device = deviceNamed("phone-hdpi-512");
  const { devices, largestInput } = await measured({
    args: ["kilobytes", "{n}"],
    scale: { low: 1, high: 1e6 },
    device,
  });
  assert.equal(largestInput, devices[0].largestInput);
  for (const [largeHeap, size] of [
    [false, largestInput!],
    [true, devices[0].largestInputWithLargeHeap!],
  ] as const) {
    const fits = (n: number): Promise<boolean> =>
      succeeds({ args: ["kilobytes", `${Math.ceil(n)}`], device, largeHeap });
    assert.deepEqual([await fits(size), await fits(1.01 * size)], [true, false]);
  }
});

test("every run of a method gets the same file and the same standard input", async () => {
  const text = Buffer.from("a line of text\n".repeat(100_000));
  const options = { method: "Shapes.lines", device: deviceNamed("phone-hdpi") };
  const fromFile = await measured({ ...options, args: ["/in.txt"], files: new Map([["/in.txt", text]]) });
  let position = 0;
  const readStdin = (into: Uint8Array): number => {
    const count = text.copy(into, 0, position, position + 1000);
    position += count;
    return count;
  };
  const fromStdin = await measured({
    ...options,
    args: ["-"],
    host: { ...quiet, readStdin },
    heap: { heapSizeBytes: 2 * MB },
  });
  assert.ok(fromFile.peakLiveBytes > 3 * MB && Math.abs(fromStdin.peakLiveBytes - fromFile.peakLiveBytes) < 512 * KB);
  assert.ok(fromStdin.failedRequest && fromStdin.runs > 1);
});

test("failing for another reason is not called not fitting", async () => {
  const result = await fit({ ...COMMON, method: "Shapes.broken", args: ["3"] });
  assert.deepEqual(result.outcome === "failed" && result.reason, "java.lang.IllegalStateException: no row 3");
  await assert.rejects(fit({ ...COMMON, method: "Shapes.broken", args: ["three"] }), /"three" cannot be passed as int/);
  await assert.rejects(fit({ ...COMMON, args: ["map", "5"], scale: { low: 1, high: 2 } }), {
    code: "scale-without-placeholder",
  });
});

test("the first of several apps decides largeHeap, with a warning if they disagree", () => {
  const files = { "classes.dex": dexOf(mainClass("Main")) };
  const inputs = [
    { name: "host.apk", bytes: packApk("a", files) },
    { name: "plugin.apk", bytes: packApk("b", files, { kind: "boolean", value: true }) },
  ];
  const { largeHeap, warnings } = prepareLaunch({ inputs });
  assert.equal(largeHeap, false);
  assert.match(warnings.join(), /^plugin\.apk has largeHeap on, but host\.apk has it off/);
});
