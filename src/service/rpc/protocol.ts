// What the profiling service answers. Names are those of Dart's VM service where it has the same thing.
import type { GcEvent } from "../../heap/binding.ts";

export const MAIN_ISOLATE_ID = "isolates/main";

export interface IsolateRef {
  readonly type: "@Isolate";
  readonly id: string;
  readonly name: string;
  readonly parentId: string | undefined;
  /** Another isolate's figures are those that it last reported. */
  readonly heapUsage: number;
  readonly heapLimit: number;
}

export interface MemoryUsage {
  readonly type: "MemoryUsage";
  /** What Android would charge, garbage included. */
  readonly heapUsage: number;
  /** `Runtime.totalMemory`. */
  readonly heapCapacity: number;
  /** Native memory that objects own. */
  readonly externalUsage: number;
  /** `Runtime.maxMemory`. */
  readonly heapLimit: number;
  /** What `VMRuntime.clearGrowthLimit` would raise the limit to. */
  readonly heapMaximum: number;
  /** All that was ever allocated. */
  readonly allocated: number;
}

export interface MetadataUsage {
  readonly type: "MetadataUsage";
  readonly classCount: number;
  /** Those that are not the class library's. */
  readonly appClassCount: number;
  /** Class and method records, and decoded code. */
  readonly usedBytes: number;
  readonly limitBytes: number;
  /** The slots of static references and literals. */
  readonly rootBytes: number;
}

/** A stretch of the run. */
export interface HeapInterval {
  readonly startMs: number;
  readonly lowBytes: number;
  readonly highBytes: number;
  readonly longestPauseMs: number;
}

export interface Collection extends Pick<GcEvent, "reason" | "usedBytesBefore" | "usedBytes" | "pauseMs" | "stepsMs"> {
  readonly atMs: number;
  readonly generation: GcEvent["kind"];
}

export interface HeapHistory {
  readonly type: "HeapHistory";
  readonly uptimeMs: number;
  /** Those in which the heap was looked at or collected. They grow longer as the run does. */
  readonly intervals: readonly HeapInterval[];
  readonly counts: Readonly<Record<GcEvent["kind"], number>>;
  readonly totalPauseMs: number;
  /** The latest first. */
  readonly recent: readonly Collection[];
}

export interface ClassRef {
  readonly type: "@Class";
  readonly id: string;
  readonly name: string;
}

export interface ClassHeapStats {
  readonly type: "ClassHeapStats";
  readonly class: ClassRef;
  readonly instancesCurrent: number;
  readonly bytesCurrent: number;
}

export interface AllocationProfile {
  readonly type: "AllocationProfile";
  /** The largest first. */
  readonly members: readonly ClassHeapStats[];
  readonly memoryUsage: MemoryUsage;
  /** How long the program stood still for this answer. */
  readonly walkMs: number;
}

export interface InstanceRef {
  readonly type: "@Instance";
  readonly id: string;
  readonly class: ClassRef;
  readonly size: number;
  /** Of an array or a string. */
  readonly length?: number;
  /** The start of a string, or the name of the class that a Class object stands for. */
  readonly valueAsString?: string;
}

/** A long and a float that is not finite are strings, since JSON has no exact number for them. */
export type FieldValue = InstanceRef | number | string | boolean | null;

export interface Instance extends Omit<InstanceRef, "type"> {
  readonly type: "Instance";
  readonly fields?: readonly { readonly name: string; readonly value: FieldValue }[];
  readonly elements?: readonly FieldValue[];
}

export interface InstanceSet {
  readonly type: "InstanceSet";
  readonly totalCount: number;
  readonly instances: readonly InstanceRef[];
}

export interface RetainingObject {
  readonly value: InstanceRef;
  /** How it holds the element before it. */
  readonly parentField?: string;
  readonly parentListIndex?: number;
}

export interface RetainingPath {
  readonly type: "RetainingPath";
  /** 0 if nothing holds the object strongly. */
  readonly length: number;
  readonly gcRootType: string | undefined;
  /** From the object towards its root. */
  readonly elements: readonly RetainingObject[];
  /** From the root to the object, as `dexheap inspect` words it. */
  readonly description: readonly string[];
}

/** Stands for an object whose id no longer names it. */
export interface Sentinel {
  readonly type: "Sentinel";
  readonly kind: "Collected" | "Expired";
}

export interface Frame {
  readonly className: string;
  readonly method: string;
  readonly sourceFile: string;
  /** Negative if unknown. */
  readonly line: number;
  /** An inlined method has no frame of its own, and so 0 bytes. */
  readonly tier: "interpreted" | "compiled" | "inlined" | "native";
  readonly bytes: number;
}

export interface Thread {
  readonly id: number;
  readonly name: string;
  readonly state: "runnable" | "blocked" | "waiting" | "timed waiting";
  readonly isDaemon: boolean;
  readonly stackUsedBytes: number;
  /** The use at which it overflows. */
  readonly stackLimitBytes: number;
  readonly frameCount: number;
  /** The innermost first. */
  readonly frames: readonly Frame[];
}

interface Success {
  readonly type: "Success";
}

export interface Results {
  getVersion: { readonly type: "Version"; readonly major: number; readonly minor: number };
  getVM: { readonly type: "VM"; readonly name: string; readonly startTime: number; readonly isolates: IsolateRef[] };
  getIsolate: Omit<IsolateRef, "type"> & { readonly type: "Isolate" };
  getMemoryUsage: MemoryUsage;
  getMetadataUsage: MetadataUsage;
  getHeapHistory: HeapHistory;
  getThreads: { readonly type: "ThreadList"; readonly threads: readonly Thread[] };
  getAllocationProfile: AllocationProfile;
  getInstances: InstanceSet;
  getObject: Instance | Sentinel;
  getRetainingPath: RetainingPath | Sentinel;
  collectGarbage: MemoryUsage;
  requestHeapSnapshot: Success;
  streamListen: Success;
  streamCancel: Success;
}

/** The WebSocket closes with this reason when the run is over. */
export const ENDED_REASON = "The program has ended.";
