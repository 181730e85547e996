import type { Mapping } from "../formats/r8-mapping.ts";
import type { AllocationFailure, GcEvent, Pause, SlotVisitor, VmBinding } from "../heap/binding.ts";
import type { CollectorDefinition } from "../heap/collectors/collector.ts";
import { Heap } from "../heap/heap.ts";
import { heapEnd, MEMORY_END, METADATA_END, WASM_PAGE_BYTES } from "../heap/layout.ts";
import type { SizingPolicy } from "../heap/sizing.ts";
import { MemoryViews, type Ref } from "../heap/views.ts";
import type { Host } from "../host/host.ts";
import type { Mount } from "../host/mount.ts";
import type { ObjectCharges } from "./classes/charges.ts";
import type { RuntimeClass } from "./classes/class.ts";
import { Initializer } from "./classes/initializer.ts";
import type { Linker } from "./classes/linker.ts";
import type { RuntimeMethod } from "./classes/members.ts";
import type { Debugger } from "./debugger.ts";
import { Exceptions } from "./exceptions.ts";
import { Handles } from "./handles.ts";
import { HANDLES_START, METADATA_START, RECENTLY_INTERNED, ROOTS_START, WEAK_ROOTS_START } from "./layout.ts";
import type { Meter } from "./meter.ts";
import { Natives, type NativeTable, type Value, ValueAccess } from "./natives.ts";
import { Objects } from "./objects.ts";
import { Region } from "./regions.ts";
import { GuestStack } from "./stack.ts";
import { STRING_DESCRIPTOR, Strings } from "./strings.ts";
import type { FrameCosts } from "./threads/frame-budget.ts";
import type { IdleOptions } from "./threads/idle-time.ts";
import type { LimitOptions } from "./threads/limits.ts";
import { Monitors } from "./threads/monitors.ts";
import { Pacer } from "./threads/pacer.ts";
import { ReferenceDaemons } from "./threads/reference-daemons.ts";
import { Scheduler } from "./threads/scheduler.ts";
import { StackPool } from "./threads/stack-pool.ts";
import type { CompiledFrames, Interpreter, Jit } from "./tiers.ts";

/** The heap's limit, how much of it is in use, or the phone's settings. */
export type HeapQuery = "limit" | "usage" | "device";

export interface VmOptions extends LimitOptions, IdleOptions {
  readonly host: Host;
  readonly natives: NativeTable;
  readonly sizing: SizingPolicy;
  /** The most that the policy's limit will ever be. */
  readonly maxHeapBytes: number;
  /** Of the main thread. */
  readonly stackBytes: number;
  /** The user's system properties. */
  readonly properties: Readonly<Record<string, string>>;
  /** Calls and loop iterations in a time slice. */
  readonly switchInterval: number;
  readonly collector?: CollectorDefinition | undefined;
  /** Collects the whole heap this often on the guest's clock, whether or not anything was allocated. */
  readonly gcIntervalMs?: number | undefined;
  readonly onPause?: ((pause: Pause) => void) | undefined;
  readonly verifyHeap?: boolean | undefined;
  readonly gcStress?: boolean | undefined;
  readonly idleStress?: boolean | undefined;
  readonly markThreads?: number | undefined;
  /** Runs on a virtual clock, and switches threads and collects at the same points in every tier. */
  readonly reproducible?: boolean | undefined;
  /** Exempts the collector from `reproducible`, so that it pauses as it would in an ordinary run. */
  readonly ordinaryPauses?: boolean | undefined;
  /** Charged to the heap from the start. */
  readonly baselineBytes?: number | undefined;
  readonly charges?: ObjectCharges | undefined;
  readonly frameCosts?: FrameCosts | undefined;
  /** Whether `System.gc()` waits for the next `System.runFinalization()`. */
  readonly defersSystemGc?: boolean | undefined;
  /** Files that the guest may read, by their absolute paths in its own tree. */
  readonly files?: ReadonlyMap<string, Uint8Array> | undefined;
  readonly mounts?: ReadonlyMap<string, Mount> | undefined;
  /** For reports, which name code as it was before R8. */
  readonly mapping?: Mapping | undefined;
  readonly environment?: Readonly<Record<string, string>> | undefined;
  readonly outOfMemoryMessage?: ((failure: AllocationFailure) => string | undefined) | undefined;
  readonly stackOverflowMessage?: ((stackBytes: number) => string | undefined) | undefined;
  readonly onCollection?: ((event: GcEvent) => void) | undefined;
  readonly onHeapQuery?: ((subject: HeapQuery) => void) | undefined;
  /** The main thread, or one that has no handler for it, is about to end with this exception. */
  readonly onUncaught?: ((exception: Ref) => void) | undefined;
  /** True while the boot image is being built: whatever the guest computes now, every later run will see. */
  readonly isBuildingImage?: boolean | undefined;
}

/** Where a reproducible run's calendar starts: 1 January 2025. */
const VIRTUAL_EPOCH_MS = 1_735_689_600_000;
const ADDRESS_SPACE_END = MEMORY_END - WASM_PAGE_BYTES;

/** One isolate: a memory, and the parts that keep it. Natives reach everything through it. */
export class Vm implements VmBinding {
  readonly host: Host;
  readonly views = MemoryViews.reserve(ADDRESS_SPACE_END);
  readonly values = new ValueAccess(this.views);
  readonly metadata = new Region("class metadata", METADATA_START, METADATA_END, 8);
  /** Slots that keep their objects alive for ever. Stores to them need the barrier. */
  readonly roots = new Region("static fields and literals", ROOTS_START, HANDLES_START, 4);
  readonly handles = new Handles(this.views, new Region("handles", HANDLES_START, WEAK_ROOTS_START, 4));
  readonly heap: Heap;
  readonly objects = new Objects(this);
  readonly strings: Strings;
  readonly stack = new GuestStack(this);
  readonly exceptions = new Exceptions(this);
  readonly monitors = new Monitors(this);
  readonly scheduler: Scheduler;
  readonly referenceDaemons = new ReferenceDaemons(this);
  readonly initializer = new Initializer(this);
  readonly natives: Natives;
  /** Only in a reproducible run. */
  readonly pacer: Pacer | undefined;
  /** Each gives slots that follow their objects and are zeroed when those die. */
  readonly weakRootSources: ((visit: SlotVisitor) => void)[] = [];

  /** Told of each collection at once, when they must not touch the guest. */
  readonly collectionWatchers: ((event: GcEvent) => void)[] = [];
  /** Native memory that objects own. */
  nativeBytes = 0;

  // The layers above are built on a Vm, so they are plugged in afterwards.
  linker!: Linker;
  interpreter!: Interpreter;
  /** Unset if nothing is compiled. */
  compiledFrames!: CompiledFrames;
  jit: Jit | undefined;
  debugger: Debugger | undefined;
  meter: Meter | undefined;

  constructor(readonly options: VmOptions) {
    const { maxHeapBytes: maxBytes, reproducible } = options;
    const weakRoots = new Region("interned strings", WEAK_ROOTS_START, RECENTLY_INTERNED, 4);
    this.host = options.host;
    this.heap = new Heap(this.views, this, {
      ...options,
      maxBytes,
      workers: this.host.workers,
      reproducible: reproducible && !options.ordinaryPauses,
    });
    this.pacer = reproducible ? new Pacer(this) : undefined;
    if (this.pacer) this.heap.watchers.push(this.pacer);
    this.heap.addRootRange(this.roots.start, () => this.roots.top);
    this.heap.addRootRange(weakRoots.start, () => weakRoots.top, "weak");
    this.strings = new Strings(this, new Handles(this.views, weakRoots));
    this.scheduler = new Scheduler(this, new StackPool(heapEnd(maxBytes), ADDRESS_SPACE_END));
    this.natives = new Natives(this, options.natives);
  }

  /** Runs `main` of the named class, and resolves to the exit code. */
  runMain(className: string, args: readonly string[]): Promise<number> {
    const { objects, strings, linker } = this;
    const name = strings.literal(className);
    const argumentArray = objects.newArrayOf(linker.bootClass(STRING_DESCRIPTOR), args, (arg) => strings.create(arg));
    this.scheduler.spawn(this.guestEntry("main"), [name, argumentArray], {
      stackBytes: this.options.stackBytes,
      isDaemon: false,
    });
    return this.scheduler.run();
  }

  /** The guest's monotonic clock, in milliseconds. */
  now(): number {
    return this.pacer?.readClock() ?? this.host.now();
  }

  /** The guest's milliseconds since 1970. */
  wallClockMs(): number {
    return this.pacer ? VIRTUAL_EPOCH_MS + this.pacer.readClock() : this.host.wallClockMs();
  }

  /** What `Runtime.totalMemory` answers: the size that the heap has grown to. */
  get totalBytes(): number {
    const { sizing } = this.options;
    return sizing.totalBytes?.(this.heap.usedBytes) ?? Math.max(this.heap.usedBytes, sizing.targetBytes);
  }

  classOf(object: Ref): RuntimeClass {
    return this.linker.classAt(this.views.i32[object >> 2]);
  }

  /** The class that a Class object stands for. */
  classOfMirror(mirror: Ref): RuntimeClass {
    return this.linker.classAt(this.views.i32[(mirror + this.linker.mirrorRecordOffset) >> 2]);
  }

  /** May abandon the running native or service, which runs again once the class is initialised. */
  ensureInitialized(cls: RuntimeClass): void {
    this.initializer.ensure(cls);
  }

  /** The running native's reference argument at `position`, where the receiver is 0, as it is now. */
  argument(position: number): Ref {
    return this.natives.argument(position);
  }

  tailCall(method: RuntimeMethod, args: readonly Value[]): undefined {
    return this.natives.tailCall(method, args);
  }

  /** A static method of dexheap.vm.Vm, which has no class initialiser. */
  guestEntry(name: string): RuntimeMethod {
    return this.linker.bootClass("Ldexheap/vm/Vm;").method(name);
  }

  visitRoots(visit: (slot: number) => void): void {
    this.handles.forEach(visit);
    this.scheduler.visitRoots(visit);
  }

  visitWeakRoots(visit: SlotVisitor): void {
    for (const source of this.weakRootSources) source(visit);
  }

  afterCollection(event: GcEvent): void {
    if (event.kind === "full") this.strings.forgetDead();
    if (event.hasPendingReferences && !this.options.isBuildingImage) this.referenceDaemons.notify();
    this.options.onCollection?.(event);
    for (const watcher of this.collectionWatchers) watcher(event);
  }
}
