// Says what kind of failure an OutOfMemoryError was. The numbers decide: ART picks its suffix by which space it asked
// last, and blames fragmentation for heaps that are simply full.

import type { Device } from "../../android/device.ts";
import { MB } from "../../android/sizes.ts";
import type { OomMessage } from "../../formats/gc-log/oom-lines.ts";
import type { StackFrame } from "../../formats/r8-mapping.ts";
import { type ArrayGuess, guessArray } from "./array-guess.ts";

export type OomKind =
  "huge-request" | "full-heap" | "fragmentation" | "one-percent-rule" | "threads" | "native-memory" | "unknown";

/** What the rest of the log says about the process at that moment. */
export interface HeapContext {
  readonly limitBytes?: number | undefined;
  readonly usedBytes?: number | undefined;
}

export interface Diagnosis {
  readonly kind: OomKind;
  readonly limitBytes: number | undefined;
  readonly usedBytes: number | undefined;
  /** What was left below the limit. */
  readonly roomBytes: number | undefined;
  readonly arrays: ArrayGuess[];
  /** The devices that have this limit, without largeHeap and with it. */
  readonly devices: { readonly normal: string[]; readonly largeHeap: string[] };
  /** What largeHeap would most likely raise the limit to. */
  readonly largeHeapBytes: number | undefined;
  /** Undefined if the line cannot tell. */
  readonly largeHeapCouldHelp: boolean | undefined;
  /** The innermost frame that is not the platform's. */
  readonly appFrame: StackFrame | undefined;
}

/** A request of this share of the limit is a cause in itself; where the limit is unknown, one of this size. */
const HUGE_SHARE = 0.1;
const HUGE_BYTES = 8 * MB;
/** With less than this share free, or this much where the limit is unknown, the gaps are all that a full heap has left. */
const FULL_SHARE = 0.05;
const FULL_BYTES = 6 * MB;
const COMMON_LARGE_HEAP_BYTES = 512 * MB;
const PLATFORM = /^(java|javax|jdk|sun|libcore|dalvik|android|androidx|kotlin|kotlinx|com\.android|org\.json)\./;

export function diagnose(
  failure: OomMessage & { readonly frames: readonly StackFrame[] },
  context: HeapContext,
  devices: readonly Device[],
): Diagnosis {
  const { form, requestedBytes, footprintBytes, freeBytes } = failure;
  const isInHeap = form === "art" || form === "dalvik" || form === "external";
  const limitBytes = failure.limitBytes ?? (isInHeap ? context.limitBytes : undefined);
  const ownUsedBytes = footprintBytes === undefined ? undefined : footprintBytes - freeBytes!;
  const roomBytes = roomOf(failure, limitBytes, ownUsedBytes ?? (isInHeap ? context.usedBytes : undefined));
  const usedBytes = limitBytes === undefined || roomBytes === undefined ? undefined : limitBytes - roomBytes;
  const kind = kindOf(failure, limitBytes, roomBytes);
  const normal = devices.filter(({ heap }) => heap.growthLimitBytes === limitBytes && heap.heapSizeBytes > limitBytes);
  const largeHeapBytes = limitBytes === undefined ? undefined : largeHeapFor(limitBytes, normal);
  const neededBytes = (usedBytes ?? 0) + (requestedBytes ?? 0);
  const isHopeless = kind === "threads" || kind === "native-memory" || form === "array-limit" || form === "external";
  const canTell = kind !== "unknown" && (largeHeapBytes !== undefined || neededBytes > COMMON_LARGE_HEAP_BYTES);
  const gainsEnough = largeHeapBytes !== undefined && largeHeapBytes > limitBytes! && largeHeapBytes >= neededBytes;
  return {
    kind,
    limitBytes,
    usedBytes,
    roomBytes,
    arrays: isInHeap && requestedBytes !== undefined ? guessArray(requestedBytes, form) : [],
    devices: {
      normal: normal.map(({ name }) => name),
      largeHeap: devices
        .filter(({ heap }) => heap.heapSizeBytes === limitBytes && heap.growthLimitBytes < limitBytes)
        .map(({ name }) => name),
    },
    largeHeapBytes,
    largeHeapCouldHelp: isHopeless ? false : canTell ? gainsEnough : undefined,
    appFrame: failure.frames.find(({ className }) => !PLATFORM.test(className)),
  };
}

/** "Until OOM" is authoritative but coarse. The other figures give it exactly, if they agree with it. */
function roomOf({ untilOom, freeBytes }: OomMessage, limitBytes?: number, usedBytes?: number): number | undefined {
  const exact = limitBytes === undefined || usedBytes === undefined ? undefined : Math.max(0, limitBytes - usedBytes);
  if (untilOom === undefined) return exact ?? freeBytes;
  const agrees = (bytes?: number): boolean =>
    bytes !== undefined && bytes >= untilOom.leastBytes && bytes <= untilOom.mostBytes;
  return [exact, freeBytes].find(agrees) ?? untilOom.leastBytes;
}

function kindOf(failure: OomMessage, limitBytes: number | undefined, roomBytes: number | undefined): OomKind {
  const { form, requestedBytes, blames, largestHoleBytes } = failure;
  if (form === "thread") return "threads";
  if (form === "native") return "native-memory";
  if (form === "array-limit") return "huge-request";
  if (requestedBytes === undefined) return "unknown";
  const isHuge = requestedBytes >= (limitBytes === undefined ? HUGE_BYTES : HUGE_SHARE * limitBytes);
  if (roomBytes === undefined || requestedBytes > roomBytes || form !== "art")
    return isHuge ? "huge-request" : "full-heap";
  const isBelowOnePercent = limitBytes !== undefined && roomBytes < 0.01 * limitBytes;
  const isFull = roomBytes < (limitBytes === undefined ? FULL_BYTES : FULL_SHARE * limitBytes);
  if (blames !== "fragmentation") {
    if (isBelowOnePercent || (blames === "one-percent" && limitBytes === undefined)) return "one-percent-rule";
    return isFull ? "full-heap" : "unknown";
  }
  if (isBelowOnePercent) return "full-heap";
  if (largestHoleBytes !== undefined && largestHoleBytes >= requestedBytes) return isFull ? "full-heap" : "unknown";
  return isFull && requestedBytes < 0.01 * roomBytes ? "full-heap" : "fragmentation";
}

/** The least that the devices with this limit give; for a limit that none has, what most phones give. */
function largeHeapFor(limitBytes: number, devices: readonly Device[]): number {
  if (devices.length === 0) return Math.max(limitBytes, COMMON_LARGE_HEAP_BYTES);
  return Math.min(...devices.map(({ heap }) => heap.heapSizeBytes));
}
