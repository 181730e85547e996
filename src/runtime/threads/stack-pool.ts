import type { Address } from "../../heap/views.ts";
import { STACK_GUARD_BYTES } from "../layout.ts";

export interface StackMemory {
  /** The size that the user asked for, which StackOverflowError reports. */
  readonly nominalBytes: number;
  /** One past the highest byte. */
  readonly base: Address;
  /** The lowest address of a frame, outside the reserve. */
  readonly limit: Address;
}

/** Room below the limit for the frames that build a StackOverflowError. */
export const OVERFLOW_RESERVE_BYTES = 16 * 1024;

/** Our frames are about half the size of ART's, so half the bytes give about the same depth. */
const FRAME_SIZE_RATIO = 2;
/** Address space is short, so once there are this many stacks, those of the usual size get a quarter of their depth. */
const ROOMY_STACKS = 128;
const CROWDED_RATIO = 4 * FRAME_SIZE_RATIO;
/** What a thread gets unless it asks for more, as on Android. */
export const THREAD_STACK_BYTES = 1 << 20;
const MIN_USABLE_BYTES = 32 * 1024;

/** Hands out stacks. A touched page is never returned to the host, so freed stacks are reused first. */
export class StackPool {
  private readonly free = new Map<number, StackMemory[]>();
  private count = 0;

  constructor(
    private next: Address,
    private readonly end: Address,
  ) {}

  take(nominalBytes: number): StackMemory | undefined {
    const reused = this.free.get(nominalBytes)?.pop();
    if (reused) return reused;
    const ratio = ++this.count > ROOMY_STACKS && nominalBytes === THREAD_STACK_BYTES ? CROWDED_RATIO : FRAME_SIZE_RATIO;
    const limit = this.next + STACK_GUARD_BYTES + OVERFLOW_RESERVE_BYTES;
    const base = limit + Math.max(MIN_USABLE_BYTES, Math.ceil(nominalBytes / ratio / 16) * 16);
    if (base > this.end) return undefined;
    this.next = base;
    return { nominalBytes, base, limit };
  }

  release(stack: StackMemory): void {
    const sameSize = this.free.get(stack.nominalBytes) ?? [];
    sameSize.push(stack);
    this.free.set(stack.nominalBytes, sameSize);
  }
}
