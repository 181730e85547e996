/** A heap with a minimal runtime: a few shapes, a table of handles and a table of statics. */
import type { GcEvent } from "../binding.ts";
import { Heap, type HeapOptions } from "../heap.ts";
import { ARRAY_DATA_OFFSET, heapEnd, METADATA_START } from "../layout.ts";
import { arrayBytes, SHAPE_BYTES, type ShapeDescription, writeShape } from "../shape.ts";
import { FixedLimit } from "../sizing.ts";
import { type Address, MemoryViews, NULL, type Ref } from "../views.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** Fields of a node. A reference object has the same, with its referent at LEFT. */
export const LEFT = 8;
export const RIGHT = 12;
export const VALUE = 16;
export const NODE_BYTES = 24;
export const WIDE_BYTES = 400;
export const WIDE_OFFSETS = [8, 124, 128, 396];
export const TABLE_SLOTS = 300;

const HANDLES = METADATA_START + MIB;
const STATICS = HANDLES + MIB;
/** It shares a card with the statics. */
const WEAK_TABLE = STATICS + 4 * TABLE_SLOTS;
const WEAK_HANDLES = STATICS + MIB;

const node = { instanceBytes: NODE_BYTES, referenceOffsets: [LEFT, RIGHT], referentOffset: LEFT };
const SHAPES = {
  empty: { kind: "instance" },
  node: { kind: "instance", ...node },
  wide: { kind: "instance", instanceBytes: WIDE_BYTES, referenceOffsets: WIDE_OFFSETS },
  soft: { kind: "soft", ...node },
  weak: { kind: "weak", ...node },
  phantom: { kind: "phantom", ...node },
  bytes: { kind: "primitive-array", elementShift: 0 },
  longs: { kind: "primitive-array", elementShift: 3 },
  references: { kind: "reference-array" },
  string: { kind: "string" },
} satisfies Record<string, ShapeDescription>;

export type ShapeName = keyof typeof SHAPES;

export class TestHeap {
  readonly views: MemoryViews;
  readonly heap: Heap;
  readonly shapes = {} as Record<ShapeName, Address>;
  readonly events: GcEvent[] = [];
  /** Handles are a stack, which a test may cut back. */
  handleCount = 0;
  weakHandleCount = 0;
  onCollection: (event: GcEvent) => void = () => {};

  constructor(limitBytes = 16 * MIB, options: Partial<HeapOptions> = {}) {
    this.views = MemoryViews.reserve(heapEnd(limitBytes));
    let metadataTop = METADATA_START;
    const allocateMetadata = (bytes: number): Address => {
      metadataTop += bytes;
      return metadataTop - bytes;
    };
    for (const [name, description] of Object.entries(SHAPES)) {
      this.shapes[name as ShapeName] = allocateMetadata(SHAPE_BYTES);
      writeShape(this.views, this.shapes[name as ShapeName], description, allocateMetadata);
    }
    const visitAll = (start: Address, count: number, visit: (slot: Address) => void): void => {
      for (let index = 0; index < count; index++) visit(start + 4 * index);
    };
    this.heap = new Heap(
      this.views,
      {
        visitRoots: (visit) => visitAll(HANDLES, this.handleCount, visit),
        visitWeakRoots: (visit) => visitAll(WEAK_HANDLES, this.weakHandleCount, visit),
        afterCollection: (event) => {
          this.events.push(event);
          this.onCollection(event);
        },
      },
      { maxBytes: limitBytes, sizing: new FixedLimit(limitBytes), verifyHeap: true, ...options },
    );
    this.heap.addRootRange(STATICS, () => WEAK_TABLE);
    this.heap.addRootRange(WEAK_TABLE, () => WEAK_TABLE + 4 * TABLE_SLOTS, "weak");
  }

  staticSlot(index: number): Address {
    return STATICS + 4 * index;
  }

  weakTableSlot(index: number): Address {
    return WEAK_TABLE + 4 * index;
  }

  root(object: Ref): Address {
    return this.fill(HANDLES + 4 * this.handleCount++, object);
  }

  weakRoot(object: Ref): Address {
    return this.fill(WEAK_HANDLES + 4 * this.weakHandleCount++, object);
  }

  /** A store with no barrier, as handles take. */
  fill(slot: Address, object: Ref): Address {
    this.views.i32[slot >> 2] = object;
    return slot;
  }

  release(handle: Address): void {
    this.fill(handle, NULL);
  }

  at(slot: Address): Ref {
    return this.views.loadRef(slot);
  }

  node(value = 0, shape: ShapeName = "node"): Ref {
    const object = this.heap.allocate(this.shapes[shape], NODE_BYTES);
    if (object !== NULL) this.views.i32[(object + VALUE) >> 2] = value;
    return object;
  }

  valueOf(object: Ref): number {
    return this.views.i32[(object + VALUE) >> 2];
  }

  bytes(length: number): Ref {
    return this.heap.allocate(this.shapes.bytes, arrayBytes(0, length), length);
  }

  references(length: number): Ref {
    return this.heap.allocate(this.shapes.references, arrayBytes(2, length), length);
  }

  /** Returns the handle of a new reference object. */
  reference(kind: "soft" | "weak" | "phantom", referentHandle: Address): Address {
    const handle = this.root(this.node(0, kind));
    this.heap.storeRef(this.at(handle) + LEFT, this.at(referentHandle));
    return handle;
  }

  referentOf(handle: Address): Ref {
    return this.at(this.at(handle) + LEFT);
  }

  /** Puts a new node at the head of the list in `handle`. False if memory ran out. */
  prepend(handle: Address, value = 0): boolean {
    const head = this.node(value);
    if (head === NULL) return false;
    this.heap.storeRef(head + RIGHT, this.at(handle));
    this.fill(handle, head);
    return true;
  }
}

export const elementSlot = (array: Ref, index: number): Address => array + ARRAY_DATA_OFFSET + 4 * index;
