import { type HeapDumpFormat, writeHeapDump } from "../../analysis/dump/write-dump.ts";
import type { ByteSink } from "../../formats/byte-source.ts";
import type { GcEvent } from "../../heap/binding.ts";
import { loadZlib } from "../../natives/io/zip/zlib-natives.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { LimitOptions } from "../../runtime/threads/limits.ts";
import { checkDeadline } from "../heap/deadline.ts";
import type { Input } from "../inputs/input.ts";
import { type BoundClassPath, bindClassPath, type DeviceOptions } from "../launch.ts";
import { bootLaunch, type ExecutionOptions } from "../run.ts";
import { sourceNamesOf } from "../source-names.ts";
import { Bridge } from "./bridge.ts";
import { readField, writeField } from "./fields.ts";
import { installHook, type Replacement, replacing, type Watcher, watching } from "./hooks.ts";
import type { JavaObject } from "./java-object.ts";
import { describeMethodId, methodError, splitMember } from "./method-name.ts";
import { toJava } from "./to-java.ts";
import type { Argument, JavaValue } from "./values.ts";

/** The limits on time and steps apply to each call. */
export interface CreateOptions extends DeviceOptions, Omit<ExecutionOptions, "args"> {
  /** The class path. The first definition of a class wins. */
  readonly inputs: readonly Input[];
}

export interface AsyncCallOptions {
  /** The object of an instance method. */
  readonly receiver?: JavaObject;
  /** Drops the call where it is, without running its handlers. */
  readonly signal?: AbortSignal;
}

export interface HeapUsage {
  readonly usedBytes: number;
  readonly limitBytes: number;
  /** All that was ever allocated. */
  readonly allocatedBytes: number;
}

export async function createGuestVm(options: CreateOptions): Promise<GuestVm> {
  return startGuestVm(bindClassPath(options), options);
}

/** `observe` is told of a collection at once, when it must not touch the guest. */
export async function startGuestVm(
  launch: BoundClassPath,
  options: CreateOptions,
  observe?: (event: GcEvent) => void,
): Promise<GuestVm> {
  const listeners = new Set<(event: GcEvent) => void>();
  const events: GcEvent[] = [];
  // A listener may call the guest, which it must not do in the middle of a collection.
  const deliver = (): void => {
    for (const event of events.splice(0)) for (const listener of listeners) listener(event);
  };
  const onCollection = (event: GcEvent): void => {
    observe?.(event);
    if (listeners.size > 0 && events.push(event) === 1) bridge.calls.soon(deliver);
  };
  // A synchronous call could not wait for it.
  await loadZlib();
  const bridge: Bridge = new Bridge(
    bootLaunch(launch, { ...options, onCollection }),
    launch.classPath,
    sourceNamesOf(options.mapping),
  );
  return new GuestVm(bridge, listeners, launch.warnings);
}

/**
 * One Android process. Methods are named "com.example.Main.name", with "(int,String)" or a descriptor after it if the
 * arguments do not decide the overload. Private members are as open as public ones. Guest threads run only during calls.
 */
export class GuestVm {
  /** @internal */
  constructor(
    /** @internal */
    readonly bridge: Bridge,
    private readonly listeners: Set<(event: GcEvent) => void>,
    /** What is doubtful about the inputs, such as APKs that disagree on largeHeap. */
    readonly warnings: readonly string[],
  ) {}

  /** The app's Context. It is also passed for each parameter of that type that a call leaves out. */
  get context(): JavaObject {
    return this.bridge.context;
  }

  get heap(): HeapUsage {
    const { usedBytes, limitBytes, allocatedBytes } = this.bridge.vm.heap;
    return { usedBytes, limitBytes, allocatedBytes };
  }

  /** Calls a static method. Throws JavaException, InputError, UnsupportedError, LimitError or GuestExit. */
  call(method: string, ...args: Argument[]): JavaValue {
    return this.bridge.call(method, args);
  }

  /** As `call`, but lets the event loop run meanwhile. Until it settles, the VM takes calls only from hooks. */
  async callAsync(method: string, args: readonly Argument[] = [], options: AsyncCallOptions = {}): Promise<JavaValue> {
    const { bridge } = this;
    options.signal?.throwIfAborted();
    const target = bridge.members.choose(bridge.members.named(method), args);
    const call = bridge.begin(target, options.receiver, args);
    await bridge.calls.finishLater(call, options.signal);
    return bridge.toJs(target.proto.returnType, bridge.resultOf(call, target.proto.shorty[0]));
  }

  construct(className: string, ...args: Argument[]): JavaObject {
    return this.bridge.construct(className, args);
  }

  /** An instance on which no constructor has run, as for a class whose constructors R8 has removed. */
  allocate(className: string): JavaObject {
    return this.bridge.allocate(this.bridge.members.classNamed(className));
  }

  /** Converts a value once, as an argument of that type would be: for example bytes that a method is to fill. */
  convert(value: Argument, typeName: string): JavaValue {
    const { bridge } = this;
    const cls = bridge.members.classNamed(typeName);
    return bridge.guarded(() => bridge.toJs(cls.descriptor, toJava(bridge, value, cls.descriptor, cls)));
  }

  /** A static field, such as "java.lang.Integer.MAX_VALUE". */
  get(field: string): JavaValue {
    const [className, name] = splitMember(field);
    return readField(this.bridge, this.bridge.members.classNamed(className), name);
  }

  set(field: string, value: Argument): void {
    const [className, name] = splitMember(field);
    writeField(this.bridge, this.bridge.members.classNamed(className), name, value);
  }

  /** The full names of the overloads that a name stands for. */
  overloads(method: string): string[] {
    return this.bridge.members.named(method).map(({ def }) => describeMethodId(def.id, this.bridge.names));
  }

  /** Runs `replacement` in place of one method, which may be native. Returns the function that undoes this. */
  replace(method: string, replacement: Replacement): () => void {
    const { bridge } = this;
    const methods = bridge.members.named(method);
    if (methods.length > 1) {
      const ids = methods.map(({ def }) => def.id);
      throw methodError("method-ambiguous", `${method} is ambiguous.`, ids, bridge.names);
    }
    return installHook(bridge, methods, (each: RuntimeMethod) => replacing(bridge, each, replacement));
  }

  /** Tells `watcher` of each call of any overload once it has ended. Returns the function that undoes this. */
  watch(method: string, watcher: Watcher): () => void {
    const { bridge } = this;
    return installHook(bridge, bridge.members.named(method), (each) => watching(bridge, each, watcher));
  }

  /** Returns the function that unsubscribes. */
  onCollection(listener: (event: GcEvent) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** A full collection, even where the device would put off `System.gc`. */
  collect(): void {
    this.bridge.service(() => this.bridge.vm.heap.collect("explicit"));
  }

  /**
   * Lends the collector the time until `deadlineMs`, on the clock of `performance.now`. Returns whether it could use
   * more. With a seed, or with `idleCollection: false`, it does nothing.
   */
  notifyIdle(deadlineMs: number): boolean {
    checkDeadline(deadlineMs);
    return this.bridge.service(() => this.bridge.vm.scheduler.idleTime.notify(deadlineMs - performance.now()));
  }

  /** Streams a dump of all that is reachable, the objects that the host holds included. */
  dumpHeap(sink: ByteSink, format?: HeapDumpFormat): void {
    writeHeapDump(this.bridge.vm, sink, format);
  }

  /** For later calls. An undefined limit is lifted. */
  setLimits(limits: LimitOptions): void {
    const current = this.bridge.vm.scheduler.limits;
    current.options = { ...current.options, ...limits };
  }

  /** Releases every object that `body` obtains, except one that it returns or keeps. `body` must not be async. */
  scope<Result>(body: () => Result): Result {
    return this.bridge.objects.scope(body);
  }

  /** The dex files and archives that the guest has given to class loaders of its own. */
  loadedCode(): { readonly name: string; readonly bytes: Uint8Array }[] {
    const [, app, ...others] = this.bridge.vm.linker.loaders;
    const sources = others.flatMap((loader) => loader.sources).filter((source) => !app.sources.includes(source));
    return sources.flatMap(({ name, bytes }) => (bytes ? { name, bytes } : []));
  }

  /** Ends every thread, and lets go of the memory. */
  dispose(): void {
    this.listeners.clear();
    this.bridge.vm.heap.dispose();
    this.bridge.dispose();
  }
}
