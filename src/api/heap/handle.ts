import { LENGTH_OFFSET } from "../../heap/layout.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import { HeapError } from "./errors.ts";
import { checkNumber, findField, loadNumber, placeName, shiftOf, storeNumber } from "./fields.ts";
import type { Fields, FieldType, Layout, ValueOf } from "./layouts.ts";
import type { ObjectStore } from "./store.ts";

const RELEASED = 0;

/** A root: it keeps its object alive, and follows it when it moves, until it or its scope is released. */
export class Handle<F extends Fields = Fields> {
  private slot: Address;

  /** @internal */
  constructor(
    private readonly store: ObjectStore,
    object: Ref,
    readonly layout: Layout<F>,
  ) {
    this.slot = store.strong.create(object);
  }

  get isReleased(): boolean {
    return this.slot === RELEASED;
  }

  /** Where the object is now. A collection may change it. */
  get address(): number {
    if (this.isReleased) {
      throw new HeapError(
        "ReleasedHandleError",
        `This handle to a ${this.layout.name} was released, or its scope ended. Use keep() for one that outlives its scope.`,
      );
    }
    return this.store.strong.get(this.slot);
  }

  /** An array's number of elements. */
  get length(): number {
    if (this.layout.elementType !== undefined) return this.store.views.i32[(this.address + LENGTH_OFFSET) >> 2];
    throw new HeapError("UnknownFieldError", `${this.layout.name} is not an array, so it has no length.`);
  }

  /** A reference comes as a new handle in the current scope. */
  get<Key extends keyof F>(key: Key): ValueOf<F[Key]> {
    const type = this.typeOf(key as string | number);
    const address = this.addressOf(key as string | number);
    const { store } = this;
    const value =
      type === "ref" ? store.handleTo(store.views.loadRef(address)) : loadNumber(store.views, address, type);
    return value as ValueOf<F[Key]>;
  }

  set<Key extends keyof F>(key: Key, value: ValueOf<F[Key]>): void {
    const type = this.typeOf(key as string | number);
    const address = this.addressOf(key as string | number);
    const { store } = this;
    Handle.checkValue(store, this.layout, key as string | number, type, value);
    if (type === "ref") store.heap.storeRef(address, value === null ? NULL : ((value as Handle).address as Ref));
    else storeNumber(store.views, address, type, value);
  }

  is<Other extends Fields>(layout: Layout<Other>): this is Handle<Other> {
    return (this.layout as Layout) === (layout as Layout);
  }

  /** This handle, typed as one to the given layout. */
  as<Other extends Fields>(layout: Layout<Other>): Handle<Other> {
    if (this.is(layout)) return this;
    throw new HeapError("FieldTypeError", `Expected a ${layout.name}, but this is a ${(this as Handle).layout.name}.`);
  }

  isSameObject(other: Handle | null): boolean {
    return other !== null && other.store === this.store && other.address === this.address;
  }

  /** Another handle to the object, which belongs to no scope and lasts until it is released. */
  keep(): Handle<F> {
    return new Handle(this.store, this.address as Ref, this.layout);
  }

  /** A handle that does not keep the object alive. It belongs to no scope. */
  weak(): WeakHandle<F> {
    return new WeakHandle(this.store, this.address as Ref);
  }

  release(): void {
    if (this.isReleased) {
      throw new HeapError("OverReleaseError", `This handle to a ${this.layout.name} was already released.`);
    }
    this.store.strong.release(this.slot);
    this.slot = RELEASED;
  }

  /** @internal */
  static checkValue(store: ObjectStore, { name }: Layout, key: string | number, type: FieldType, value: unknown): void {
    if (type !== "ref") checkNumber(name, key, type, value);
    else if (value === null || (value instanceof Handle && value.store === store && value.address !== NULL)) return;
    else if (value instanceof Handle)
      throw new HeapError("ForeignObjectError", `${placeName(name, key)} cannot hold an object of another heap.`);
    else
      throw new HeapError(
        "FieldTypeError",
        `${placeName(name, key)} holds a handle or null, and cannot take ${String(value)}.`,
      );
  }

  private typeOf(key: string | number): FieldType {
    const { name, fields, elementType } = this.layout;
    return elementType ?? findField(name, fields, key as string).type;
  }

  private addressOf(key: string | number): Address {
    const { name, fields, elementType } = this.layout;
    if (elementType === undefined) return this.address + findField(name, fields, key as string).offset;
    if (typeof key !== "number" || !Number.isInteger(key) || key < 0 || key >= this.length) {
      throw new HeapError("IndexOutOfRangeError", `${name} has ${this.length} elements, so it has no index ${key}.`);
    }
    const shift = shiftOf(elementType);
    return this.address + arrayDataOffset(shift) + (key << shift);
  }
}

export class WeakHandle<F extends Fields = Fields> {
  private slot: Address;

  /** @internal */
  constructor(
    private readonly store: ObjectStore,
    object: Ref,
  ) {
    this.slot = store.weak.create(object);
  }

  /** A new handle in the current scope, or null once a collection has found the object dead. */
  deref(): Handle<F> | null {
    if (this.slot === RELEASED) throw new HeapError("ReleasedHandleError", "This weak handle was released.");
    return this.store.handleTo(this.store.weak.get(this.slot)) as Handle<F> | null;
  }

  release(): void {
    if (this.slot === RELEASED) throw new HeapError("OverReleaseError", "This weak handle was already released.");
    this.store.weak.release(this.slot);
    this.slot = RELEASED;
  }
}
