import type { Address, Ref } from "./views.ts";

/** Sees the allocations that it asks for, by making inline allocation fail in time. */
export interface AllocationWatcher {
  /** How much may be allocated unseen. Whoever lowers it between allocations calls `Heap.limitBuffer`. */
  bytesUntilDue(): number;
  /** Called on every slow path, due or not. It may collect. */
  beforeAllocation?(shape: Address, charge: number): void;
  /** The object has no header yet, so this must not collect. */
  afterAllocation?(object: Ref, shape: Address, charge: number): void;
}
