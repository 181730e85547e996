// What the page and its worker say to each other. A worker takes one job, and is then thrown away with its memory.

import type { Timeline } from "../analysis/timeline/timeline.ts";
import type { HeapPicture } from "../api/memory/heap-watch.ts";
import type { GcEvent } from "../heap/binding.ts";

export type Action = "run" | "fit" | "call" | "inspect";

/** The form, as typed. An empty text leaves the choice to the program or the device. */
export interface Settings {
  readonly device: string;
  readonly largeHeap: "" | "on" | "off";
  readonly runtime: "" | "art" | "dalvik";
  readonly collector: string;
  readonly cycleCollection: boolean;
  readonly idleCollection: boolean;
  readonly mainClass: string;
  readonly method: string;
  readonly args: string;
}

export const DEFAULT_SETTINGS: Settings = {
  device: "",
  largeHeap: "",
  runtime: "",
  collector: "",
  cycleCollection: true,
  idleCollection: true,
  mainClass: "",
  method: "",
  args: "",
};

export interface Job {
  readonly action: Action;
  readonly files: readonly File[];
  readonly settings: Settings;
}

export interface HeapLimits {
  readonly normalBytes: number;
  readonly largeBytes: number;
  readonly largeHeap: boolean;
}

export interface Verdict {
  readonly tone: "good" | "bad" | "neutral";
  readonly text: string;
}

/** Times are from the start of the program. */
export type JobEvent =
  | { readonly type: "started"; readonly limits: HeapLimits; readonly collector: string }
  | { readonly type: "progress"; readonly activity: string }
  | { readonly type: "output"; readonly stream: "stdout" | "stderr" | "result"; readonly text: string }
  | { readonly type: "collection"; readonly atMs: number; readonly collection: GcEvent }
  | { readonly type: "picture"; readonly atMs: number; readonly picture: HeapPicture }
  | { readonly type: "frames"; readonly timeline: Timeline }
  | { readonly type: "report"; readonly fileName: string; readonly page: string }
  | { readonly type: "ended"; readonly verdict: Verdict };

/** One way to run an example, which a button offers. */
export interface Variation {
  readonly label: string;
  readonly action?: Action;
  readonly settings?: Partial<Settings>;
}

export interface Example {
  /** Its class, which also names its source and its APK. */
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  /** What to watch for. */
  readonly guide: string;
  readonly settings: Partial<Settings>;
  /** The first is what choosing the example runs. */
  readonly variations: readonly Variation[];
}
