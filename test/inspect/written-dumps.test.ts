// Dumps of our own runs, read back by `inspect` and by readers that share no code with it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode_bytes as readHeapSnapshot } from "@vscode/v8-heap-parser";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { runProcess } from "../../scripts/support/process.ts";
import { totalsOfClass } from "../analysis/dump-builder.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { compileAlbum, dexheap, inspectFile, succeeded } from "./programs.ts";

const VISUALVM = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar";
const HPROF_CONV = "/usr/lib/android-sdk/platform-tools/hprof-conv";
const PHOTO_BYTES = 40;

const READER = `
import org.graalvm.visualvm.lib.jfluid.heap.*;

public class Reader {
    public static void main(String[] args) throws Exception {
        JavaClass photos = HeapFactory.createHeap(new java.io.File(args[0])).getJavaClassByName("Album$Photo");
        Instance photo = photos.getInstances().get(0);
        System.out.print(photos.getInstancesCount() + " " + photo.getValueOfField("id") + " " + photo.getValueOfField("ratio"));
        System.out.print(" " + ((PrimitiveArrayInstance) photo.getValueOfField("pixels")).getLength());
        System.out.print(" " + (photo.getNearestGCRootPointer() != null));
    }
}`;

async function dumpAlbum(path: string, ...flags: string[]): Promise<string> {
  await succeeded(dexheap("run", await compileAlbum(), "--heap-dump", path, ...flags));
  return path;
}

for (const format of ["android", "standard"]) {
  test(`${format}: a dump at exit has the program's objects, sizes, paths and values`, async (context) => {
    const path = await dumpAlbum(join(scratchDirectory(context, {}), "a.hprof"), "--heap-dump-format", format);
    const result = await inspectFile(path, "--class", "Album$Photo", "--top", "100", "--values");
    const { instances, shallowBytes } = totalsOfClass(result, "Album$Photo");
    assert.deepEqual([instances, shallowBytes], [100, 100 * PHOTO_BYTES]);
    assert.ok(Object.values(result.flaws).every((flaw) => !flaw));
    assert.equal(result.imageBytes > 0, format === "android");
    for (const [title, index, stringBytes] of [
      ["plain 0", 0, 24],
      ["café 1", 1, 32],
      ["фото 2", 2, 32],
    ] as const) {
      const photo = result.instances!.find(({ values }) => values!.includes(`"${title}"`))!;
      assert.deepEqual(photo.path, [
        "static Album.PHOTOS",
        "java.util.ArrayList.elementData",
        `java.lang.Object[${index}]`,
        "Album$Photo",
      ]);
      assert.equal(photo.retainedBytes, PHOTO_BYTES + 1016 + stringBytes);
      assert.equal(
        photo.values,
        `isShared = true, mark = "é", ratio = 1.5, title = "${title}", id = 72623859790382856`,
      );
    }
  });

  const skip = !existsSync(VISUALVM) || (format === "android" && !existsSync(HPROF_CONV));
  test(`${format}: VisualVM reads it${format === "android" ? ", after Android's hprof-conv" : ""}`, {
    skip,
  }, async (context) => {
    const directory = scratchDirectory(context, { "Reader.java": READER });
    const path = await dumpAlbum(join(directory, "a.hprof"), "--heap-dump-format", format);
    const readable = format === "android" ? join(directory, "converted.hprof") : path;
    if (format === "android") await succeeded(runProcess(HPROF_CONV, [path, readable]));
    const output = await succeeded(
      runProcess(findJdk().java, ["-cp", VISUALVM, join(directory, "Reader.java"), readable]),
    );
    assert.equal(output, "100 72623859790382856 1.5 1000 true");
  });
}

test("VS Code's reader finds in a .heapsnapshot the sizes that inspect finds in an hprof", async (context) => {
  const directory = scratchDirectory(context, {});
  const ours = totalsOfClass(await inspectFile(await dumpAlbum(join(directory, "a.hprof"))), "Album$Photo");
  const graph = readHeapSnapshot(readFileSync(await dumpAlbum(join(directory, "a.heapsnapshot"))));
  const theirs = graph.get_class_groups(0, 10_000, false).find((group) => group.name() === "Album$Photo")!;
  assert.deepEqual(
    [theirs.children_len, Number(theirs.self_size), Number(theirs.retained_size)],
    [100, ours.shallowBytes, ours.retainedBytes],
  );
});

for (const tier of ["-Xint", "-Xcomp"]) {
  test(`${tier}: a dump at an OutOfMemoryError names the frame that holds the memory`, async (context) => {
    const path = join(scratchDirectory(context, {}), "oom.hprof");
    const { exit, stderr } = await dexheap(
      "run",
      await compileAlbum(),
      tier,
      "-Xmx8m",
      "--heap-dump-on-oom",
      "--heap-dump",
      path,
      "--",
      "oom",
    );
    assert.equal(exit, 1);
    assert.match(stderr, /heap dump saved[\s\S]*OutOfMemoryError/);
    const { leaks, chargedBytes } = await inspectFile(path);
    assert.match(leaks[0].path[0], /^root: local variable of thread "main" in Album\.hoard\(Album\.java:\d+\)$/);
    assert.ok(chargedBytes > 0.98 * 2 ** 23 && chargedBytes < 1.002 * 2 ** 23, String(chargedBytes));

    const refused = await dexheap("run", await compileAlbum(), "-Xmx4m", "--baseline", path);
    assert.match(refused.stderr, new RegExp(`baseline of ${Math.ceil(chargedBytes / 1024)}k`));
  });
}

test("a place that cannot take a dump is refused before the program runs", async (context) => {
  const directory = scratchDirectory(context, { file: "" });
  for (const path of [directory, join(directory, "file", "a.hprof")]) {
    const { exit, stdout, stderr } = await dexheap("run", await compileAlbum(), "--heap-dump", path);
    assert.deepEqual([exit, stdout], [2, ""]);
    assert.match(stderr, /^dexheap: Cannot write/);
  }
  assert.deepEqual(readdirSync(directory), ["file"]);
});
