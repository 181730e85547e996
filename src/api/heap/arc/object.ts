import { type Address, NULL, type Ref } from "../../../heap/views.ts";
import { HeapError } from "../errors.ts";
import { checkNumber, findField, isNumberType, loadNumber, storeNumber } from "../fields.ts";
import type { ArcClass, ArcFields, ArcValue } from "./classes.ts";
import type { Counts } from "./counts.ts";
import type { Pools } from "./pools.ts";

/** A pointer to a counted object. Holding it in JavaScript does not count: `retain` does. */
export class ArcObject<F extends ArcFields = ArcFields> {
  /** @internal */
  state: "live" | "deallocating" | "releasing-fields" | "freed" = "live";
  /** @internal The part of the count that is the program's to release: not a field's or a pool's. */
  owned = 1;
  /** @internal */
  associated: Map<unknown, ArcObject> | undefined;
  readonly class: ArcClass<F>;

  /** @internal */
  constructor(
    private readonly counts: Counts,
    private readonly pools: Pools,
    readonly ref: Ref,
    cls: ArcClass<F>,
  ) {
    this.class = cls;
  }

  /** Zero from the moment that deallocation begins. */
  get retainCount(): number {
    return this.state === "live" ? this.counts.countOf(this.ref) : 0;
  }

  get isFreed(): boolean {
    return this.state === "freed";
  }

  retain(): this {
    this.checkLive("retain");
    this.counts.add(this.ref, 1);
    this.owned++;
    return this;
  }

  /** The release that reaches zero deallocates before it returns. */
  release(): void {
    this.checkOwned("release");
    this.owned--;
    this.counts.release(this);
  }

  /** Defers one release until the innermost pool is popped. */
  autorelease(): this {
    this.checkOwned("autorelease");
    this.pools.checkOpen(`Autoreleasing a ${this.class.name}`);
    this.owned--;
    this.pools.add(this);
    return this;
  }

  /** Retains an object that a function has just returned. If that autoreleased it, the pool is skipped. */
  claim(): this {
    if (!this.pools.takeBack(this)) return this.retain();
    this.owned++;
    return this;
  }

  /** An object comes unretained. One from a weak field is retained and autoreleased, so that needs a pool. */
  get<Key extends keyof F & string>(key: Key): ArcValue<F[Key]> {
    const value = this.load(key);
    if (value instanceof ArcObject && this.class.fields.get(key)!.type === "weak") {
      this.pools.checkOpen(`Reading the weak ${this.class.name}.${key} without getRetained()`);
      value.retain().autorelease();
    }
    return value as ArcValue<F[Key]>;
  }

  /** As `get`, but the caller must release the object. It needs no pool. */
  getRetained<Key extends keyof F & string>(key: Key): ArcValue<F[Key]> {
    const value = this.load(key);
    return (value instanceof ArcObject ? value.retain() : value) as ArcValue<F[Key]>;
  }

  set<Key extends keyof F & string>(key: Key, value: ArcValue<F[Key]>): void {
    const { counts } = this;
    const { type, offset } = findField(this.class.name, this.class.fields, key);
    const slot = this.slotAt(offset);
    if (isNumberType(type)) {
      checkNumber(this.class.name, key, type, value);
      storeNumber(counts.views, slot, type, value);
      return;
    }
    const target = this.checkTarget(`${this.class.name}.${key}`, value);
    if (type === "strong") this.storeStrong(slot, target);
    else if (type === "copy") this.storeCopy(offset, target);
    else if (type === "weak") this.storeWeak(slot, target);
    else this.storeUnretained(slot, target);
  }

  /** Owns `value` under any key, until it is replaced or this object's fields have been released. */
  associate(key: unknown, value: ArcObject | null): void {
    this.slotAt(0);
    const target = this.checkTarget(`An association of ${this.class.name}`, value);
    target?.checkLive("store");
    this.associated ??= new Map();
    const old = this.associated.get(key);
    if (target === null) this.associated.delete(key);
    else this.associated.set(key, target);
    this.replace(old ?? null, target);
  }

  associatedObject(key: unknown): ArcObject | null {
    this.slotAt(0);
    return this.associated?.get(key) ?? null;
  }

  private load(key: string): ArcObject | number | bigint | null {
    const { counts } = this;
    const { type, offset } = findField(this.class.name, this.class.fields, key);
    const slot = this.slotAt(offset);
    if (isNumberType(type)) return loadNumber(counts.views, slot, type);
    if (type !== "unsafe_unretained") {
      const target = counts.at(slot);
      return type === "weak" && target?.state !== "live" ? null : target;
    }
    const target = counts.unretained.get(slot) ?? null;
    if (!target?.isFreed) return target;
    throw new HeapError(
      "DanglingReferenceError",
      `${this.class.name}.${key} is unsafe_unretained, and the ${target.class.name} that it points to was freed. ` +
        "Make the field weak, or clear it in that object's dealloc.",
    );
  }

  private storeStrong(slot: Address, target: ArcObject | null): void {
    target?.checkLive("store");
    const old = this.counts.at(slot);
    this.counts.views.i32[slot >> 2] = target?.ref ?? NULL;
    this.replace(old, target);
  }

  /** In this order, so that storing what is already there frees nothing. */
  private replace(old: ArcObject | null, target: ArcObject | null): void {
    if (target !== null) this.counts.add(target.ref, 1);
    if (old !== null) this.counts.release(old);
  }

  private storeCopy(offset: number, original: ArcObject | null): void {
    if (original === null) {
      this.storeStrong(this.slotAt(offset), null);
      return;
    }
    const { name, copy: makeCopy } = original.class;
    if (makeCopy === undefined) {
      throw new HeapError("NotCopyableError", `A ${name} cannot go in a copy field. Give its class a copy function.`);
    }
    original.checkLive("copy");
    const copy = this.checkTarget(`The copy of a ${name}`, makeCopy(original));
    copy?.checkOwned("hand over as a copy");
    try {
      this.storeStrong(this.slotAt(offset), copy);
    } finally {
      copy?.release();
    }
  }

  private storeWeak(slot: Address, target: ArcObject | null): void {
    if (target !== null && target.state !== "live") {
      throw new HeapError(
        "WeakReferenceError",
        `Cannot form a weak reference to the ${target.class.name} at 0x${target.ref.toString(16)}: it is being deallocated, or was.`,
      );
    }
    this.counts.storeWeak(slot, target?.ref ?? NULL);
  }

  private storeUnretained(slot: Address, target: ArcObject | null): void {
    if (target?.isFreed) target.checkLive("store");
    this.counts.views.i32[slot >> 2] = target?.ref ?? NULL;
    if (target === null) this.counts.unretained.delete(slot);
    else this.counts.unretained.set(slot, target);
  }

  /** Fields are intact until the last dealloc body has returned. */
  private slotAt(offset: number): Address {
    if (this.state !== "deallocating") this.checkLive("use");
    return this.ref + offset;
  }

  private checkTarget(place: string, value: unknown): ArcObject | null {
    if (value === null || (value instanceof ArcObject && value.counts === this.counts)) return value;
    if (value instanceof ArcObject)
      throw new HeapError("ForeignObjectError", `${place} cannot be an object of another heap.`);
    throw new HeapError("FieldTypeError", `${place} must be an object or null, not ${String(value)}.`);
  }

  private checkLive(action: string): void {
    if (this.state === "live") return;
    const state = this.isFreed ? "was freed" : "is being deallocated";
    throw new HeapError("DeallocatedObjectError", `Cannot ${action} this ${this.class.name}: it ${state}.`);
  }

  private checkOwned(action: string): void {
    if (this.owned > 0) return;
    const state = this.state === "live" ? "only fields and pools hold it now" : "its count has reached zero";
    throw new HeapError(
      "OverReleaseError",
      `Cannot ${action} this ${this.class.name}: every retain is balanced, and ${state}.`,
    );
  }
}
