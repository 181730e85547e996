// Small valid files, one or more for each format, that use as much of it as they can.
import { readFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { packApk } from "../../examples/apk.ts";
import { writeBinaryXml } from "../../examples/binary-xml.ts";
import { convertClasses } from "../../src/dexer/convert.ts";
import type { XmlAttribute, XmlElement } from "../../src/formats/apk/binary-xml.ts";
import type { ResourceValue } from "../../src/formats/apk/chunk.ts";
import { AndroidAttribute, MANIFEST_PATH } from "../../src/formats/apk/manifest.ts";
import { readClassFile } from "../../src/formats/classfile/reader.ts";
import { DumpBuilder } from "../analysis/dump-builder.ts";
import { ENCODINGS, idOf, resourcesOf, resourceTable } from "../formats/apk/resource-builder.ts";
import { containerOf, sampleClass } from "../formats/dex/sample.ts";
import { dexBytes, tinyClass } from "../formats/dex/tiny-dex.ts";
import { compileJava } from "../support/vms.ts";

export const texts = (...contents: string[]): Uint8Array[] => contents.map((content) => strToU8(content));

export async function classFiles(): Promise<Uint8Array[]> {
  const sources = new Map([["Seeds.java", readFileSync("test/fuzz/Seeds.java", "utf8")]]);
  return Object.values(unzipSync(readFileSync(await compileJava(sources, ["-g", "-parameters"]))));
}

const dexOf = (classes: Uint8Array[]): Uint8Array =>
  convertClasses(classes.map((bytes) => readClassFile("seed", bytes))).dexFiles[0];

/** Its main class is `Seeds`. */
export const program = async (): Promise<Uint8Array> => dexOf(await classFiles());

export async function dexFiles(): Promise<Uint8Array[]> {
  const sample = dexBytes(sampleClass());
  return [sample, containerOf(sample), ...(await classFiles()).map((bytes) => dexOf([bytes]))];
}

export function archives(): Uint8Array[] {
  const mtime = new Date(2020, 0, 1);
  const jar = zipSync(
    { "META-INF/MANIFEST.MF": strToU8("Main-Class: a.\n B\n"), "a/b.txt": new Uint8Array(99) },
    { mtime },
  );
  const aar = zipSync({ [MANIFEST_PATH]: strToU8("<m/>"), "classes.jar": jar, "libs/a.jar": jar }, { mtime, level: 0 });
  const apk = unzipSync(packApk("a.b", { "classes.dex": dexBytes(tinyClass("LA;")) }));
  return [jar, aar, zipSync(apk, { mtime })];
}

export function manifest(): Uint8Array {
  const attribute = (resourceId: number, value: ResourceValue): XmlAttribute => ({
    name: resourceId === 0 ? "package" : `a${resourceId % 100}`,
    resourceId,
    value,
  });
  const element = (name: string, attributes: XmlAttribute[], ...children: XmlElement[]): XmlElement => ({
    name,
    attributes,
    children,
  });
  const named = attribute(AndroidAttribute.Name, { kind: "string", value: ".A" });
  const application = element(
    "application",
    [named, attribute(AndroidAttribute.LargeHeap, { kind: "reference", id: idOf(2) })],
    element("activity", [named]),
    element("meta-data", [named, attribute(AndroidAttribute.Value, { kind: "boolean", value: true })]),
  );
  const sdk = element("uses-sdk", [attribute(AndroidAttribute.MinSdkVersion, { kind: "integer", value: 21 })]);
  return writeBinaryXml(element("manifest", [attribute(0, { kind: "string", value: "a.b" })], sdk, application));
}

export function resourceTables(): Uint8Array[] {
  const values = { 0: { kind: "boolean", value: true }, 2: { kind: "reference", id: idOf(0) } } as const;
  const configurations = [{ values }, { apiLevel: 21, language: "fr", values }];
  return [resourcesOf("hello", "\0\0"), ...ENCODINGS.map((encoding) => resourceTable(configurations, encoding))];
}

export function heapDumps(): Uint8Array[] {
  return (["art", "dalvik", "jvm"] as const).map((runtime) => {
    const dump = new DumpBuilder(runtime, runtime === "jvm" ? 8 : 4);
    dump.defineClass("android.app.Activity", { fields: { mDestroyed: "Z", items: "L" } });
    dump.defineClass("java.util.ArrayList", { fields: { size: "I", elementData: "L" } });
    dump.defineClass("android.graphics.Bitmap", { fields: { mWidth: "I", mHeight: "I", mBuffer: "L" } });
    const bitmap = dump.instance("android.graphics.Bitmap", { mWidth: 1, mHeight: 2, mBuffer: dump.bytes(8) });
    const elementData = dump.array([dump.string("é"), dump.string("é"), bitmap, 0, 0, 0, 0]);
    const items = dump.instance("java.util.ArrayList", { size: 3, elementData });
    const referent = dump.instance("android.app.Activity", { mDestroyed: 1, items });
    dump.defineClass("A", { statics: { referent } });
    dump.root(dump.instance("java.lang.ref.WeakReference", { referent }));
    return dump.build();
  });
}

const THREADTIME = "05-06 07:08:09.123   321   330";

export const TRACE = "java.lang.Error: x\n\tat a.b.d(SourceFile:2)\nCaused by: a.b\n\tat a.b.e(Unknown Source)\n";

export const LOGS = [
  `${THREADTIME} I app: Background young concurrent copying GC freed 700(3MB) AllocSpace objects, 2(40KB) LOS objects, 25% free, 30MB/40MB, paused 250us,1.5ms total 1.200s
${THREADTIME} E AndroidRuntime: Process: com.app, PID: 321
${THREADTIME} E AndroidRuntime: java.lang.OutOfMemoryError: Failed to allocate a 4012 byte allocation with 90 free bytes and 8MB until OOM, target footprint 1048576, growth limit 1048576; failed due to fragmentation (largest possible contiguous allocation 64 bytes)
${THREADTIME} E AndroidRuntime: \tat a.b.d(B.java:2)\n`,
  `D/dalvikvm(  321): GC_CONCURRENT freed 3K, 50% free 2048K/4096K, external 1K/2K, paused 1ms+2ms, total 9ms
I/dalvikvm-heap(  321): Grow heap (frag case) to 5.123MB for 1024-byte allocation
E/dalvikvm-heap(  321): Out of memory on a 4016-byte allocation.
[ 05-06 07:08:09.123   321:  330 W/art ]
Throwing OutOfMemoryError "pthread_create (1040KB stack) failed: Try again"\n`,
  `{\n"header": {\n"pid": 321,\n"seconds": 9,\n"nanos": 1000000\n},\n"message": "GC_EXPLICIT freed <1K, 50% free 2K/4K, paused 7ms"\n},
2024-05-06 07:08:09.123   321-330   om.app    com.app     I  java.lang.OutOfMemoryError: bitmap size exceeds VM budget\n`,
];

export const DEVICE_FILES = [
  "# a\ndalvik.vm.heapsize=512m\ndalvik.vm.heapgrowthlimit=192m\ndalvik.vm.heaptargetutilization=0.75\nro.build.version.sdk=19\n",
  "[dalvik.vm.heapsize]: [36m]\r\n[dalvik.vm.extra-opts]: [-Xss32k -XX:HeapMinFree=2m]\r\n[ro.config.low_ram]: [true]\r\n",
];

export const MAPPING = `com.example.Gallery -> a.b:
# {"id":"sourceFile","fileName":"Gallery.kt"}
    java.util.List photos -> c
    1:4:void com.example.Io.read():7:10 -> d
    1:4:void load(int):31 -> d
    void stop() -> e\n`;

export const BATCHES = [
  '$ cat calls\na.B.f 1 "x y" hex:00ff 0xffL json:{"a":[1]}\n{"method": "a.B.g(int,String)", "this": ["k"], "args": [1e3]}\n',
  '[{"method": "La/B;->f(I)V", "args": [12345678901234567890]}, {"args": []}]',
];
