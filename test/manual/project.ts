// The directory in which the manual's commands run: a small app, under each name by which the manual knows it.

import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { packApk } from "../../examples/apk.ts";
import { listFiles } from "../../scripts/support/files.ts";
import { CLI } from "../../scripts/support/product.ts";
import { writeFootprints } from "../../src/analysis/growth.ts";
import { convertToDex } from "../../src/api/convert.ts";
import { readInput } from "../../src/cli/files.ts";
import { collectBytes } from "../../src/formats/byte-source.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { jarOfSources, vmOf } from "../embed/guest.ts";
import { DEVICE_FILES, LOGS, MAPPING } from "../fuzz/seeds.ts";

export const JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];
export const HAS_JUNIT = JUNIT.every(existsSync);

/** Stands in for a phone. */
const ADB = `#!/bin/sh
case "$*" in
  *getprop*) cat phone.txt.adb ;;
  *logcat*) cat logcat.txt ;;
esac`;

function compile(directory: string, classPath: readonly string[] = []): Promise<string> {
  const sources = listFiles(directory, ".java").map((path) => [
    path.slice(0, -".java".length),
    readFileSync(join(directory, path), "utf8"),
  ]);
  return jarOfSources(Object.fromEntries(sources), classPath);
}

const dexOf = (...jars: string[]): Uint8Array => convertToDex(jars.map(readInput)).dexFiles.get("classes.dex")!;

export async function sampleFiles(): Promise<Record<string, string | Uint8Array>> {
  const app = await compile("test/manual/app");
  const tests = HAS_JUNIT ? [await compile("test/manual/tests", [app, ...JUNIT])] : [];
  const library = await jarOfSources({ "org.example.Json": "package org.example; public class Json {}" });
  const manifest = { "META-INF/MANIFEST.MF": strToU8("Main-Class: com.example.Main\n") };
  const classes = Object.assign({}, ...[app, ...tests].map((jar) => unzipSync(readFileSync(jar))));
  const vm = await vmOf([app]);
  vm.call("com.example.Importer.load", "1000");
  const dump = collectBytes((sink) => vm.dumpHeap(sink));
  const contents: [names: string, content: string | Uint8Array][] = [
    ["app.jar", zipSync({ ...manifest, ...unzipSync(readFileSync(app)) })],
    ["app.dex classes.dex", dexOf(app)],
    [
      "app.apk base.apk app-debug.apk build/outputs/apk/debug/app-debug.apk",
      packApk("com.example", { ...manifest, "classes.dex": dexOf(app) }),
    ],
    ["split_feature.apk", packApk("com.example", { "classes.dex": dexOf(library) })],
    ["gson.jar guava.jar", readFileSync(library)],
    ["app.hprof before.hprof after.hprof", dump],
    ["export.json", "[1, 2, 3]"],
    ["mapping.txt", MAPPING],
    ["phone.txt phone.txt.adb", DEVICE_FILES[0]],
    ["logcat.txt", LOGS[0]],
    ["calls.txt", "com.example.Strings.init\n"],
    ["import.args", "-cp app.jar com.example.Main\n"],
    [
      "heap.json",
      writeFootprints({ "com.example.ImportTest#large on phone-xhdpi-6144": { peakBytes: 4e6, sites: {} } }),
    ],
    ["mine.js", readFileSync("examples/collector/mark-sweep-compact.js")],
    ["package.json", '{"type": "module"}'],
    ["node_modules/.bin/adb", ADB],
    ...Object.entries<Uint8Array>(classes).map(([path, bytes]): [string, Uint8Array] => [
      `build/classes/${path}`,
      bytes,
    ]),
  ];
  if (HAS_JUNIT) {
    const testApk = packApk("com.example.test", { "classes.dex": dexOf(...tests, ...JUNIT) });
    contents.push(
      [
        "app-androidTest.apk app-debug-androidTest.apk build/outputs/apk/androidTest/debug/app-debug-androidTest.apk",
        testApk,
      ],
      ["junit.jar", readFileSync(JUNIT[0])],
      ["hamcrest.jar", readFileSync(JUNIT[1])],
    );
  }
  return Object.fromEntries(contents.flatMap(([names, content]) => names.split(" ").map((name) => [name, content])));
}

/** With this checkout installed in it as the package. */
export function sampleProject(
  context: Parameters<typeof scratchDirectory>[0],
  files: Record<string, string | Uint8Array>,
): string {
  const directory = scratchDirectory(context, files);
  chmodSync(join(directory, "node_modules/.bin/adb"), 0o755);
  symlinkSync(resolve("."), join(directory, "node_modules/dexheap"));
  symlinkSync(CLI, join(directory, "node_modules/.bin/dexheap"));
  return directory;
}
