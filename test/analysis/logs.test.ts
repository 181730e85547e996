import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { type InspectOptions, inspect, inspectionText, type LogInspection } from "../../src/api/memory/inspect.ts";

const MB = 2 ** 20;
const SAMPLES = "../shared/samples/logs";
const ART =
  "Background young concurrent copying GC freed 700(3MB) AllocSpace objects, 2(40KB) LOS objects, 25% free, 30MB/40MB, paused 250us,1.5ms total 1.200s";

const read = (text: string | Uint8Array, options?: InspectOptions): LogInspection =>
  inspect({ name: "log", bytes: typeof text === "string" ? Buffer.from(text) : text }, options) as LogInspection;
const plain = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

const ART_EVENT = {
  runtime: "art",
  cause: "Background",
  collector: "young concurrent copying",
  freedBytes: 3 * MB + 40 * 1024,
  usedBytes: 30 * MB,
  heapBytes: 40 * MB,
  pausesMs: [0.25, 1.5],
  totalMs: 1200,
};

test("each generation's GC line gives its figures", () => {
  const dalvik = (cause: string, rest: object): object => ({
    runtime: "dalvik",
    cause,
    usedBytes: 2 * MB,
    heapBytes: 4 * MB,
    ...rest,
  });
  const cases: [string, object][] = [
    [ART, ART_EVENT],
    [
      "NativeAlloc concurrent mark compact GC freed 9KB AllocSpace bytes, 0(0B) LOS objects, 0% free, 1MB/1MB, paused 0 total 900ns",
      {
        runtime: "art",
        cause: "NativeAlloc",
        collector: "concurrent mark compact",
        freedBytes: 9216,
        usedBytes: MB,
        heapBytes: MB,
        pausesMs: [0],
        totalMs: 0.0009,
      },
    ],
    [
      ART.replace("Background young", "Vendor fast"),
      { ...ART_EVENT, cause: "Vendor", collector: "fast concurrent copying" },
    ],
    [
      "GC_CONCURRENT freed 3K, 50% free 2048K/4096K, paused 1ms+2ms, total 9ms",
      dalvik("GC_CONCURRENT", { freedBytes: 3072, pausesMs: [1, 2], totalMs: 9 }),
    ],
    [
      "GC_EXPLICIT freed <1K, 50% free 2048K/4096K, external 1K/2K, paused 7ms",
      dalvik("GC_EXPLICIT", { freedBytes: 0, externalBytes: 1024, pausesMs: [7], totalMs: 7 }),
    ],
    [
      "GC freed 12 objects / 480 bytes in 80ms",
      { runtime: "dalvik", cause: "GC", freedBytes: 480, pausesMs: [80], totalMs: 80 },
    ],
  ];
  for (const [line, event] of cases) assert.deepEqual(plain(read(line).gcEvents), [{ line: 1, ...event }]);
});

const FORMATS: Record<string, (seconds: string, message: string) => string> = {
  threadtime: (s, m) => `05-06 07:08:${s}   321   330 I art     : ${m}`,
  "threadtime with a year, a zone and a uid": (s, m) => `2024-05-06 07:08:${s} +0200 10123   321   330 I app: ${m}`,
  time: (s, m) => `05-06 07:08:${s} I/art     (  321): ${m}`,
  epoch: (s, m) => `  17150000${s}   321   330 I art     : ${m}`,
  long: (s, m) => `[ 05-06 07:08:${s}   321:  330 I/art      ]\n${m}\n`,
  colour: (s, m) => `\x1b[38;5;40m05-06 07:08:${s}   321   330 I art     : ${m}\x1b[0m`,
  "old Android Studio": (s, m) => `05-06 07:08:${s} 321-330/com.app I/art: ${m}`,
  "Android Studio": (s, m) => `2024-05-06 07:08:${s}   321-330   om.app    com.app     I  ${m}`,
  "Android Studio's file": (s, m) =>
    `{\n"header": {\n"pid": 321,\n"seconds": ${s.slice(0, 2)},\n"nanos": ${s.slice(3)}000000\n},\n"message": "${m}"\n},`,
  flutter: (_, m) => `[+2500 ms] I/art (  321): ${m}`,
};

for (const [name, format] of Object.entries(FORMATS)) {
  test(`${name}: lines give their process and time`, () => {
    const { gcEvents, unparsed } = read(`$ adb logcat\n${format("10.000", ART)}\n${format("12.500", ART)}\n`);
    assert.deepEqual(
      gcEvents.map(({ pid, totalMs }) => [pid, totalMs]),
      [
        [321, 1200],
        [321, 1200],
      ],
    );
    assert.equal(gcEvents[1].timeMs! - gcEvents[0].timeMs!, 2500);
    assert.deepEqual(unparsed, []);
  });
}

test("the formats without a time give their process", () => {
  const lines = [`I/art( 321): ${ART}`, `I(  321) ${ART}  (art)`, `I(  321:  330) ${ART}`, `I/art     : ${ART}`];
  assert.deepEqual(
    read(lines.join("\n")).gcEvents.map(({ pid }) => pid),
    [321, 321, 321, undefined],
  );
});

test("a line means the same wherever it is wrapped", () => {
  const failure =
    "java.lang.OutOfMemoryError: Failed to allocate a 64 byte allocation with 0 free bytes and 0B until OOM, target footprint 1048576, growth limit 1048576";
  const lines = [ART, ART, "GC_FOR_ALLOC freed 3K, 50% free 2048K/4096K, paused 11ms, total 12ms", failure].map(
    (message) => `I/art( 7): ${message}`,
  );
  const figures = ({ gcEvents, outOfMemory, unparsed }: LogInspection): unknown =>
    plain([
      gcEvents.map(({ line: _, ...event }) => event),
      outOfMemory.map(({ explanation }) => explanation),
      unparsed,
    ]);
  const expected = figures(read(lines.join("\n")));
  for (let width = 24; width < 170; width++) {
    for (const pattern of [`.{1,${width}}`, `\\S.{0,${width}}(?= |$)`]) {
      const wrapped = lines.flatMap((line) => line.match(new RegExp(pattern, "g"))!).join("\n");
      assert.deepEqual(figures(read(wrapped)), expected, wrapped);
    }
  }
});

test("a line that looks like a collection and does not parse is counted and quoted", () => {
  const broken = [
    ART.slice(0, -12),
    ART.replace("30MB", "lots"),
    "GC_CONCURRENT freed ???",
    "Clamp target GC heap from here to there",
  ];
  const result = read(
    [...broken, ART, "D/App: GC is fun", "D/App: at java.lang.OutOfMemoryError.<init>(x)"]
      .map((line) => `I/x( 1): ${line}`)
      .join("\n"),
  );
  assert.deepEqual([result.gcEvents.length, result.outOfMemory.length], [1, 0]);
  assert.deepEqual(
    result.unparsed.map(({ line }) => line),
    [1, 2, 3, 4],
  );
  assert.match(inspectionText(result), /4 lines look like the heap's but could not be read:\n +line 1: Background/);
});

test("a floor that rises is told from one that saws or only warms up, for each process", () => {
  const courses = {
    1: (i: number) => 20 + i + 8 * (i % 3),
    2: (i: number) => 20 + 8 * (i % 3),
    3: (i: number) => Math.min(20 + 9 * i, 60),
  };
  const lines = Array.from({ length: 30 }, (_, i) =>
    Object.entries(courses).map(
      ([pid, used]) => `05-06 07:${10 + i}:00.000 I/art(${pid}): ${ART.replace("30MB", `${used(i)}MB`)}`,
    ),
  );
  const { processes } = read(lines.flat().join("\n"));
  assert.deepEqual(
    processes.map(({ pid, floor }) => [pid, floor!.isRising]),
    [
      [1, true],
      [2, false],
      [3, false],
    ],
  );
  const { floor, gcMs, pauseMs, maxPauseMs, spanMs } = processes[0];
  assert.deepEqual(
    [floor!.bytesPerMinute, gcMs, pauseMs, maxPauseMs, spanMs],
    [MB, 36_000, 52.5, 1.5, 29 * 60_000 + 1200],
  );
});

function artFailure(requested: number, room: number, limit: number, suffix = ""): string {
  const until = room < 10 * MB ? `${room >> 10}KB` : `${room >> 20}MB`;
  return `java.lang.OutOfMemoryError: Failed to allocate a ${requested} byte allocation with ${room} free bytes and ${until} until OOM, target footprint ${limit}, growth limit ${limit}${suffix}`;
}
const fragmented = (hole: number): string =>
  `; failed due to fragmentation (largest possible contiguous allocation ${hole} bytes)`;

test("an OutOfMemoryError is judged by its numbers", () => {
  const cases: [line: string, kind: string, largeHeapCouldHelp: boolean | undefined][] = [
    [artFailure(100 * MB, 90 * MB, 256 * MB), "huge-request", true],
    [artFailure(900 * MB, 250 * MB, 256 * MB), "huge-request", false],
    [artFailure(32, 8, 192 * MB), "full-heap", true],
    [artFailure(32, 8, 512 * MB), "full-heap", false],
    [
      artFailure(32, MB, 256 * MB, "; giving up on allocation because <1% of heap free after GC."),
      "one-percent-rule",
      true,
    ],
    [artFailure(32, MB, 256 * MB, fragmented(200 * MB)), "full-heap", true],
    [artFailure(32, 4 * MB, 256 * MB, fragmented(0)), "full-heap", true],
    [artFailure(8 * MB, 60 * MB, 256 * MB, fragmented(MB)), "fragmentation", true],
    [artFailure(8 * MB, 200 * MB, 256 * MB), "unknown", undefined],
    [
      "Failed to allocate a 40 byte allocation with 9000000 free bytes and 80MB until OOM; failed due to fragmentation (required continguous free 4096 bytes for a new buffer where largest contiguous free 0 bytes)",
      "fragmentation",
      undefined,
    ],
    [
      "Failed to allocate a 50000012 byte allocation with 4194304 free bytes and 20MB until OOM",
      "huge-request",
      undefined,
    ],
    ["java.lang.OutOfMemoryError: pthread_create (1040KB stack) failed: Try again", "threads", false],
    ["java.lang.OutOfMemoryError: Could not allocate JNI Env", "threads", false],
    [
      "java.lang.OutOfMemoryError: Failed anonymous mmap(0x0, 8192, 0x3, 0x2, -1, 0): Out of memory",
      "native-memory",
      false,
    ],
    ["java.lang.OutOfMemoryError: long[] of length 2000000000 would overflow", "huge-request", false],
    ["java.lang.OutOfMemoryError: Java heap space", "unknown", undefined],
    ["java.lang.OutOfMemoryError", "unknown", undefined],
  ];
  for (const [line, kind, largeHeapCouldHelp] of cases) {
    const judged = read(line).outOfMemory.map((failure) => [failure.kind, failure.largeHeapCouldHelp]);
    assert.deepEqual(judged, [[kind, largeHeapCouldHelp]], line);
    assert.doesNotMatch(inspectionText(read(line)), /undefined|NaN/, line);
  }
  assert.match(read("java.lang.OutOfMemoryError").outOfMemory[0].explanation, /cannot tell/);
});

test("the prose around a pasted error is not part of it", () => {
  const messagesOf = (text: string): string[] =>
    read(text).outOfMemory.map(({ form, message }) => `${form}: ${message}`);
  assert.deepEqual(messagesOf("It crashes:\njava.lang.OutOfMemoryError\nAny ideas?"), ["bare: "]);
  assert.deepEqual(messagesOf("java.lang.OutOfMemoryError: Java heap space\nAny ideas?"), ["jvm: Java heap space"]);
  const threads = "pthread_create (1040KB stack) failed: Try again";
  assert.deepEqual(messagesOf(`Fatal Exception: java.lang.OutOfMemoryError\n${threads}`), [`thread: ${threads}`]);
});

test("a size suggests the array that has it", () => {
  const explain = (bytes: number): string => read(artFailure(bytes, 0, 256 * MB)).outOfMemory[0].explanation;
  assert.match(explain(4032 * 3024 * 4 + 12), /4032x3024 image/);
  assert.match(explain(1920 * 1080 * 4 + 16), /1920x1080 image/);
  assert.match(explain(32 * MB + 16), /doubles, byte\[33554432\]/);
  assert.match(explain(2 * 9_437_182 + 12), /char\[9437182\], which is a length that a StringBuilder/);
  assert.match(explain(4 * 6_153_400 + 16), /Object\[6153400\], which is a length that an ArrayList/);
});

test("a crash is one failure with its trace, undone by the mapping, whatever other processes log meanwhile", () => {
  const message = artFailure(64 * MB + 16, 10 * MB, 256 * MB).replace("java.lang.OutOfMemoryError: ", "");
  const log = `W/app( 5): Throwing OutOfMemoryError "${message}" (VmSize 100 kB)
E/AndroidRuntime( 5): FATAL EXCEPTION: main
E/AndroidRuntime( 5): java.lang.OutOfMemoryError: ${message}
E/AndroidRuntime( 5): \tat java.util.Arrays.copyOf(Arrays.java:3161)
W/System.err( 6): \tat other.Process.run(Process.java:1)
E/AndroidRuntime( 5): \tat java.io.ByteArrayOutputStream.grow(ByteArrayOutputStream.java:118)
E/AndroidRuntime( 5): \tat a.b.c(SourceFile:3)
I/app( 5): something else
W/System.err( 5): \tat later.Trace.run(Trace.java:1)`;
  const mapping = `app.Sync -> a.b:
# {"id":"sourceFile","fileName":"Sync.kt"}
    1:1:void other():7:7 -> c
    2:4:byte[] app.Io.slurp():40:42 -> c
    2:4:void run():12 -> c`;
  const [failure, ...others] = read(log, { mapping: { name: "mapping.txt", bytes: Buffer.from(mapping) } }).outOfMemory;
  assert.deepEqual(others, []);
  assert.deepEqual(
    failure.frames.map(({ method, sourceFile, line }) => `${method} ${sourceFile}:${line}`),
    ["copyOf Arrays.java:3161", "grow ByteArrayOutputStream.java:118", "slurp Io.java:41", "run Sync.kt:12"],
  );
  assert.match(failure.explanation, /called from app\.Io\.slurp\(Io\.java:41\)\. The trace shows a whole stream/);
});

test("Dalvik's error has no figures, so they come from the lines before it", () => {
  const { outOfMemory } = read(`I/dalvikvm-heap( 5): Clamp target GC heap from 50.000MB to 48.000MB
D/dalvikvm( 5): GC_BEFORE_OOM freed 0K, 1% free 49100K/49152K, paused 9ms, total 9ms
E/dalvikvm-heap( 5): Out of memory on a 640016-byte allocation.
E/AndroidRuntime( 5): java.lang.OutOfMemoryError
E/AndroidRuntime( 5): \tat app.Main.load(Main.java:9)`);
  assert.deepEqual(
    outOfMemory.map(({ kind, requestedBytes, limitBytes, appFrame }) => [
      kind,
      requestedBytes,
      limitBytes,
      appFrame?.method,
    ]),
    [["full-heap", 640_016, 48 * MB, "load"]],
  );
});

const SAVED: Record<string, (text: string) => Uint8Array> = {
  "as it is": (text) => Buffer.from(text),
  "with CRLF and a BOM": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "with CR": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "with no-break spaces": (text) => Buffer.from(text.replaceAll(" ", "\u00a0")),
  "with CR CR LF": (text) => Buffer.from(text.replaceAll("\n", "\r\r\n")),
  "as UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

for (const [how, save] of Object.entries(SAVED)) {
  test(`a log of several chunks reads the same ${how}`, () => {
    const { gcEvents, unparsed } = read(save(`I/art( 7): ${ART}${" ".repeat(400)}\n`.repeat(2000)));
    assert.deepEqual([gcEvents.length, gcEvents.at(-1)!.line, gcEvents[0].pid, unparsed], [2000, 2000, 7, []]);
  });

  test(`every line of the real logs is understood ${how}`, { skip: !existsSync(SAMPLES) }, () => {
    for (const name of ["art.log", "dalvik.log", "out-of-memory.log"]) {
      const text = readFileSync(`${SAMPLES}/${name}`, "utf8");
      const { gcEvents, notices, outOfMemory, unparsed } = read(save(text));
      const messages = text.trimEnd().replaceAll(",\n", ", ").split("\n");
      assert.deepEqual([gcEvents.length + notices.length + outOfMemory.length, unparsed], [messages.length, []]);
    }
  });
}
