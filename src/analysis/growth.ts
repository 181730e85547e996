// Compares what a program or a test holds at its peak with what it held when it was saved.

import { InputError } from "../formats/errors.ts";
import { decodeText } from "../formats/text.ts";

export interface Footprint {
  readonly peakBytes: number;
  /** By method, since lines move with every edit. */
  readonly sites: Readonly<Record<string, number>>;
}

/** By the name of a test or a program. */
export type Footprints = Readonly<Record<string, Footprint>>;

/** Growth is tolerated up to the larger of the two. */
export interface Tolerance {
  readonly share: number;
  readonly bytes: number;
}

export interface Change {
  readonly name: string;
  readonly savedBytes: number;
  readonly bytes: number;
}

export interface Growth extends Change {
  /** The one that grew most first. */
  readonly sites: readonly Change[];
}

export const DEFAULT_TOLERATED_SHARE = 0.1;

const FORMAT = "dexheap-footprints-1";
/** Sites are estimated from samples, so one that explains less of the growth than this may be noise. */
const MIN_SHARE_OF_GROWTH = 0.05;

export function footprintOf(peakBytes: number, sites: readonly { method: string; bytes: number }[]): Footprint {
  const byMethod = new Map<string, number>();
  for (const { method, bytes } of sites) byMethod.set(method, (byMethod.get(method) ?? 0) + bytes);
  return { peakBytes, sites: Object.fromEntries(byMethod) };
}

export const writeFootprints = (footprints: Footprints): string =>
  `${JSON.stringify({ format: FORMAT, footprints }, undefined, 1)}\n`;

export function readFootprints(name: string, bytes: Uint8Array): Footprints {
  const isValid = (each: Footprint): boolean =>
    [each.peakBytes, ...Object.values(each.sites)].every((size) => Number.isFinite(size));
  try {
    const { format, footprints } = JSON.parse(decodeText(name, bytes));
    if (format === FORMAT && Object.values<Footprint>(footprints).every(isValid)) return footprints;
  } catch {
    // Whatever is wrong with it, the remedy is the same.
  }
  throw new InputError("bad-footprints", {
    problem: `${name} is not a file that --save wrote, or it is damaged.`,
    remedy: "Save it again from a good build.",
  });
}

/** Those that are in both, and whose peak has grown past the tolerance. */
export function findGrowth(saved: Footprints, current: Footprints, tolerance: Tolerance): Growth[] {
  return Object.entries(current).flatMap(([name, { peakBytes, sites }]) => {
    if (!Object.hasOwn(saved, name)) return [];
    const before = saved[name];
    const grownBytes = peakBytes - before.peakBytes;
    if (grownBytes <= Math.max(tolerance.bytes, tolerance.share * before.peakBytes)) return [];
    const changes = Object.entries(sites)
      .map(([site, bytes]) => ({ name: site, savedBytes: before.sites[site] ?? 0, bytes }))
      .filter(({ savedBytes, bytes }) => bytes - savedBytes >= MIN_SHARE_OF_GROWTH * grownBytes)
      .sort((a, b) => b.bytes - b.savedBytes - (a.bytes - a.savedBytes));
    return { name, savedBytes: before.peakBytes, bytes: peakBytes, sites: changes };
  });
}
