import { arrayBytes } from "../heap/shape.ts";
import { type Address, NULL, type Ref } from "../heap/views.ts";
import type { RuntimeClass } from "./classes/class.ts";
import { GuestError } from "./guest-error.ts";
import { ObjectLayout } from "./layout.ts";
import type { Value } from "./natives.ts";
import type { Vm } from "./vm.ts";

export const OUT_OF_MEMORY_ERROR = "java.lang.OutOfMemoryError";

/** Allocation and field access for TypeScript. Whatever allocates may collect, and throws OutOfMemoryError. */
export class Objects {
  constructor(private readonly vm: Vm) {}

  /** Runs no constructor and no class initialiser. */
  newInstance(cls: RuntimeClass): Ref {
    return this.orOutOfMemory(this.tryAllocate(cls, 0));
  }

  newArray(arrayClass: RuntimeClass, length: number): Ref {
    if (length < 0) throw new GuestError("java.lang.NegativeArraySizeException", String(length));
    return this.orOutOfMemory(this.tryAllocate(arrayClass, length));
  }

  newBytes(bytes: Uint8Array): Ref {
    const array = this.newArray(this.vm.linker.bootClass("[B"), bytes.length);
    this.bytesOf(array).set(bytes);
    return array;
  }

  newInts(values: readonly number[]): Ref {
    const array = this.newArray(this.vm.linker.bootClass("[I"), values.length);
    this.intsOf(array).set(values);
    return array;
  }

  /** An array of references. `create` may allocate. */
  newArrayOf<Item>(component: RuntimeClass, items: readonly Item[], create: (item: Item) => Ref): Ref {
    const { handles, linker } = this.vm;
    return handles.holding(this.newArray(linker.arrayOf(component), items.length), (array) => {
      items.forEach((item, index) => {
        const element = create(item);
        this.vm.heap.storeRef(this.slotOf(array(), index), element);
      });
      return array();
    });
  }

  /** NULL if the heap is full. `length` counts only for an array. */
  tryAllocate(cls: RuntimeClass, length: number): Ref {
    const { heap } = this.vm;
    if (cls.isArray) return heap.allocate(cls.record, arrayBytes(cls.elementShift, length, cls.baseBytes), length);
    this.vm.linker.checkInstantiable?.(cls);
    const object = heap.allocate(cls.record, cls.baseBytes);
    if (object !== NULL && cls.isFinalizable) heap.registerFinalizer(object);
    return object;
  }

  orOutOfMemory(allocated: Ref): Ref {
    if (allocated === NULL) throw this.outOfMemory();
    return allocated;
  }

  /** The error for the latest allocation that failed. */
  outOfMemory(): GuestError {
    return new GuestError(OUT_OF_MEMORY_ERROR, this.vm.options.outOfMemoryMessage?.(this.vm.heap.lastFailure!));
  }

  lengthOf(array: Ref): number {
    return this.vm.views.i32[(array + ObjectLayout.Length) >> 2];
  }

  /** A view of a byte[], valid until the next allocation. */
  bytesOf(array: Ref): Uint8Array<ArrayBuffer> {
    return this.vm.views.u8.subarray(array + ObjectLayout.Data, array + ObjectLayout.Data + this.lengthOf(array));
  }

  /** A view of an int[], or for reading only of a reference array, valid until the next allocation. */
  intsOf(array: Ref): Int32Array<ArrayBuffer> {
    const first = (array + ObjectLayout.Data) >> 2;
    return this.vm.views.i32.subarray(first, first + this.lengthOf(array));
  }

  /** The elements of a reference array, valid until the next allocation. */
  elementsOf(array: Ref): Ref[] {
    return [...this.intsOf(array)] as Ref[];
  }

  slotOf(array: Ref, index: number): Address {
    return array + ObjectLayout.Data + 4 * index;
  }

  /** Writes a field or an element. `type` is a descriptor. */
  store(type: string, address: Address, value: Value): void {
    const { heap, views, values } = this.vm;
    if (type.length > 1) heap.storeRef(address, value as Ref);
    else if (type === "Z" || type === "B") views.i8[address] = value as number;
    else if (type === "C" || type === "S") views.i16[address >> 1] = value as number;
    else values.write(type, address, value);
  }

  /** The address of an instance field. It is found by name, so hot code should keep the offset instead. */
  fieldOf(object: Ref, name: string): Address {
    return object + this.vm.classOf(object).field(name).offset;
  }
}
