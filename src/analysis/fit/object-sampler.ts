import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { AllocationWatcher } from "../../heap/watcher.ts";
import { classNameInSource } from "../../runtime/inspection.ts";
import type { Vm } from "../../runtime/vm.ts";

/** Stands for `bytes` of objects like it. */
export interface SampledObject<Place> {
  readonly place: Place;
  readonly shape: Address;
  readonly bytes: number;
  readonly objects: number;
}

const MIN_GAP_BYTES = 64;
/** Above what the gaps allow in a heap of any size. */
const MAX_SAMPLES = 1 << 17;
const GOLDEN_RATIO = 0.618_033_988_749_895;

/** Samples allocations by their bytes, and follows the sampled objects through weak roots. */
export abstract class ObjectSampler<Place> implements AllocationWatcher {
  private readonly samples: SampledObject<Place>[] = [];
  /** The index in `views.i32` of the first sample's slot. */
  private readonly firstSlot: number;
  private dueAtBytes = 0;
  private gapBytes = MIN_GAP_BYTES;
  private jitter = 0;

  constructor(protected readonly vm: Vm) {
    this.firstSlot = vm.metadata.allocate(4 * MAX_SAMPLES) >> 2;
    vm.heap.watchers.push(this);
    vm.weakRootSources.push((visit) => {
      for (let at = 0; at < this.samples.length; at++) visit(4 * (this.firstSlot + at));
    });
  }

  /** The mean number of bytes from one sample to the next. Every object that is larger is sampled. */
  protected abstract nextGapBytes(): number;

  /** The running code has allocated a sample. */
  protected abstract placeOf(shape: Address, bytes: number, objects: number): Place;

  bytesUntilDue(): number {
    return this.dueAtBytes - this.vm.heap.mortalAllocatedBytes;
  }

  afterAllocation(object: Ref, shape: Address, charge: number): void {
    const { mortalAllocatedBytes } = this.vm.heap;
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
    this.gapBytes = Math.max(MIN_GAP_BYTES, this.nextGapBytes());
    const objects = bytes / charge;
    const place = this.placeOf(shape, bytes, objects);
    if (this.samples.length === MAX_SAMPLES) return;
    this.vm.views.i32[this.firstSlot + this.samples.length] = object;
    this.samples.push({ place, shape, bytes, objects });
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
  liveSamples(): SampledObject<Place>[] {
    return this.samples.slice();
  }

  classNameOf(shape: Address): string {
    return classNameInSource(this.vm, this.vm.linker.classAt(shape));
  }
}
