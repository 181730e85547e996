import type { Ref } from "../../heap/views.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { OUT_OF_MEMORY_ERROR } from "../../runtime/objects.ts";
import type { Vm } from "../../runtime/vm.ts";
import { TRANSFERABLE_BYTES } from "./sendable.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** What an empty buffer costs the host. */
const OVERHEAD_BYTES = 256;

/** The buffers of a guest's TransferableBytes. They are outside its heap, and may take as much again as its limit. */
export class HeldBytes {
  private readonly buffers = new Map<number, Bytes>();
  private totalBytes = 0;
  private lastKey = 0;

  constructor(private readonly vm: Vm) {}

  admits(length: number): boolean {
    return this.totalBytes + length + OVERHEAD_BYTES <= this.vm.heap.limitBytes;
  }

  /** A new TransferableBytes. Its class must be initialised. */
  wrap(bytes: Bytes): Ref {
    const { objects, linker, views } = this.vm;
    if (!this.admits(bytes.length)) {
      throw new GuestError(OUT_OF_MEMORY_ERROR, "TransferableBytes may hold no more in all than the heap's limit");
    }
    const wrapper = objects.newInstance(linker.bootClass(TRANSFERABLE_BYTES));
    views.i32[objects.fieldOf(wrapper, "key") >> 2] = ++this.lastKey;
    views.i32[objects.fieldOf(wrapper, "length") >> 2] = bytes.length;
    this.buffers.set(this.lastKey, bytes);
    this.totalBytes += bytes.length + OVERHEAD_BYTES;
    return wrapper;
  }

  peek(wrapper: Ref): Bytes | undefined {
    return this.buffers.get(this.keyOf(wrapper));
  }

  /** The wrapper must still have its bytes. */
  take(wrapper: Ref): Bytes {
    const bytes = this.peek(wrapper)!;
    this.buffers.delete(this.keyOf(wrapper));
    this.totalBytes -= bytes.length + OVERHEAD_BYTES;
    return bytes;
  }

  private keyOf(wrapper: Ref): number {
    return this.vm.views.i32[this.vm.objects.fieldOf(wrapper, "key") >> 2];
  }
}
