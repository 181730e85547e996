// What a managed heap and its handles share: the heap proper, its layouts, and the tables of roots.
import type { GcEvent } from "../../heap/binding.ts";
import { Heap, type HeapOptions } from "../../heap/heap.ts";
import { heapEnd, METADATA_END, METADATA_START } from "../../heap/layout.ts";
import { SHAPE_BYTES, type ShapeDescription, shapeOf, writeShape } from "../../heap/shape.ts";
import { type Address, MemoryViews, NULL, type Ref } from "../../heap/views.ts";
import { Handles } from "../../runtime/handles.ts";
import { Region } from "../../runtime/regions.ts";
import { HeapError } from "./errors.ts";
import { Handle } from "./handle.ts";
import type { Layout } from "./layouts.ts";

const MIB = 1024 * 1024;
const WEAK_START = METADATA_START + 16 * MIB;
const STRONG_START = WEAK_START + 16 * MIB;

class Table extends Region {
  protected override full(what: string): Error {
    return new HeapError("OutOfMemoryError", `There is no room for more ${what}. Release some, or use heap.scope().`);
  }
}

/** The shapes of one memory. */
export class ShapeTable {
  private readonly region = new Table("layouts", METADATA_START, WEAK_START, 4);

  constructor(private readonly views: MemoryViews) {}

  add(description: ShapeDescription): Address {
    const shape = this.region.allocate(SHAPE_BYTES);
    writeShape(this.views, shape, description, (bytes) => this.region.allocate(bytes));
    return shape;
  }
}

export class ObjectStore {
  readonly views: MemoryViews;
  readonly heap: Heap;
  readonly shapes: ShapeTable;
  readonly strong: Handles;
  readonly weak: Handles;
  readonly layouts = new Map<Address, Layout>();
  /** The handles of the innermost scope, if there is one. */
  scope: Handle[] | undefined;

  constructor(options: HeapOptions, afterCollection: (event: GcEvent) => void) {
    this.views = MemoryViews.reserve(heapEnd(options.maxBytes));
    this.shapes = new ShapeTable(this.views);
    this.weak = new Handles(this.views, new Table("weak handles", WEAK_START, STRONG_START, 4));
    this.strong = new Handles(this.views, new Table("handles", STRONG_START, METADATA_END, 4));
    this.heap = new Heap(
      this.views,
      {
        visitRoots: (visit) => this.strong.forEach(visit),
        visitWeakRoots: (visit) => this.weak.forEach(visit),
        afterCollection,
      },
      options,
    );
  }

  /** In the current scope. */
  handleTo(object: Ref): Handle | null {
    if (object === NULL) return null;
    const handle = new Handle(this, object, this.layouts.get(shapeOf(this.views, object))!);
    this.scope?.push(handle);
    return handle;
  }
}
