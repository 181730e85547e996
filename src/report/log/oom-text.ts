// An OutOfMemoryError's diagnosis, in words.

import type { DiagnosedFailure } from "../../analysis/log/analyse-log.ts";
import type { ArrayGuess } from "../../analysis/log/array-guess.ts";
import type { OomKind } from "../../analysis/log/diagnose.ts";
import { formatFrame } from "../../formats/r8-mapping.ts";
import { formatBytes, formatCount, formatShare } from "../units.ts";

export const OOM_TITLES: Readonly<Record<OomKind, string>> = {
  "huge-request": "One huge request",
  "full-heap": "A full heap",
  fragmentation: "Fragmentation",
  "one-percent-rule": "A full heap, by the 1% rule",
  threads: "Out of threads",
  "native-memory": "Out of native memory",
  unknown: "This line cannot tell why",
};

const FIND_THE_HOLDER = "Take a heap dump shortly before the crash, and inspect it to see what holds the memory.";

/** By the frames at the top of the trace. The first that matches wins. */
const TRACE_HINTS: readonly [RegExp, string][] = [
  [
    /android\.graphics\.(Bitmap|ImageDecoder)/,
    "a bitmap being made or decoded: decode it at the size shown, with inSampleSize",
  ],
  [/String(Builder|Buffer)\.|StringWriter\./, "a StringBuilder growing or being copied: stream the text instead"],
  [
    /ByteArrayOutputStream\.|readAllBytes|okio\.Buffer\.readByteArray|\.readBytes/,
    "a whole stream being read into memory: process it in pieces",
  ],
  [/Base64/, "Base64 conversion of a whole array: use its streams"],
  [/java\.lang\.String(Factory)?\./, "a String being made: stream the text instead"],
  [/(ArrayList|Vector|ArrayDeque)\.(grow|add)/, "a list growing: bound it, or give it its capacity at the start"],
  [/(HashMap|Hashtable)\.(resize|doubleCapacity|rehash|transfer)/, "a hash table growing: bound it"],
];
const HINTED_FRAMES = 8;

/** One paragraph a question: what happened, what was asked for, where, on what phone, and whether largeHeap helps. */
export function explainFailure(failure: DiagnosedFailure): string[] {
  return [whatHappened(failure), whatWasAsked(failure), where(failure), whichLimit(failure), largeHeap(failure)].filter(
    (paragraph) => paragraph !== "",
  );
}

function whatHappened(failure: DiagnosedFailure): string {
  const { kind, form, requestedBytes = 0, roomBytes, limitBytes, usedBytes, largestHoleBytes } = failure;
  const request = formatBytes(requestedBytes);
  const room = roomBytes === undefined ? "" : ` with ${formatBytes(roomBytes)} left`;
  const fullness = usedBytes === undefined ? "" : ` The heap was ${fullShare(usedBytes, limitBytes!)} full.`;
  switch (kind) {
    case "huge-request":
      if (form === "array-limit")
        return "The array is longer than any VM allows. Its length is probably wrong, or read from bad data.";
      if (limitBytes !== undefined && requestedBytes > limitBytes) {
        return `One huge allocation, ${request}, is larger than the whole heap, so freeing memory cannot help. Check where its size comes from.`;
      }
      return `One large allocation, ${request}, did not fit${room}.${fullness} Make it smaller or split it${
        usedBytes !== undefined && usedBytes > limitBytes! / 2 ? ", and find what holds the rest" : ""
      }.`;
    case "full-heap":
      return `The heap was full: a request for ${request} failed${room}.${misblamed(failure)} This allocation was only the last. ${FIND_THE_HOLDER}`;
    case "one-percent-rule":
      return `The heap was full. The ${request} would have fitted${room}, but from Android 12 ART gives up when a collection leaves less than 1% of the heap free. ${FIND_THE_HOLDER}`;
    case "fragmentation":
      return `The heap was fragmented: ${request} did not fit${room}, because ${
        largestHoleBytes === undefined
          ? "no gap was that large"
          : `the largest gap was ${formatBytes(largestHoleBytes)}`
      }.${fullness} Allocate in smaller pieces, or reuse large buffers.`;
    case "threads":
      return "A thread could not be started, which is not about the Java heap: the process is out of threads, address space or file descriptors. Look for threads and executors that are started and never ended; `adb shell ps -T -p PID` lists them.";
    case "native-memory":
      return "Native memory or address space ran out, not the Java heap. Look for direct buffers, mapped files and bitmaps that are never released; `adb shell dumpsys meminfo PACKAGE` shows them.";
    case "unknown":
      return `This line cannot tell what ran out. ${whyUnknown(failure)}`;
  }
}

/** Never rounds up to 100%. */
const fullShare = (usedBytes: number, limitBytes: number): string =>
  formatShare(Math.floor((100 * usedBytes) / limitBytes) / 100);

function misblamed({ blames, largestHoleBytes, requestedBytes }: DiagnosedFailure): string {
  if (blames !== "fragmentation") return "";
  return largestHoleBytes !== undefined && largestHoleBytes >= requestedBytes!
    ? ` It is not fragmentation, whatever ART says: the gap that it reports, ${formatBytes(largestHoleBytes)}, is larger than the request.`
    : " It is not fragmentation, whatever ART says: small gaps are all that a full heap has left.";
}

function whyUnknown({ form, requestedBytes, roomBytes }: DiagnosedFailure): string {
  switch (form) {
    case "preallocated":
      return "ART had no room even to build the error, so it threw one made in advance, without figures or a trace. That is most often a full heap; look for an earlier OutOfMemoryError or for the GC lines before it.";
    case "bare":
      return "It has no message, as on Dalvik (Android 4.4 and older). The line 'Out of memory on a N-byte allocation' in logcat gives the size.";
    case "external":
      return "Up to Android 2.3, bitmap pixels were charged to the heap's limit, and these did not fit. The line 'N-byte external allocation too large' in logcat gives the size.";
    case "jvm":
      return "The message is a desktop JVM's, not a phone's: it may come from Gradle or a unit test. Raise -Xmx there, or inspect a dump from -XX:+HeapDumpOnOutOfMemoryError.";
    case "art":
      return `By its figures ${formatBytes(requestedBytes!)} should have fitted in the ${formatBytes(roomBytes!)} left. The process may be out of address space, or another thread freed memory before the message was written.`;
    default:
      return "The message is not one of Android's; a library or native code may have thrown it.";
  }
}

function whatWasAsked({ arrays, requestedBytes }: DiagnosedFailure): string {
  if (arrays.length === 0) return "";
  return `${formatCount(requestedBytes!)} bytes suggests ${arrays.map(describeArray).join(", or ")}.`;
}

function describeArray(guess: ArrayGuess): string {
  const array = (type: string, length: number): string => `${type}[${Math.floor(length)}]`;
  switch (guess.kind) {
    case "bitmap":
      return `the pixels of a ${guess.width}x${guess.height} image at 4 bytes each`;
    case "string-builder":
      return `a ${array(guess.type, guess.length)}, which is a length that a StringBuilder grows to`;
    case "array-list":
      return `an ${array("Object", guess.length)}, which is a length that an ArrayList grows to`;
    case "power-of-two":
      return `a buffer that doubles, ${array("byte", guess.dataBytes)}, or a hash table, ${array("Object", guess.dataBytes / 4)}`;
    case "any":
      return `an array or a string: about ${array("byte", guess.dataBytes)}, ${array("char", guess.dataBytes / 2)} or ${array("int", guess.dataBytes / 4)}`;
  }
}

function where({ frames, appFrame, kind }: DiagnosedFailure): string {
  if (frames.length === 0) return "";
  const caller = appFrame && appFrame !== frames[0] ? `, called from ${formatFrame(appFrame)}` : "";
  const place = `It was thrown in ${formatFrame(frames[0])}${caller}.`;
  if (kind === "full-heap" || kind === "one-percent-rule")
    return `${place} In a full heap that code need not be at fault.`;
  const top = frames.slice(0, HINTED_FRAMES).map(formatFrame).join("\n");
  const hint = TRACE_HINTS.find(([pattern]) => pattern.test(top))?.[1];
  return hint === undefined ? place : `${place} The trace shows ${hint}.`;
}

function whichLimit({ limitBytes, devices, form }: DiagnosedFailure): string {
  if (limitBytes === undefined) {
    return form === "art" || form === "dalvik"
      ? "The line does not give the phone's limit, which Android reports only from version 8."
      : "";
  }
  const some = (names: string[]): string => names.slice(0, 2).join(" and ");
  const examples = [
    devices.normal.length > 0 && `on ${some(devices.normal)}`,
    devices.largeHeap.length > 0 && `with largeHeap on ${some(devices.largeHeap)}`,
  ].filter(Boolean);
  return `The limit was ${formatBytes(limitBytes)}${examples.length > 0 ? `, as ${examples.join(", or ")}` : ""}.`;
}

function largeHeap({ kind, form, largeHeapCouldHelp, largeHeapBytes, limitBytes, devices }: DiagnosedFailure): string {
  if (largeHeapCouldHelp === undefined) {
    return kind === "unknown"
      ? ""
      : "Whether largeHeap could help depends on that limit, and on whether it is already set.";
  }
  if (largeHeapCouldHelp) {
    const caveat =
      kind === "full-heap" || kind === "one-percent-rule" ? " If memory is leaking, it only delays the crash." : "";
    return `largeHeap could help, unless it is already set: ${devices.normal.length > 0 ? "such" : "most"} phones then allow ${formatBytes(largeHeapBytes!)}.${caveat}`;
  }
  if (kind === "threads" || kind === "native-memory")
    return "largeHeap cannot help: it raises only the Java heap's limit.";
  if (form === "external") return "largeHeap cannot help: it came with Android 3.";
  if (largeHeapBytes !== undefined && largeHeapBytes === limitBytes)
    return "largeHeap cannot help: this is already what it gives.";
  return `largeHeap cannot help: this needs more than the ${largeHeapBytes === undefined ? "512 MB that it usually" : `${formatBytes(largeHeapBytes)} that it`} gives.`;
}
