import { type Address, type MemoryViews, NULL, type Ref } from "../heap/views.ts";
import type { Region } from "./regions.ts";

/** A slot that the collector keeps up to date. */
export type Handle = Address;

/** Slots that can be reused. Whether they are strong or weak depends on how their owner shows them to the collector. */
export class Handles {
  private readonly free: Handle[] = [];

  constructor(
    private readonly views: MemoryViews,
    private readonly region: Region,
  ) {}

  create(ref: Ref): Handle {
    const handle = this.free.pop() ?? this.region.allocate(4);
    this.set(handle, ref);
    return handle;
  }

  get(handle: Handle): Ref {
    return this.views.i32[handle >> 2] as Ref;
  }

  set(handle: Handle, ref: Ref): void {
    this.views.i32[handle >> 2] = ref;
  }

  /** Frees the handle and returns what it held. */
  release(handle: Handle): Ref {
    const ref = this.get(handle);
    this.set(handle, NULL);
    this.free.push(handle);
    return ref;
  }

  /** Keeps `ref` alive while `body` allocates. `current` gives its address of the moment. */
  holding<Result>(ref: Ref, body: (current: () => Ref) => Result): Result {
    const handle = this.create(ref);
    try {
      return body(() => this.get(handle));
    } finally {
      this.release(handle);
    }
  }

  forEach(visit: (slot: Address) => void): void {
    const { i32 } = this.views;
    for (let slot = this.region.start; slot < this.region.top; slot += 4) {
      if (i32[slot >> 2] !== NULL) visit(slot);
    }
  }
}
