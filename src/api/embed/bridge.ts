// What every part of the embedding API stands on: typed calls into one VM.
import { Access } from "../../formats/dex/access-flags.ts";
import { InputError } from "../../formats/errors.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Loader } from "../../runtime/classes/loader.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Handle } from "../../runtime/handles.ts";
import { Global, ObjectLayout } from "../../runtime/layout.ts";
import type { Value } from "../../runtime/natives.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { InputSource } from "../inputs/input-source.ts";
import type { SourceNames } from "../source-names.ts";
import { JavaException } from "./errors.ts";
import { type Call, HostCalls } from "./host-calls.ts";
import { HeldObjects, type JavaObject } from "./java-object.ts";
import { Members } from "./members.ts";
import { describeMethodId } from "./method-name.ts";
import { passedTypes } from "./overloads.ts";
import { toJava } from "./to-java.ts";
import { type Argument, CONTEXT_TYPES, type JavaValue, OBJECT, primitiveToJs, UNBOXED } from "./values.ts";

export class Bridge {
  readonly objects: HeldObjects;
  readonly members = new Members(this);
  private live: { readonly vm: Vm; readonly calls: HostCalls } | undefined;
  private appContext: JavaObject | undefined;

  constructor(
    vm: Vm,
    readonly classPath: readonly InputSource[],
    readonly names: SourceNames,
  ) {
    this.live = { vm, calls: new HostCalls(vm) };
    this.objects = new HeldObjects(this, vm);
  }

  get vm(): Vm {
    return (this.live ?? disposed()).vm;
  }

  get calls(): HostCalls {
    return (this.live ?? disposed()).calls;
  }

  get context(): JavaObject {
    this.appContext ??= (this.call("android.app.ActivityThread.currentApplication", []) as JavaObject).keep();
    return this.appContext;
  }

  /** Afterwards, objects that the script still holds do not keep the VM's memory. */
  dispose(): void {
    this.live?.vm.scheduler.exit(0);
    this.live = undefined;
    this.objects.dispose();
    this.members.forget();
  }

  call(fullName: string, args: readonly Argument[]): JavaValue {
    return this.invoke(this.members.choose(this.members.named(fullName), args), undefined, args);
  }

  /** `name` is a class, with parameter types if the arguments do not decide the overload. */
  construct(name: string, args: readonly Argument[]): JavaObject {
    const [className] = name.split("(", 1);
    return this.constructIn(this.members.classNamed(className), name.slice(className.length), args);
  }

  constructIn(cls: RuntimeClass, signature: string, args: readonly Argument[]): JavaObject {
    const method = this.members.choose(this.members.inClass(cls, `<init>${signature}`), args);
    if (method.isStatic) return this.hold(this.invokeRaw(method, undefined, args) as Ref);
    const object = this.allocate(cls);
    this.invoke(method, object, args);
    return object;
  }

  /** By the constructor that needs no arguments if there is one, else with every field zero. */
  instantiate(cls: RuntimeClass): JavaObject {
    const isPlain = (method: RuntimeMethod): boolean =>
      method.name === "<init>" && passedTypes(method.def.id, 0) !== undefined;
    return cls.methods.some(isPlain) ? this.constructIn(cls, "", []) : this.allocate(cls);
  }

  /** Runs no constructor. */
  allocate(cls: RuntimeClass): JavaObject {
    if (cls.accessFlags & (Access.Abstract | Access.Interface)) {
      throw new InputError("class-abstract", {
        problem: `${this.names.type(cls.descriptor)} is abstract, so it has no instances of its own.`,
        remedy: "Name a class that extends it.",
      });
    }
    this.initialize(cls);
    return this.guarded(() => this.hold(this.vm.objects.newInstance(cls)));
  }

  invoke(
    method: RuntimeMethod,
    receiver: JavaObject | undefined,
    args: readonly Argument[],
    pose?: Position,
  ): JavaValue {
    return this.toJs(method.proto.returnType, this.invokeRaw(method, receiver, args, pose));
  }

  /** A reference that this returns is stale after any allocation. */
  invokeRaw(
    method: RuntimeMethod,
    receiver: JavaObject | undefined,
    args: readonly Argument[],
    pose?: Position,
  ): Value {
    const call = this.begin(method, receiver, args, pose);
    this.calls.finish(call);
    return this.resultOf(call, method.proto.shorty[0]);
  }

  begin(method: RuntimeMethod, receiver: JavaObject | undefined, args: readonly Argument[], pose?: Position): Call {
    if (method.isStatic) return this.calls.begin(method, this.convert(method, undefined, args), pose);
    if (!receiver?.cls.isSubtypeOf(method.owner)) {
      throw new InputError("method-not-static", {
        problem: `${describeMethodId(method.def.id, this.names)} is not static.`,
        remedy: "Construct an object of its class, and call the method on that.",
      });
    }
    const { cls } = receiver;
    const target = method.isVirtual ? this.guarded(() => this.vm.linker.selectMethod(cls, method)) : method;
    return this.calls.begin(target, this.convert(method, receiver, args), pose);
  }

  resultOf({ value, hasThrown }: Call, kind: string): Value {
    if (hasThrown) throw new JavaException(this.objects.adopt(value as Handle));
    return kind === "L" && value !== 0 ? this.vm.handles.release(value as Handle) : value;
  }

  /** The receiver and arguments as registers hold them. */
  convert(method: RuntimeMethod, receiver: JavaObject | undefined, args: readonly Argument[]): Value[] {
    const { handles } = this.vm;
    const { parameters } = method.proto;
    const omitsContexts = parameters.length > args.length;
    const values: Value[] = receiver ? [0] : [];
    const first = values.length;
    try {
      for (let i = 0, next = 0; i < parameters.length; i++) {
        const type = parameters[i];
        const value = toJava(
          this,
          omitsContexts && CONTEXT_TYPES.has(type) ? undefined : args[next++],
          type,
          method.owner,
        );
        values.push(type.length > 1 ? handles.create(value as Ref) : value);
      }
    } catch (error) {
      this.rethrow(error);
    } finally {
      for (let i = first; i < values.length; i++) {
        if (parameters[i - first].length > 1) values[i] = handles.release(values[i] as Handle);
      }
    }
    if (receiver) values[0] = receiver.ref;
    return values;
  }

  /** `value` is as a register of this type holds it. */
  toJs(type: string, value: Value): JavaValue {
    if (type.length === 1) return primitiveToJs(type, value);
    if (value === NULL) return null;
    const { vm } = this;
    const { record, descriptor } = vm.classOf(value as Ref);
    if (record === vm.views.i32[Global.StringClass >> 2]) return vm.strings.read(value as Ref);
    const kind = UNBOXED.get(descriptor);
    if (!kind) return this.hold(value as Ref);
    return primitiveToJs(kind, vm.values.readStored(kind, (value as Ref) + ObjectLayout.HeaderBytes));
  }

  /** A string or a box for a value that JavaScript holds as a primitive. Stale after any allocation. */
  refOf(value: Argument): Ref {
    return toJava(this, value, OBJECT, this.vm.linker.bootClass(OBJECT)) as Ref;
  }

  hold(ref: Ref): JavaObject {
    return this.objects.adopt(this.vm.handles.create(ref));
  }

  loadClass(descriptor: string, loader: Loader): RuntimeClass {
    return loader.classes.get(descriptor) ?? this.service(() => this.vm.linker.loadClass(descriptor, loader));
  }

  initialize(cls: RuntimeClass): void {
    if (!cls.isInitialized) this.service(() => this.vm.ensureInitialized(cls));
  }

  /** Runs `body` on a guest thread, for work that may need guest code or throw into the guest. */
  service<Result>(body: () => Result): Result {
    let result: Result | undefined;
    const call = this.calls.beginService(
      this.calls.retrying(() => {
        result = body();
      }),
    );
    this.calls.finish(call);
    this.resultOf(call, "V");
    return result as Result;
  }

  /** For work that allocates, and so may run out of memory. */
  guarded<Result>(body: () => Result): Result {
    try {
      return body();
    } catch (error) {
      return this.rethrow(error);
    }
  }

  /** Only the guest can build the exception that a GuestError stands for. */
  private rethrow(error: unknown): never {
    if (!(error instanceof GuestError)) throw error;
    return this.service((): never => {
      throw error;
    });
  }
}

function disposed(): never {
  throw new Error("The VM has been disposed.");
}
