// The memory of a release build: the records, roots and objects that are reachable, each at the address that it had.
import { alignUp, PAGE_BYTES, PAGE_KINDS, PAGE_OWNERS, PAGE_SHIFT, PAGES_START } from "../../heap/layout.ts";
import { ShapeField, sizeOf } from "../../heap/shape.ts";
import { bitInWord, bitmapWordIndex } from "../../heap/spaces/mark-bitmap.ts";
import { PageKind } from "../../heap/spaces/page-pool.ts";
import type { Address, AddressRange, MemoryViews, Ref } from "../../heap/views.ts";
import type { Program } from "../../linker/reachability/find-reachable.ts";
import { UNINSTANTIATED_BYTES } from "../../linker/release/release-linker.ts";
import { type RuntimeClass, STATIC_PRIMITIVE_BYTES } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { ClassRecord, MethodRecord } from "../../runtime/layout.ts";
import type { Vm } from "../../runtime/vm.ts";
import { encodeDataModule, type Segment } from "../../wasm/data-module.ts";
import type { ReleaseState } from "./payload.ts";

/** A shorter run of zeros costs less than a new segment. */
const MIN_GAP_BYTES = 32;
/** Engines refuse a module with more than 100,000. */
const MAX_SEGMENTS = 90_000;

/** The words of a memory that is otherwise zero. */
class SparseMemory {
  private readonly words = new Map<Address, number>();

  constructor(private readonly source: MemoryViews) {}

  set(address: Address, value: number): void {
    if (value === 0) this.words.delete(address);
    else this.words.set(address, value);
  }

  or(address: Address, bits: number): void {
    this.set(address, (this.words.get(address) ?? 0) | bits);
  }

  copy(start: Address, bytes: number): void {
    for (let at = start; at < start + bytes; at += 4) this.set(at, this.source.i32[at >> 2]);
  }

  segments(gapBytes = MIN_GAP_BYTES): Segment[] {
    const runs: { start: Address; end: Address }[] = [];
    for (const address of Uint32Array.from(this.words.keys()).sort()) {
      const last = runs.at(-1);
      if (last && address - last.end < gapBytes) last.end = address + 4;
      else runs.push({ start: address, end: address + 4 });
    }
    if (runs.length > MAX_SEGMENTS) return this.segments(2 * gapBytes);
    return runs.map(({ start, end }) => {
      const words = Int32Array.from({ length: (end - start) >> 2 }, (_, i) => this.words.get(start + 4 * i) ?? 0);
      return { address: start, bytes: new Uint8Array(words.buffer) };
    });
  }
}

/** Where the regions ended before the compiler took from them. */
export interface Marks {
  readonly metadata: Address;
  readonly roots: Address;
}

/** Call before compiling. The caches name records that will be gone, and fill again on demand. */
export function prepareImage({ world }: Program): Marks {
  for (const cls of world.classes) {
    cls.setWord(ClassRecord.Cache, 0);
    cls.setWord(ClassRecord.CacheMask, 0);
  }
  return { metadata: world.vm.metadata.top, roots: world.vm.roots.top };
}

export function saveImage(
  program: Program,
  known: ReadonlySet<RuntimeMethod>,
  marks: Marks,
): { state: ReleaseState; wasm: Uint8Array<ArrayBuffer> } {
  const { world, image } = program;
  const { vm } = world;
  const memory = new SparseMemory(vm.views);
  for (let slot = marks.roots; slot < vm.roots.top; slot += 4) image.addSlot(slot);
  const literals = writeLiterals(program);
  world.agenda.run();
  const classes = [...world.classes];
  const records = new Set([...classes, ...known].map(({ record }) => record));
  classes.forEach((cls, id) => {
    saveClass(memory, cls, records);
    memory.set(cls.record + ClassRecord.Id, id);
    if (cls.def && !world.isInstantiated(cls))
      memory.set(cls.record + ClassRecord.AllocationBytes, UNINSTANTIATED_BYTES);
  });
  for (const { record } of known) memory.copy(record, MethodRecord.Bytes);
  for (const slot of image.slots) memory.copy(slot, 4);
  memory.copy(marks.metadata, vm.metadata.top - marks.metadata);
  const state = {
    classes: classes.map(({ descriptor, record, loader }) => [descriptor, record, loader.id] as const),
    literals,
    hashSeed: vm.monitors.hashSeed,
    fallbackErrorSlot: vm.exceptions.fallbackSlot,
    metadataEnd: vm.metadata.top,
    rootsEnd: vm.roots.top,
    heapEnd: saveObjects(memory, vm, image.objects.all),
  };
  return { state, wasm: encodeDataModule(memory.segments()) };
}

/** A string that is still there must stay the interned one, even if no code names it. */
function writeLiterals({ world: { vm }, image }: Program): AddressRange {
  const kept = vm.strings.literals
    .all()
    .filter(([, slot]) => image.slots.has(slot) || image.objects.has(vm.views.loadRef(slot)));
  const slots = kept.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, slot]) => slot);
  for (const slot of slots) image.addSlot(slot);
  const start = vm.metadata.allocate(4 * slots.length);
  vm.views.i32.set(slots, start >> 2);
  return { start, end: start + 4 * slots.length };
}

function saveClass(memory: SparseMemory, cls: RuntimeClass, keptRecords: ReadonlySet<Address>): void {
  const { record, views } = cls;
  const vtable = Array.from({ length: cls.word(ClassRecord.VtableLength) }, (_, i) => ClassRecord.Vtable + 4 * i);
  memory.copy(record, ClassRecord.Vtable);
  for (const field of [ClassRecord.ArrayClass, ...vtable]) {
    memory.set(record + field, keptRecords.has(cls.word(field)) ? cls.word(field) : 0);
  }
  const primitives = cls.fields.filter(({ isStatic, type }) => isStatic && type.length === 1);
  memory.copy(cls.word(ClassRecord.StaticData), STATIC_PRIMITIVE_BYTES * primitives.length);
  const farOffsets = views.i32[(record + ShapeField.FarOffsets) >> 2];
  if (farOffsets !== 0) memory.copy(farOffsets, 4 * (views.i32.indexOf(0, farOffsets >> 2) - (farOffsets >> 2)));
}

/** All are immortal, so no card is dirty. Returns the end of their pages. */
function saveObjects(memory: SparseMemory, { views, heap }: Vm, objects: ReadonlySet<Ref>): Address {
  let end = PAGES_START;
  for (const object of objects) {
    if (!heap.isImmortal(object)) throw new Error("The release image holds an object that could move.");
    memory.copy(object, sizeOf(views, object));
    memory.or(4 * bitmapWordIndex(object), 1 << bitInWord(object));
    end = Math.max(end, alignUp(object + sizeOf(views, object), PAGE_BYTES));
  }
  for (let page = PAGES_START >> PAGE_SHIFT; page < end >> PAGE_SHIFT; page++) {
    memory.or(PAGE_KINDS + (page & ~3), PageKind.Immortal << (8 * (page & 3)));
    const owner = views.loadRef(PAGE_OWNERS + 4 * page);
    if (objects.has(owner)) memory.set(PAGE_OWNERS + 4 * page, owner);
  }
  return end;
}
