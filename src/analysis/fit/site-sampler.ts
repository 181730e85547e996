import { groups, sum } from "d3-array";
import { type CodeLocation, Locator, type Place } from "./locator.ts";
import { ObjectSampler, type SampledObject } from "./object-sampler.ts";

export interface LiveClass {
  readonly name: string;
  readonly bytes: number;
  readonly objects: number;
}

export interface LiveSite extends CodeLocation {
  readonly bytes: number;
  readonly objects: number;
  /** Of what was allocated there, the largest share first. */
  readonly classes: string[];
}

/** Estimates, but for objects larger than the gap between samples. Both lists have the largest first. */
export interface Census {
  readonly classes: LiveClass[];
  readonly sites: LiveSite[];
}

export type Sample = SampledObject<Place>;

const SAMPLES_PER_HEAP = 2048;
/** The gap also grows with all that was ever allocated, so that a long run takes few more samples than a short one. */
const SAMPLES_PER_RUN = 4096;
const MAX_CORRECTION = 1.25;
const LIBRARY: CodeLocation = { method: "(class library)", file: null, line: null };

/** Tells which lines allocated what is live. */
export class SiteSampler extends ObjectSampler<Place> {
  readonly locator = new Locator(this.vm);

  protected nextGapBytes(): number {
    const { heap, options } = this.vm;
    const programBytes = heap.usedBytes - (options.baselineBytes ?? 0);
    return Math.max(programBytes / SAMPLES_PER_HEAP, heap.mortalAllocatedBytes / SAMPLES_PER_RUN);
  }

  protected placeOf(): Place {
    return this.locator.here();
  }

  /** `liveBytes`, if it is known, corrects the estimates so that they add up to it. */
  censusOf(taken: readonly Sample[], liveBytes?: number): Census {
    const samples = liveBytes === undefined ? taken : scaledTo(liveBytes, taken);
    const classesOf = (group: readonly Sample[]): LiveClass[] =>
      totalsBy(group, ({ shape }) => shape).map(({ key, bytes, objects }) => ({
        name: this.classNameOf(key),
        bytes,
        objects,
      }));
    const sites = totalsBy(samples, ({ place }) => place).map(({ key, bytes, objects, members }) => ({
      ...(key.location ?? LIBRARY),
      bytes,
      objects,
      classes: classesOf(members).map(({ name }) => name),
    }));
    return { classes: classesOf(samples), sites };
  }
}

function scaledTo(liveBytes: number, samples: readonly Sample[]): Sample[] {
  let [exactBytes, estimatedBytes] = [0, 0];
  for (const { bytes, objects } of samples) {
    if (objects === 1) exactBytes += bytes;
    else estimatedBytes += bytes;
  }
  // A few samples cannot stand for much that was never sampled.
  const factor = Math.min(MAX_CORRECTION, Math.max(0, liveBytes - exactBytes) / estimatedBytes);
  return samples.map((each) =>
    each.objects === 1 ? each : { ...each, bytes: factor * each.bytes, objects: factor * each.objects },
  );
}

interface Total<Key> {
  readonly key: Key;
  readonly members: Sample[];
  readonly bytes: number;
  readonly objects: number;
}

function totalsBy<Key>(samples: readonly Sample[], keyOf: (sample: Sample) => Key): Total<Key>[] {
  const total = (members: Sample[], field: "bytes" | "objects"): number =>
    Math.round(sum(members, (sample) => sample[field]));
  return groups(samples, keyOf)
    .map(([key, members]) => ({ key, members, bytes: total(members, "bytes"), objects: total(members, "objects") }))
    .sort((a, b) => b.bytes - a.bytes);
}
