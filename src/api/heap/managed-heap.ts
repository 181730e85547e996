import type { GcEvent } from "../../heap/binding.ts";
import { type CollectorChoice, chooseCollector } from "../../heap/collectors/index.ts";
import { groupCycles, type LeakedCycle, nameCycles } from "../../heap/counting/cycles.ts";
import { alignUp, HEADER_BYTES, OBJECT_ALIGNMENT } from "../../heap/layout.ts";
import { arrayBytes } from "../../heap/shape.ts";
import { GrowingTarget } from "../../heap/sizing.ts";
import { NULL } from "../../heap/views.ts";
import { checkDeadline } from "./deadline.ts";
import { HeapError } from "./errors.ts";
import { checkLimit, checkType, DEFAULT_LIMIT_BYTES, findField, layOutFields, shiftOf } from "./fields.ts";
import { Handle } from "./handle.ts";
import { type ArrayLayout, type Fields, type FieldType, Layout, type Values } from "./layouts.ts";
import { ObjectStore } from "./store.ts";

export interface ManagedHeapOptions extends CollectorChoice {
  /** The most that objects may take: 256 MiB by default, 1 GiB at most. */
  readonly limitBytes?: number;
  /** Checks the heap before and after each collection, and poisons what is freed. */
  readonly verify?: boolean;
  /** Collects far more often than needed. */
  readonly stress?: boolean;
  /** Called for each collection, once the operation that caused it is complete. It may use the heap. */
  readonly onCollection?: (event: GcEvent) => void;
}

export interface HeapStatistics {
  /** In objects that have not been freed. */
  readonly usedBytes: number;
  readonly allocatedBytes: number;
  readonly limitBytes: number;
  /** All the memory ever touched, with the copy reserve and side tables. */
  readonly peakFootprintBytes: number;
  readonly collections: number;
  readonly copiedBytes: number;
  readonly totalPauseMs: number;
}

const MIN_TARGET_BYTES = 4 * 1024 * 1024;
const TARGET_GROWTH = 2;

/** A garbage-collected heap that needs no VM. */
export class ManagedHeap {
  readonly collectorName: string;

  private readonly store: ObjectStore;
  private readonly totals = { collections: 0, copiedBytes: 0, totalPauseMs: 0 };
  private readonly unreported: GcEvent[] = [];

  constructor(private readonly options: ManagedHeapOptions = {}) {
    const { limitBytes = DEFAULT_LIMIT_BYTES, verify: verifyHeap, stress: gcStress } = options;
    checkLimit(limitBytes);
    const collector = chooseCollector(options);
    const sizing = new GrowingTarget(limitBytes, MIN_TARGET_BYTES, TARGET_GROWTH);
    this.collectorName = collector.name;
    this.store = new ObjectStore({ maxBytes: limitBytes, sizing, collector, verifyHeap, gcStress }, (event) => {
      this.totals.collections++;
      this.totals.copiedBytes += event.copiedBytes;
      this.totals.totalPauseMs += event.stepsMs.reduce((sum, ms) => sum + ms, event.pauseMs);
      if (options.onCollection) this.unreported.push(event);
    });
  }

  get statistics(): HeapStatistics {
    const { usedBytes, allocatedBytes, limitBytes, peakFootprintBytes } = this.store.heap;
    return { usedBytes, allocatedBytes, limitBytes, peakFootprintBytes, ...this.totals };
  }

  defineLayout<const F extends Readonly<Record<string, FieldType>>>(name: string, types: F): Layout<F> {
    const { fields, end } = layOutFields<FieldType>(name, types, ["ref"], HEADER_BYTES);
    const referenceOffsets = fields.filter(({ type }) => type === "ref").map(({ offset }) => offset);
    const shape = this.store.shapes.add({ kind: "instance", instanceBytes: end, referenceOffsets });
    const byName = new Map(fields.map((field) => [field.name, field]));
    return this.register(new Layout(name, shape, alignUp(end, OBJECT_ALIGNMENT), byName, undefined));
  }

  defineArray<Element extends FieldType>(name: string, type: Element): ArrayLayout<Element> {
    checkType(`${name}[]`, type, ["ref"]);
    const kind = type === "ref" ? "reference-array" : "primitive-array";
    const shape = this.store.shapes.add({ kind, elementShift: shiftOf(type) });
    return this.register(new Layout(name, shape, 0, new Map(), type));
  }

  /** A record, in the current scope. Fields that `values` leaves out are zero or null. It may collect. */
  allocate<F extends Fields>(layout: Layout<F>, values: Values<F> = {}): Handle<F> {
    this.checkLayout(layout, false);
    for (const key in values) {
      Handle.checkValue(this.store, layout, key, findField(layout.name, layout.fields, key).type, values[key]);
    }
    const handle = this.allocateBytes(layout, layout.bytes, undefined);
    for (const key in values) handle.set(key, values[key] as never);
    return this.reporting(handle);
  }

  /** An array of zeros or nulls, in the current scope. It may collect. */
  allocateArray<Element extends FieldType>(
    layout: ArrayLayout<Element>,
    length: number,
  ): Handle<Readonly<Record<number, Element>>> {
    this.checkLayout(layout, true);
    if (!Number.isSafeInteger(length) || length < 0) {
      throw new HeapError("IndexOutOfRangeError", `A ${layout.name} cannot have ${length} elements.`);
    }
    return this.reporting(this.allocateBytes(layout, arrayBytes(shiftOf(layout.elementType!), length), length));
  }

  /**
   * Runs `body`, which must be synchronous, then releases the handles made meanwhile. If it returns one of them, that
   * one moves to the enclosing scope.
   */
  scope<Result>(body: () => Result): Result {
    const { store } = this;
    const outer = store.scope;
    const handles: Handle[] = [];
    let result: Result | undefined;
    store.scope = handles;
    try {
      result = body();
      return result;
    } finally {
      store.scope = outer;
      for (const handle of handles) {
        if (handle === result) outer?.push(handle);
        else if (!handle.isReleased) handle.release();
      }
    }
  }

  /** "young" asks for the cheapest collection that the collector has. */
  collect(kind: GcEvent["kind"] = "full"): GcEvent {
    if (kind !== "full" && kind !== "young") {
      throw new HeapError("InvalidOptionError", `There is no '${kind}' collection. Ask for "young" or "full".`);
    }
    return this.reporting(this.store.heap.collect("explicit", kind));
  }

  /** Does the work that should end by `deadlineMs`, on the clock of `performance.now`. Returns whether more is left. */
  notifyIdle(deadlineMs: number): boolean {
    checkDeadline(deadlineMs);
    return this.reporting(this.store.heap.notifyIdle(deadlineMs));
  }

  /** Throws HeapCorruptionError unless every object, root and card is sound. */
  verify(): void {
    this.store.heap.verify();
  }

  /** Collects, then lists the cycles that will never be freed: none, unless `cycleCollection` is off. */
  leakedCycles(): LeakedCycle[] {
    const { heap, views, layouts } = this.store;
    const cycles = nameCycles(groupCycles(views, heap.leakedObjects()), (shape) => ({
      name: layouts.get(shape)!.name,
      fields: layouts.get(shape)!.fields.values(),
    }));
    return this.reporting(cycles);
  }

  private register<F extends Fields>(layout: Layout<F>): Layout<F> {
    this.store.layouts.set(layout.shape, layout);
    return layout;
  }

  private checkLayout(layout: Layout, wantsArray: boolean): void {
    if (!(layout instanceof Layout) || this.store.layouts.get(layout.shape) !== layout) {
      throw new HeapError("ForeignObjectError", "That is not a layout of this heap. Define it with this heap first.");
    }
    if ((layout.elementType !== undefined) === wantsArray) return;
    const remedy = wantsArray ? "a record: use allocate()" : "an array: use allocateArray()";
    throw new HeapError("InvalidLayoutError", `${layout.name} is ${remedy}.`);
  }

  private allocateBytes<F extends Fields>(layout: Layout<F>, bytes: number, length: number | undefined): Handle<F> {
    const { heap } = this.store;
    const object = heap.allocate(layout.shape, bytes, length);
    if (object !== NULL) return this.store.handleTo(object) as Handle<F>;
    const { usedBytes, limitBytes, cause } = heap.lastFailure!;
    const reason = cause === "fragmentation" ? "the free memory is too fragmented" : "it would pass the limit";
    const facts = `${usedBytes} of ${limitBytes} bytes are in use`;
    throw this.reporting(
      new HeapError("OutOfMemoryError", `Cannot allocate a ${layout.name} of ${bytes} bytes: ${reason} (${facts}).`),
    );
  }

  /** The observer runs here, and not inside the collection, so that nothing it does can break the heap. */
  private reporting<Result>(result: Result): Result {
    while (this.unreported.length > 0) this.options.onCollection?.(this.unreported.shift()!);
    return result;
  }
}
