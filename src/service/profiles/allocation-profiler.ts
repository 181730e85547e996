import { ObjectSampler } from "../../analysis/fit/object-sampler.ts";
import type { Address } from "../../heap/views.ts";
import { type ProfileFrame, type Stack, Stacks } from "./stacks.ts";

export interface Amount {
  objects: number;
  bytes: number;
}

/** Estimates for the objects of one class that one stack has allocated. */
export interface AllocationSite {
  /** Innermost first. */
  readonly frames: readonly ProfileFrame[];
  readonly className: string;
  readonly allocated: Amount;
  /** At the end of the run. */
  readonly live: Amount;
}

type Tally = Pick<AllocationSite, "allocated" | "live">;

/** A short run is sampled closely, and a long one at a gap that costs it little. */
const SAMPLES_PER_RUN = 1024;
const MAX_GAP_BYTES = 512 * 1024;
const SAMPLES_BETWEEN_SWEEPS = 1024;

export class AllocationProfiler extends ObjectSampler<Tally> {
  private readonly stacks = new Stacks(this.vm);
  private readonly tallies = new Map<Stack, Map<Address, Tally>>();
  private sampleCount = 0;

  /** Collects, to learn what is still live. */
  finish(): AllocationSite[] {
    this.vm.heap.collect("explicit");
    this.forgetDead();
    for (const { place, bytes, objects } of this.liveSamples()) add(place.live, bytes, objects);
    return [...this.tallies].flatMap(([stack, byShape]) => {
      const frames = this.stacks.framesOf(stack);
      return [...byShape].map(([shape, tally]) => ({ frames, className: this.classNameOf(shape), ...tally }));
    });
  }

  protected nextGapBytes(): number {
    return Math.min(MAX_GAP_BYTES, this.vm.heap.mortalAllocatedBytes / SAMPLES_PER_RUN);
  }

  protected placeOf(shape: Address, bytes: number, objects: number): Tally {
    if (++this.sampleCount % SAMPLES_BETWEEN_SWEEPS === 0) this.forgetDead();
    const stack = this.stacks.current();
    const byShape = this.tallies.get(stack) ?? this.tallies.set(stack, new Map()).get(stack)!;
    const tally = byShape.get(shape) ?? { allocated: { objects: 0, bytes: 0 }, live: { objects: 0, bytes: 0 } };
    byShape.set(shape, tally);
    add(tally.allocated, bytes, objects);
    return tally;
  }
}

function add(amount: Amount, bytes: number, objects: number): void {
  amount.bytes += bytes;
  amount.objects += objects;
}
