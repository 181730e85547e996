import type { Address } from "../../heap/views.ts";
import type { FrameSize } from "../classes/linker.ts";
import type { RuntimeMethod } from "../classes/members.ts";
import type { Vm } from "../vm.ts";
import type { GuestThread } from "./thread.ts";

/** What calls cost on a runtime whose frames are not ours. */
export interface FrameCosts {
  /** `requestedBytes` is 0 unless the thread asked for a size. */
  usableBytes(requestedBytes: number): number;
  frameBytes(registers: number): number;
  /** What the innermost frame needs besides. */
  innermostBytes(outs: number): number;
}

/** The stack overflows when the one passes the other. */
export interface StackUse {
  readonly usedBytes: number;
  readonly limitBytes: number;
}

/** Our frames, inlined ones included, are taken to cost at most this many times their size. */
const MAX_COST_PER_BYTE = 8;

/**
 * Holds a thread to a stack of another runtime's frames. Calls check only an address, so the stack limit is set well
 * short of where the budget could run out, and each time it is reached the frames are priced and it moves on.
 */
export class FrameBudget {
  private readonly sizes = new Map<RuntimeMethod, FrameSize>();

  constructor(
    private readonly vm: Vm,
    private readonly costs: FrameCosts,
  ) {}

  firstLimit(thread: GuestThread): Address {
    return thread.stack.base - Math.floor(this.costs.usableBytes(thread.requestedStackBytes) / MAX_COST_PER_BYTE);
  }

  /** The next limit if the innermost call, whose frame would start at `wanted`, is within the budget. */
  nextLimit(thread: GuestThread, wanted: Address): Address | undefined {
    const { usedBytes, limitBytes } = this.useOf(thread);
    const freeBytes = limitBytes - usedBytes;
    if (freeBytes < 0 || wanted < thread.stack.limit) return undefined;
    return Math.max(thread.stack.limit, wanted - Math.floor(freeBytes / MAX_COST_PER_BYTE));
  }

  useOf(thread: GuestThread): StackUse {
    const { costs, vm } = this;
    const sizes = vm.stack.capture(undefined, vm.scheduler.topOf(thread)).map(({ method }) => this.sizeOf(method));
    // Entry from native code leaves a frame without registers.
    let usedBytes = costs.frameBytes(0) + costs.innermostBytes(sizes[0]?.outs ?? 0);
    for (const { registers } of sizes) usedBytes += costs.frameBytes(registers);
    return { usedBytes, limitBytes: costs.usableBytes(thread.requestedStackBytes) };
  }

  private sizeOf(method: RuntimeMethod): FrameSize {
    let size = this.sizes.get(method);
    if (!size) {
      size = this.vm.linker.frameSizeOf(method);
      this.sizes.set(method, size);
    }
    return size;
  }
}
