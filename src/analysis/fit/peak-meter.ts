/**
 * Brackets the most that a program ever holds, in one run with no limit to speak of.
 *
 * What is live after a full collection, plus the request at hand, is a lower bound. What is in use, dead or not, is
 * an upper bound at every moment. So the meter keeps a ceiling just above the best lower bound, and collects whenever
 * the heap would pass it: the nursery first, and everything only if that is not enough.
 *
 * A heap that grows would be marked at every 2% that way. So a "survey" raises the ceiling without looking once it
 * has spent its budget, a "guided" run leaps half of the way to where the survey ended, and only a "strict" run is
 * sure to close the bracket. Each starts from the peak that the last one found.
 */
import type { Device } from "../../android/device.ts";
import { KB, MB } from "../../android/sizes.ts";
import type { GcEvent } from "../../heap/binding.ts";
import { MAX_HEAP_BYTES } from "../../heap/layout.ts";
import type { Address } from "../../heap/views.ts";
import type { AllocationWatcher } from "../../heap/watcher.ts";
import type { Vm } from "../../runtime/vm.ts";
import { Recovery, recoveryAt } from "./handlers.ts";
import type { CodeLocation } from "./locator.ts";
import { toleratedAbove } from "./precision.ts";
import { type Census, type Sample, SiteSampler } from "./site-sampler.ts";

/** Bytes allocated so far, which is the only clock that every run shares, and a size at that time. */
export type Reading = readonly [allocatedBytes: number, bytes: number];

export interface Peak extends Census {
  /** The baseline and the request included. */
  readonly bytes: number;
  readonly allocatedBytes: number;
  /** The allocation that completed the peak. It fails under a limit just below. */
  readonly request: { readonly bytes: number; readonly className: string; readonly site: CodeLocation | undefined };
  readonly recovery: Recovery;
}

export interface Measurement {
  readonly peak: Peak;
  /** No more than this was ever in use. */
  readonly highestBytes: number;
  readonly allocatedBytes: number;
  /** Each time that the ceiling rose. */
  readonly ceilings: readonly Reading[];
  /** What was in use after collections. */
  readonly timeline: readonly Reading[];
  /** Whether references or finalizers played a part, or the collector leaves holes that count. */
  readonly dependsOnTiming: boolean;
  readonly intendsRecovery: boolean;
}

export type Strategy = "survey" | "guided" | "strict";

/** A survey may mark this many bytes for each one that outlives the nursery, and for each one allocated. */
const CREDIT_PER_TENURED_BYTE = 2;
const CREDIT_PER_ALLOCATED_BYTE = 1 / 8;
const FIRST_CREDIT_BYTES = 16 * MB;
const MIN_LIVE_SHARE = 0.5;
const BLIND_GROWTH = 1.015;
/** A short run can afford to come closer than it must. */
const GAP_PER_ALLOCATED_BYTE = 1 / 16;
const MIN_GAP_BYTES = 256;
/** The class library keeps a few small caches and file handles behind references, whose timing does not matter. */
const LIBRARY_REFERENCES = 32;
/** These keep the program's objects alive until some time after they are cleared. */
const HOLDS_MORE = /WeakHashMap|ThreadLocal|Cleaner/;
const MAX_TIMELINE = 2048;
const MAX_INSPECTED_FRAMES = 4 * KB;

export class PeakMeter implements AllocationWatcher {
  /** Whether the program was seen to allocate inside a handler of OutOfMemoryError. */
  intendsRecovery = false;

  private readonly baselineBytes: number;
  private readonly ceilings: Reading[] = [];
  private timeline: Reading[] = [];
  private peak: (Omit<Peak, keyof Census> & { samples: Sample[] }) | undefined;
  private ceilingBytes = 0;
  private highestBytes = 0;
  private creditBytes = FIRST_CREDIT_BYTES;
  private lastUsedBytes: number;
  /** At the last full collection: what the heap needed, and the survey's ceiling at that time. */
  private lastLook = { neededBytes: 0, surveyedBytes: 0 };

  constructor(
    private readonly vm: Vm,
    private readonly device: Device,
    private readonly strategy: Strategy,
    private readonly earlier?: Measurement,
    private readonly sampler = new SiteSampler(vm),
    /** How far the heap may grow past a peak before the next look, in place of `fit`'s precision. */
    private readonly ceilingAbove?: (peakBytes: number) => number,
  ) {
    this.baselineBytes = this.lastUsedBytes = vm.heap.usedBytes;
    if (earlier) this.ceilingBytes = toleratedAbove(earlier.peak.bytes, device);
    vm.heap.watchers.push(this);
  }

  bytesUntilDue(): number {
    return this.ceilingBytes - this.vm.heap.usedBytes;
  }

  beforeAllocation(shape: Address, charge: number): void {
    const { heap } = this.vm;
    if (charge <= this.bytesUntilDue()) return;
    const isFirst = this.peakBytes === 0;
    if (!isFirst) heap.collect("allocation", "young");
    // With less room than this, the nursery would be collected ever more often.
    const wantedRoom = (this.closeCeiling() - this.peakBytes) / 4;
    if (!isFirst && charge + wantedRoom <= this.bytesUntilDue()) return;
    const costBytes = heap.usedBytes - this.baselineBytes;
    if (
      this.strategy === "survey" &&
      costBytes > this.creditBytes + CREDIT_PER_ALLOCATED_BYTE * heap.mortalAllocatedBytes
    ) {
      this.raiseCeiling(Math.max(BLIND_GROWTH * (heap.usedBytes + charge), heap.usedBytes + charge + 2 * wantedRoom));
      return;
    }
    this.creditBytes -= costBytes;
    if (!isFirst) heap.collect("last-resort");
    this.look(shape, charge);
  }

  onCollection({ usedBytesBefore, usedBytes }: GcEvent): void {
    this.sampler.forgetDead();
    this.highestBytes = Math.max(this.highestBytes, usedBytesBefore);
    this.creditBytes += CREDIT_PER_TENURED_BYTE * Math.max(0, usedBytes - this.lastUsedBytes);
    this.lastUsedBytes = usedBytes;
    this.record(usedBytes);
  }

  /** Ends a measurement of part of a run. If that allocated nothing, its peak is what it started with. */
  stop(): Census & { readonly bytes: number } {
    const { heap } = this.vm;
    heap.watchers.splice(heap.watchers.indexOf(this), 1);
    return this.peak ? this.measurement().peak : { bytes: heap.usedBytes, classes: [], sites: [] };
  }

  /** Once the run has ended. */
  measurement(): Measurement {
    const { earlier, sampler, ceilings } = this;
    const { usedBytes, mortalAllocatedBytes } = this.vm.heap;
    const { samples = [], ...own } = this.peak ?? {};
    return {
      peak: this.peak
        ? ({ ...own, ...sampler.censusOf(samples, this.peakBytes - (this.vm.options.baselineBytes ?? 0)) } as Peak)
        : earlier!.peak,
      highestBytes: Math.max(this.highestBytes, usedBytes, this.peakBytes),
      allocatedBytes: mortalAllocatedBytes,
      ceilings,
      // A later run collects only near the peak, so the survey has the better picture.
      timeline: earlier?.timeline ?? this.timeline,
      dependsOnTiming: this.dependsOnTiming || earlier?.dependsOnTiming === true,
      intendsRecovery: this.intendsRecovery || earlier?.intendsRecovery === true,
    };
  }

  private get dependsOnTiming(): boolean {
    const { heap, linker, options } = this.vm;
    const { cleared, finalizers } = heap.referenceTally;
    const matters = ([shape, count]: [Address, number]): boolean => {
      const { loader, name } = linker.classAt(shape);
      return count > LIBRARY_REFERENCES || !loader.isBoot || HOLDS_MORE.test(name);
    };
    return finalizers > 0 || [...cleared].some(matters) || options.collector?.traits.moves === false;
  }

  private get peakBytes(): number {
    return this.peak?.bytes ?? this.earlier?.peak.bytes ?? 0;
  }

  /** Just after a full collection. */
  private look(shape: Address, charge: number): void {
    const { sampler, vm } = this;
    const neededBytes = vm.heap.usedBytes + charge;
    const recovery = recoveryAt(vm.stack.capture(MAX_INSPECTED_FRAMES));
    this.intendsRecovery ||= recovery === Recovery.Intended;
    // Under a real limit, a request that is about to fail is never live.
    if (this.peak && neededBytes > vm.heap.limitBytes && vm.heap.limitBytes < MAX_HEAP_BYTES) return;
    if (neededBytes > this.peakBytes) {
      const place = sampler.locator.here();
      const samples = [...sampler.liveSamples(), { place, shape, bytes: charge, objects: 1 }];
      const request = { bytes: charge, className: sampler.classNameOf(shape), site: place.location };
      this.peak = {
        bytes: neededBytes,
        allocatedBytes: vm.heap.mortalAllocatedBytes + charge,
        request,
        recovery,
        samples,
      };
    }
    this.record(neededBytes, charge);
    this.raiseCeiling(Math.max(this.closeCeiling(), neededBytes + this.expectedGrowth(neededBytes) / 2));
  }

  private closeCeiling(): number {
    if (this.ceilingAbove) return this.ceilingAbove(this.peakBytes);
    const gapBytes = Math.max(MIN_GAP_BYTES, GAP_PER_ALLOCATED_BYTE * this.vm.heap.mortalAllocatedBytes);
    const toleratedBytes = toleratedAbove(this.peakBytes, this.device);
    return this.earlier ? toleratedBytes : Math.min(toleratedBytes, this.peakBytes + gapBytes);
  }

  /** What the survey's ceiling has yet to rise by, scaled by how much of its last rise turned out to be live. */
  private expectedGrowth(neededBytes: number): number {
    if (this.strategy !== "guided") return 0;
    const { ceilings, highestBytes, peak } = this.earlier!;
    const nowBytes = this.vm.heap.mortalAllocatedBytes;
    const surveyedBytes = ceilings.findLast(([allocatedBytes]) => allocatedBytes <= nowBytes)?.[1] ?? 0;
    const last = this.lastLook.neededBytes > 0 ? this.lastLook : { neededBytes: peak.bytes, surveyedBytes: peak.bytes };
    this.lastLook = { neededBytes, surveyedBytes };
    const liveShare = (neededBytes - last.neededBytes) / Math.max(1, surveyedBytes - last.surveyedBytes);
    // A leap that nothing comes to justify costs another run. The survey has seen what comes before its own peak.
    if (liveShare < MIN_LIVE_SHARE || nowBytes < peak.allocatedBytes) return 0;
    return Math.min(liveShare, 1) * Math.max(0, highestBytes - Math.max(surveyedBytes, neededBytes));
  }

  private raiseCeiling(bytes: number): void {
    this.ceilingBytes = Math.max(this.ceilingBytes, Math.floor(bytes));
    this.ceilings.push([this.vm.heap.mortalAllocatedBytes, this.ceilingBytes]);
  }

  /** Keeps the higher of each pair once there are too many, so that no peak is lost. */
  private record(bytes: number, pendingBytes = 0): void {
    const { timeline } = this;
    const nowBytes = this.vm.heap.mortalAllocatedBytes + pendingBytes;
    const last = timeline.at(-1);
    if (!last || nowBytes - last[0] >= nowBytes / MAX_TIMELINE) timeline.push([nowBytes, bytes]);
    else timeline[timeline.length - 1] = [last[0], Math.max(last[1], bytes)];
    if (timeline.length < MAX_TIMELINE) return;
    this.timeline = timeline.flatMap((reading, at) =>
      at % 2 ? [timeline[at - 1][1] > reading[1] ? timeline[at - 1] : reading] : [],
    );
  }
}
