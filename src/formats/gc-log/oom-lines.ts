// The messages of OutOfMemoryError, and the frames below them.

import type { StackFrame } from "../r8-mapping.ts";
import { bytesOfSize, SIZE, squashed, unitBytesOf } from "./gc-lines.ts";

export interface OomMessage {
  /**
   * "art" and "dalvik" are failed allocations in the Java heap; "external" is one of bitmap pixels before Android 3.
   * "preallocated" stands in for an error that could not be built, and "bare" has no message.
   */
  readonly form:
    | "art"
    | "dalvik"
    | "external"
    | "thread"
    | "native"
    | "array-limit"
    | "jvm"
    | "preallocated"
    | "bare"
    | "other";
  readonly message: string;
  /** Whether the runtime logged it, in which case a crash report may repeat it. */
  readonly isAnnouncement: boolean;
  readonly requestedBytes?: number;
  /** Below the footprint. */
  readonly freeBytes?: number;
  /** "Until OOM" is cut to a whole unit, so it is a range. */
  readonly untilOom?: { readonly leastBytes: number; readonly mostBytes: number };
  readonly footprintBytes?: number;
  readonly limitBytes?: number;
  readonly blames?: "fragmentation" | "one-percent";
  readonly largestHoleBytes?: number;
}

export const OOM_MARK =
  /java\.lang\.OutOfMemoryError(?!\.[<\w]|\$)|OutOfMemoryError[:"]|OutOfMemoryErrorthrownwhile|Failedtoallocatea\d+byte|Outofmemoryona\d+-byte|\d-byteexternalallocationtoolarge|pthread_create\(\d+KBstack\)failed/;

const ART_FAILURE = new RegExp(
  `Failedtoallocatea(\\d+)byte(?:allocation(?:with(\\d+)freebytes(?:and(${SIZE})untilOOM)?)?)?` +
    "(?:,(?:targetfootprint|maxallowedfootprint)(\\d+),growthlimit(\\d+))?",
);
/** "continguous" is how Android 5 to 9 spell it. */
const LARGEST_HOLE = /largest(?:possible)?contin?guous(?:allocation|free)(\d+)bytes/;
const FORMS: readonly [OomMessage["form"], RegExp][] = [
  ["preallocated", /thrownwhiletryingto/],
  ["thread", /pthread_create|CouldnotallocateJNIEnv|unabletocreate(?:new)?nativethread|threadcreationfailed/i],
  ["external", /bitmapsizeexceedsVMbudget|externalallocationtoolarge/],
  ["array-limit", /wouldoverflow|exceeds(?:the)?VMlimit|Requiredarray(?:length|size)/],
  ["native", /Failedanonymousmmap|Mapfailed|directbuffermemory|malloc|native(?:memory|heap|alloc)/i],
  ["jvm", /Javaheapspace|GCoverheadlimit|Metaspace|PermGen/],
];
const MESSAGE_START =
  /(?:Throwing\s+OutOfMemoryError\s*"|(?:java\.lang\.)?OutOfMemoryError:|java\.lang\.OutOfMemoryError)\s*/;
const MAX_MESSAGE_LENGTH = 600;

const numberOf = (digits: string | undefined): number | undefined =>
  digits === undefined ? undefined : Number(digits);

/** `text` has matched OOM_MARK. */
export function parseOom(text: string): OomMessage {
  const compact = squashed(text);
  const start = MESSAGE_START.exec(text);
  const rest = start ? text.slice(start.index + start[0].length) : text;
  const isThrowing = start?.[0].startsWith("Throwing") === true;
  const message = (isThrowing ? rest.split('"')[0] : rest).replace(/\s+/g, " ").trim().slice(0, MAX_MESSAGE_LENGTH);
  const art = ART_FAILURE.exec(compact);
  if (art) {
    const [, requested, free, until, footprint, limit] = art;
    const isBlamed = compact.includes("failedduetofragmentation");
    return {
      form: "art",
      message,
      isAnnouncement: isThrowing,
      requestedBytes: Number(requested),
      freeBytes: numberOf(free),
      untilOom: until
        ? { leastBytes: bytesOfSize(until), mostBytes: bytesOfSize(until) + unitBytesOf(until) - 1 }
        : undefined,
      footprintBytes: numberOf(footprint),
      limitBytes: numberOf(limit),
      blames: isBlamed ? "fragmentation" : compact.includes("givinguponallocation") ? "one-percent" : undefined,
      largestHoleBytes: numberOf(LARGEST_HOLE.exec(compact)?.[1]),
    };
  }
  const dalvik = /Outofmemoryona(\d+)-byte/.exec(compact);
  if (dalvik) return { form: "dalvik", message, isAnnouncement: true, requestedBytes: Number(dalvik[1]) };
  const form =
    FORMS.find(([, pattern]) => pattern.test(compact))?.[0] ?? (/^(null)?$/.test(message) ? "bare" : "other");
  const external = /(?<!\d)(\d+)-byteexternal/.exec(compact);
  const requestedBytes = numberOf((external ?? /reserve(\d+)bytes/.exec(compact))?.[1]);
  return { form, message, isAnnouncement: isThrowing || external !== null, requestedBytes };
}

/** Play's console puts a space before the bracket, and Crashlytics may leave out the "at". */
const FRAME = /^(?:at\s+)?(?:[\w.@]+\/){0,2}([\p{L}\d_$.-]+)\.([\p{L}\d_$<>-]+) ?\(([^():]*)(?::~?(-?\d+))?\)/u;

export function parseFrame(message: string): StackFrame | undefined {
  const match = FRAME.exec(message);
  return match
    ? { className: match[1], method: match[2], sourceFile: match[3], line: Number(match[4] ?? 0) }
    : undefined;
}
