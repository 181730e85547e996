import type { AllocationFailure } from "../heap/binding.ts";
import type { SizingPolicy } from "../heap/sizing.ts";
import { ArtSizing, artOutOfMemoryMessage } from "./art.ts";
import type { HeapSettings } from "./device.ts";
import { prettySize } from "./sizes.ts";

/** The rules by which one of Android's virtual machines applies a device's numbers. */
export interface AndroidRuntime {
  sizing(settings: HeapSettings): SizingPolicy;
  outOfMemoryMessage(failure: AllocationFailure): string;
  stackOverflowMessage(stackBytes: number): string;
}

export const ART: AndroidRuntime = {
  sizing: (settings) => new ArtSizing(settings),
  outOfMemoryMessage: artOutOfMemoryMessage,
  stackOverflowMessage: (stackBytes) => `stack size ${prettySize(stackBytes)}`,
};
