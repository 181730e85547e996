// How close to the true minimum an answer is: a heap that is smaller by 3% or by 512 KB, whichever is more, fails.
import { requiredFreeShare } from "../../android/art.ts";
import type { Device } from "../../android/device.ts";
import { KB } from "../../android/sizes.ts";
import { alignUp } from "../../heap/layout.ts";

const SHARE = 0.03;
export const MIN_BYTES = 512 * KB;
/** Covers rounding a limit, and the smaller one, to whole kilobytes. */
const ROUNDING_BYTES = 3 * KB;

/** The limit that must fail if `limitBytes` is the answer. */
export const nextBelow = (limitBytes: number): number =>
  Math.floor((limitBytes - Math.max(SHARE * limitBytes, MIN_BYTES)) / KB) * KB;

/** Of its limit, what a device lets a program keep. */
export const usableShare = ({ runtime, apiLevel }: Device): number =>
  1 - (runtime === "art" ? requiredFreeShare(apiLevel) : 0);

/** The smallest limit under which a program that never holds more than this is sure to run. */
export const limitFor = (highestBytes: number, device: Device): number =>
  alignUp(highestBytes / usableShare(device), KB);

/** If a program needs `peakBytes` and never holds more than this, `limitFor` is precise enough. */
export const toleratedAbove = (peakBytes: number, device: Device): number =>
  Math.floor(Math.max(peakBytes / (1 - SHARE), peakBytes + MIN_BYTES) * usableShare(device)) - ROUNDING_BYTES;
