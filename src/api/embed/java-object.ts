import { LimitError } from "../../formats/errors.ts";
import type { Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Handle } from "../../runtime/handles.ts";
import { HANDLES_START, WEAK_ROOTS_START } from "../../runtime/layout.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Bridge } from "./bridge.ts";
import { readField, writeField } from "./fields.ts";
import { toPlain } from "./to-plain.ts";
import type { Argument, JavaValue, PlainValue } from "./values.ts";

/** The rest are for the VM's own use. */
const MAX_HELD = (WEAK_ROOTS_START - HANDLES_START) / 4 - 65536;

/** Keeps a guest object alive, and follows it when a collection moves it. */
export class JavaObject {
  /** @internal */
  isKept = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly bridge: Bridge,
    /** @internal 0 once released. */
    public handle: Handle,
  ) {}

  /** @internal Stale after any allocation. */
  get ref(): Ref {
    if (this.handle === 0) throw new Error("The JavaObject has been released. Call keep() to use it after its scope.");
    return this.bridge.vm.handles.get(this.handle);
  }

  /** @internal */
  get cls(): RuntimeClass {
    return this.bridge.vm.classOf(this.ref);
  }

  /** As in source code: "java.util.Map$Entry", "byte[]". */
  get className(): string {
    return this.bridge.names.type(this.cls.descriptor);
  }

  /** `method` is a name, with parameter types or a descriptor if the arguments do not decide the overload. */
  call(method: string, ...args: Argument[]): JavaValue {
    const { bridge } = this;
    return bridge.invoke(bridge.members.choose(bridge.members.inClass(this.cls, method), args), this, args);
  }

  /** A field, private or not, or an element of an array. */
  get(field: string | number): JavaValue {
    return readField(this.bridge, this, field);
  }

  set(field: string | number, value: Argument): void {
    writeField(this.bridge, this, field, value);
  }

  isInstanceOf(className: string): boolean {
    return this.cls.isSubtypeOf(this.bridge.members.classNamed(className));
  }

  isSameObject(other: JavaObject): boolean {
    return this.bridge === other.bridge && this.ref === other.ref;
  }

  /** A deep copy made of JavaScript's own arrays, typed arrays and objects. */
  toJS(): PlainValue {
    return toPlain(this.bridge, this);
  }

  /** Runs the guest's `toString`. */
  toString(): string {
    return String(this.call("toString()"));
  }

  /** Lets it outlive the scope or hook in which it was made. */
  keep(): this {
    this.bridge.objects.keep(this);
    return this;
  }

  /** Lets the guest collect it now, rather than once JavaScript has collected this. */
  release(): void {
    this.bridge.objects.release(this);
  }
}

/** Owns the handles. One is freed at the end of its scope or, if it has none, with its JavaObject. */
export class HeldObjects {
  private count = 0;
  private scoped: JavaObject[] | undefined;
  private readonly registry = new FinalizationRegistry<Handle>((handle) => this.free(handle));

  constructor(
    private readonly bridge: Bridge,
    private vm: Vm | undefined,
  ) {}

  adopt(handle: Handle): JavaObject {
    const object = new JavaObject(this.bridge, handle);
    if (++this.count > MAX_HELD) {
      this.free(handle);
      throw new LimitError(`More than ${MAX_HELD} guest objects are held. Use release() or scope().`);
    }
    if (this.scoped) this.scoped.push(object);
    else this.keep(object);
    return object;
  }

  keep(object: JavaObject): void {
    if (object.isKept || object.handle === 0) return;
    object.isKept = true;
    this.registry.register(object, object.handle, object);
  }

  release(object: JavaObject): void {
    if (object.handle === 0) return;
    if (object.isKept) this.registry.unregister(object);
    this.free(object.handle);
    object.handle = 0;
  }

  /** If `body` returns a JavaObject, that one passes to the scope outside. */
  scope<Result>(body: () => Result): Result {
    const outer = this.scoped;
    const made: JavaObject[] = [];
    let result: Result | undefined;
    this.scoped = made;
    try {
      result = body();
      return result;
    } finally {
      this.scoped = outer;
      for (const object of made) {
        if (object.isKept) continue;
        if (object !== result) this.release(object);
        else if (outer) outer.push(object);
        else this.keep(object);
      }
    }
  }

  dispose(): void {
    this.vm = undefined;
  }

  private free(handle: Handle): void {
    this.count--;
    this.vm?.handles.release(handle);
  }
}
