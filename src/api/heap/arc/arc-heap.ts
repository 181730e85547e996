import { groupCycles, type LeakedCycle, nameCycles } from "../../../heap/counting/cycles.ts";
import { alignUp, HEADER_BYTES, LARGE_OBJECT_BYTES, OBJECT_ALIGNMENT } from "../../../heap/layout.ts";
import type { Address } from "../../../heap/views.ts";
import { HeapError } from "../errors.ts";
import { checkLimit, DEFAULT_LIMIT_BYTES, layOutFields } from "../fields.ts";
import { ShapeTable } from "../store.ts";
import {
  ArcClass,
  type ArcClassDefinition,
  type ArcFields,
  type ArcFieldType,
  isOwning,
  OWNERSHIPS,
} from "./classes.ts";
import { Counts } from "./counts.ts";
import { ArcObject } from "./object.ts";
import { type AutoreleasePool, Pools } from "./pools.ts";

type NoFields = Record<never, ArcFieldType>;

/** Objective-C's automatic reference counting: objects are freed at once, nothing is traced, and cycles leak. */
export class ArcHeap {
  private readonly counts: Counts;
  private readonly pools: Pools;
  private readonly shapes: ShapeTable;
  private readonly classes = new Map<Address, ArcClass>();

  constructor({ limitBytes = DEFAULT_LIMIT_BYTES }: { readonly limitBytes?: number } = {}) {
    checkLimit(limitBytes);
    this.counts = new Counts(limitBytes);
    this.pools = new Pools(this.counts);
    this.shapes = new ShapeTable(this.counts.views);
  }

  get usedBytes(): number {
    return this.counts.usedBytes;
  }

  get objectCount(): number {
    return this.counts.objects.size;
  }

  defineClass<const Own extends ArcFields = NoFields, Inherited extends ArcFields = NoFields>(
    name: string,
    definition: ArcClassDefinition<Own, Inherited> = {},
  ): ArcClass<Own & Inherited> {
    const { superclass, fields: types = {}, dealloc, copy } = definition as ArcClassDefinition<ArcFields, ArcFields>;
    if (superclass !== undefined) this.checkClass(superclass);
    const own = layOutFields<ArcFieldType>(name, types, OWNERSHIPS, superclass?.end ?? HEADER_BYTES);
    const fields = [...own.fields, ...(superclass?.fields.values() ?? [])];
    const repeated = own.fields.find((field) => superclass?.fields.has(field.name));
    if (repeated) throw new HeapError("InvalidLayoutError", `${name} already inherits a field '${repeated.name}'.`);
    if (own.end > LARGE_OBJECT_BYTES - OBJECT_ALIGNMENT) {
      throw new HeapError(
        "InvalidLayoutError",
        `${name} takes ${own.end} bytes. A class must stay under ${LARGE_OBJECT_BYTES}.`,
      );
    }
    const referenceOffsets = fields.filter(({ type }) => isOwning(type)).map(({ offset }) => offset);
    const shape = this.shapes.add({ kind: "instance", instanceBytes: own.end, referenceOffsets });
    const deallocs = [...(dealloc ? [dealloc] : []), ...(superclass?.deallocs ?? [])];
    const byName = new Map(fields.map((field) => [field.name, field]));
    const cls = new ArcClass<Own & Inherited>(name, shape, own.end, byName, deallocs, copy ?? superclass?.copy);
    this.classes.set(shape, cls);
    return cls;
  }

  /** With zero and null fields, and a count of one that the caller must release. */
  create<F extends ArcFields>(cls: ArcClass<F>): ArcObject<F> {
    this.checkClass(cls);
    const ref = this.counts.allocate(cls.name, cls.shape, alignUp(cls.end, OBJECT_ALIGNMENT));
    const object = new ArcObject(this.counts, this.pools, ref, cls);
    this.counts.objects.set(ref, object);
    return object;
  }

  /** Runs `body`, which must be synchronous, in a pool of its own. */
  autoreleasePool<Result>(body: () => Result): Result {
    const pool = this.pushPool();
    try {
      return body();
    } finally {
      this.popPool(pool);
    }
  }

  pushPool(): AutoreleasePool {
    return this.pools.push();
  }

  /** Releases newest first, and pops the pools inside this one too. */
  popPool(pool: AutoreleasePool): void {
    this.pools.pop(pool);
  }

  /** The cycles of strong fields that neither a retain nor a pool can reach. */
  leakedCycles(): LeakedCycle[] {
    const { counts, classes } = this;
    const all = [...counts.objects.values()];
    const reached = new Set(all.filter((object) => object.owned > 0 || object.state !== "live"));
    for (const entry of this.pools.entries) if (entry instanceof ArcObject) reached.add(entry);
    for (const object of reached) for (const child of counts.childrenOf(object)) reached.add(child);
    const leaked = Int32Array.from(
      all.filter((object) => !reached.has(object)),
      ({ ref }) => ref,
    );
    return nameCycles(groupCycles(counts.views, leaked), (shape) => ({
      name: classes.get(shape)!.name,
      fields: classes.get(shape)!.fields.values(),
    }));
  }

  private checkClass(cls: ArcClass): void {
    if (cls instanceof ArcClass && this.classes.get(cls.shape) === cls) return;
    throw new HeapError("ForeignObjectError", "That is not a class of this heap. Define it with this heap first.");
  }
}
