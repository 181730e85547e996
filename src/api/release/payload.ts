// What `dexheap build` writes after the runtime, and the runtime starts from. Both come from one version of dexheap.
import type { CollectorName } from "../../heap/collectors/index.ts";
import type { Address, AddressRange } from "../../heap/views.ts";
import type { SavedClasses } from "../../linker/class-table.ts";
import type { SourceContents } from "../../linker/release/saved-source.ts";
import type { Binding } from "../launch.ts";
import type { ExecutionOptions } from "../run.ts";

/** The options of a run that a build fixes. */
export const FIXED_OPTIONS = [
  "properties",
  "environment",
  "stackBytes",
  "baselineBytes",
  "cycleCollection",
  "gcIntervalMs",
  "idleCollection",
  "refreshRateHz",
  "verboseGc",
  "verifyHeap",
  "gcStress",
  "idleStress",
  "markThreads",
  "switchInterval",
  "timeoutMs",
  "maxSteps",
  "maxThreads",
] as const;

export type FixedOptions = Pick<ExecutionOptions, (typeof FIXED_OPTIONS)[number]> & {
  readonly collector?: CollectorName | undefined;
};

/** The state of the VM that is not in its memory. */
export interface ReleaseState {
  readonly classes: SavedClasses;
  /** The roots of the literals, in the order of their texts. */
  readonly literals: AddressRange;
  readonly hashSeed: number;
  readonly fallbackErrorSlot: Address;
  readonly metadataEnd: Address;
  readonly rootsEnd: Address;
  readonly heapEnd: Address;
}

export interface Manifest {
  /** Absent from a build that only exports methods. */
  readonly mainClass?: string | undefined;
  readonly binding: Omit<Binding, "runtime" | "warnings">;
  readonly options: FixedOptions;
  readonly state: ReleaseState;
  /** The class library, then the class path. */
  readonly sources: readonly SourceContents[];
  /** By `proxyKeyOf`. */
  readonly proxies: Readonly<Record<string, Address>>;
  /** The compiler's parts come first, so that they keep its numbers. */
  readonly memoryPart: number;
  /** The JSON of each class, one after another. */
  readonly descriptionsPart: number;
}

/**
 * Parts, each deflated and in base64, since an engine inflates a byte sooner than it scans one. The last is the
 * manifest's JSON.
 */
export type Payload = readonly string[];

/** The runtimes, which lie with the class library. The full one adds compression, an app's resources and exports. */
export const RUNTIME_PATHS = { small: "release-small.js", full: "release-full.js" } as const;
/** The variable that a runtime declares. */
export const RUNTIME_NAME = "dexheap";
