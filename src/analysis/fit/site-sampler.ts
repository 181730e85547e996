import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { AllocationWatcher } from "../../heap/watcher.ts";
import { typeNameOf } from "../../runtime/classes/names.ts";
import type { Vm } from "../../runtime/vm.ts";
import { type CodeLocation, Locator, type Place } from "./locator.ts";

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

/** Stands for `bytes` of objects like it. */
export interface Sample {
  readonly place: Place;
  readonly shape: Address;
  readonly bytes: number;
  readonly objects: number;
}

const MIN_GAP_BYTES = 64;
const SAMPLES_PER_HEAP = 2048;
/** The gap also grows with all that was ever allocated, so that a long run takes few more samples than a short one. */
const SAMPLES_PER_RUN = 4096;
/** Above what those two allow in a heap of any size. */
const MAX_SAMPLES = 1 << 17;
const MAX_CORRECTION = 1.25;
const GOLDEN_RATIO = 0.618_033_988_749_895;
const LIBRARY: CodeLocation = { method: "(class library)", file: null, line: null };

/** Follows a sample of the objects through weak roots, to tell which lines allocated what is live. */
export class SiteSampler implements AllocationWatcher {
  readonly locator: Locator;

  private readonly samples: Sample[] = [];
  /** The index in `views.i32` of the first sample's slot. */
  private readonly firstSlot: number;
  private dueAtBytes = 0;
  private gapBytes = MIN_GAP_BYTES;
  private jitter = 0;

  constructor(private readonly vm: Vm) {
    this.locator = new Locator(vm);
    this.firstSlot = vm.metadata.allocate(4 * MAX_SAMPLES) >> 2;
    vm.heap.watchers.push(this);
    vm.weakRootSources.push((visit) => {
      for (let at = 0; at < this.samples.length; at++) visit(4 * (this.firstSlot + at));
    });
  }

  bytesUntilDue(): number {
    return this.dueAtBytes - this.vm.heap.mortalAllocatedBytes;
  }

  afterAllocation(object: Ref, shape: Address, charge: number): void {
    const { mortalAllocatedBytes, usedBytes } = this.vm.heap;
    let bytes = 0;
    if (charge >= this.gapBytes) {
      bytes = charge;
      this.dueAtBytes += charge;
    }
    while (this.dueAtBytes < mortalAllocatedBytes) {
      if (charge < this.gapBytes) bytes += this.gapBytes;
      // An uneven gap cannot fall into step with a loop.
      this.jitter = (this.jitter + GOLDEN_RATIO) % 1;
      this.dueAtBytes += Math.round(this.gapBytes * (0.5 + this.jitter));
    }
    if (bytes === 0) return;
    const programBytes = usedBytes - (this.vm.options.baselineBytes ?? 0);
    this.gapBytes = Math.max(MIN_GAP_BYTES, programBytes / SAMPLES_PER_HEAP, mortalAllocatedBytes / SAMPLES_PER_RUN);
    if (this.samples.length === MAX_SAMPLES) return;
    this.vm.views.i32[this.firstSlot + this.samples.length] = object;
    this.samples.push({ place: this.locator.here(), shape, bytes, objects: bytes / charge });
  }

  /** Call after each collection. */
  forgetDead(): void {
    const { samples, firstSlot } = this;
    const { i32 } = this.vm.views;
    let kept = 0;
    for (let at = 0; at < samples.length; at++) {
      if (i32[firstSlot + at] === NULL) continue;
      i32[firstSlot + kept] = i32[firstSlot + at];
      samples[kept++] = samples[at];
    }
    samples.length = kept;
  }

  /** Those that no collection has found dead. */
  liveSamples(): Sample[] {
    return this.samples.slice();
  }

  classNameOf(shape: Address): string {
    const name = typeNameOf(this.vm.linker.classAt(shape).descriptor);
    return this.vm.options.mapping?.className(name) ?? name;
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
  const groups = new Map<Key, Sample[]>();
  for (const sample of samples) {
    const key = keyOf(sample);
    if (!groups.get(key)?.push(sample)) groups.set(key, [sample]);
  }
  const sum = (members: Sample[], field: "bytes" | "objects"): number =>
    Math.round(members.reduce((total, sample) => total + sample[field], 0));
  return [...groups]
    .map(([key, members]) => ({ key, members, bytes: sum(members, "bytes"), objects: sum(members, "objects") }))
    .sort((a, b) => b.bytes - a.bytes);
}
