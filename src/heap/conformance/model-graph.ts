/** Applies each mutation to a heap and to a graph of plain objects, and compares the two after every collection. */
import type { GcEvent } from "../binding.ts";
import { alignUp, LOCK_WORD_OFFSET } from "../layout.ts";
import { arrayBytes, arrayDataOffset, sizeOf, stringBytes } from "../shape.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import { expect, expectEqual } from "./check.ts";
import {
  elementSlot,
  LEFT,
  NODE_BYTES,
  RIGHT,
  type ShapeName,
  type TestHeap,
  WIDE_BYTES,
  WIDE_OFFSETS,
} from "./test-heap.ts";

export type Placement = "allocate" | "allocatePinned" | "allocateImmortal";

interface ModelObject {
  /** Kept in the lock word, above the string's size bit. */
  readonly id: number;
  readonly shape: ShapeName;
  readonly bytes: number;
  readonly length: number;
  readonly placement: Placement;
  readonly firstAddress: Ref;
  /** By offset. Absent means null. */
  readonly fields: Map<number, ModelObject>;
}

export const ROOT_COUNT = 16;
const isWeak = ({ shape }: ModelObject): boolean => shape === "weak" || shape === "phantom";
const hasPayload = (shape: ShapeName): boolean => shape === "bytes" || shape === "longs" || shape === "string";

function bytesFor(shape: ShapeName, length: number, id: number): number {
  if (shape === "string") return stringBytes(length, id % 2 === 1);
  if (shape === "bytes" || shape === "longs") return arrayBytes(shape === "bytes" ? 0 : 3, length);
  if (shape === "references") return arrayBytes(2, length);
  return shape === "empty" ? 8 : shape === "wide" ? WIDE_BYTES : NODE_BYTES;
}

function offsetFor({ shape, length }: ModelObject, pick: number): number | undefined {
  if (shape === "references") return length === 0 ? undefined : arrayDataOffset(2) + 4 * (pick % length);
  if (shape === "wide") return WIDE_OFFSETS[pick % WIDE_OFFSETS.length];
  return shape === "empty" || hasPayload(shape) ? undefined : [LEFT, RIGHT][pick % 2];
}

export class ModelGraph {
  /** Half are handles and half are statics. */
  private readonly rootSlots: Address[];
  private readonly roots: (ModelObject | undefined)[] = [];
  private readonly immortals: ModelObject[] = [];
  private nextId = 1;

  constructor(readonly test: TestHeap) {
    this.rootSlots = Array.from({ length: ROOT_COUNT }, (_, i) => (i % 2 ? test.staticSlot(19 * i) : test.root(NULL)));
    test.onCollection = (event) => this.compare(event);
  }

  create(root: number, shape: ShapeName, requestedLength: number, placement: Placement): void {
    const { heap, views, shapes } = this.test;
    const id = this.nextId++;
    const length = hasPayload(shape) || shape === "references" ? requestedLength : 0;
    const bytes = bytesFor(shape, length, id);
    const ref = heap[placement](shapes[shape], bytes, length);
    expect(ref !== NULL, "an allocation far below the limit succeeds");
    expect(
      views.u8.subarray(ref + (length > 0 ? 12 : 4), ref + bytes).every((byte) => byte === 0),
      "a new object is zeroed",
    );
    views.i32[(ref + LOCK_WORD_OFFSET) >> 2] = 2 * id + (id % 2);
    if (hasPayload(shape)) views.u8.fill(id % 251, ref + 12, ref + bytes);
    const object = { id, shape, bytes, length, placement, firstAddress: ref, fields: new Map() };
    if (placement === "allocateImmortal") this.immortals.push(object);
    this.setRoot(root, object, ref);
  }

  store(holderRoot: number, pick: number, valueRoot: number): void {
    const holder = this.roots[holderRoot];
    const offset = holder && offsetFor(holder, pick);
    if (holder === undefined || offset === undefined) return;
    const value = this.roots[valueRoot];
    this.test.heap.storeRef(this.refIn(holderRoot) + offset, this.refIn(valueRoot));
    if (value === undefined) holder.fields.delete(offset);
    else holder.fields.set(offset, value);
  }

  load(holderRoot: number, pick: number, intoRoot: number): void {
    const fields = [...(this.roots[holderRoot]?.fields ?? [])];
    if (fields.length === 0) return;
    const [offset, value] = fields[pick % fields.length];
    this.setRoot(intoRoot, value, this.test.at(this.refIn(holderRoot) + offset));
  }

  /** As `System.arraycopy` does. */
  copyElements(fromRoot: number, toRoot: number): void {
    const [from, to] = [this.roots[fromRoot], this.roots[toRoot]];
    if (from?.shape !== "references" || to?.shape !== "references") return;
    const bytes = 4 * Math.min(from.length, to.length);
    const [source, target] = [elementSlot(this.refIn(fromRoot), 0), elementSlot(this.refIn(toRoot), 0)];
    this.test.heap.rememberRange(target, bytes);
    this.test.views.u8.copyWithin(target, source, source + bytes);
    const isCopied = (offset: number): boolean => offset < arrayDataOffset(2) + bytes;
    const copied = [...from.fields].filter(([offset]) => isCopied(offset));
    for (const offset of [...to.fields.keys()].filter(isCopied)) to.fields.delete(offset);
    for (const [offset, value] of copied) to.fields.set(offset, value);
  }

  drop(root: number): void {
    this.setRoot(root, undefined, NULL);
  }

  private refIn(root: number): Ref {
    return this.test.at(this.rootSlots[root]);
  }

  private setRoot(root: number, object: ModelObject | undefined, ref: Ref): void {
    this.roots[root] = object;
    if (root % 2) this.test.heap.storeRef(this.rootSlots[root], ref);
    else this.test.fill(this.rootSlots[root], ref);
  }

  private stronglyReachable(keepsSoft: boolean): Set<ModelObject> {
    const reached = new Set([...this.roots.filter((root) => root !== undefined), ...this.immortals]);
    for (const object of reached) {
      const skipsReferent = isWeak(object) || (object.shape === "soft" && !keepsSoft);
      for (const [offset, target] of object.fields) if (offset !== LEFT || !skipsReferent) reached.add(target);
    }
    return reached;
  }

  private compare({ kind, reason, usedBytes, isConcurrent }: GcEvent): void {
    const isExact = kind === "full" && !isConcurrent;
    const { heap } = this.test;
    const strong = this.stronglyReachable(reason !== "last-resort");
    const addresses = new Map<ModelObject, Ref>();
    const pair = (object: ModelObject | undefined, ref: Ref): void => {
      if (object === undefined) expectEqual(ref, NULL, "an empty slot");
      else if (addresses.has(object)) expect(ref === addresses.get(object), "sharing is preserved");
      else addresses.set(object, ref);
    };
    for (let root = 0; root < ROOT_COUNT; root++) pair(this.roots[root], this.refIn(root));
    for (const object of this.immortals) pair(object, object.firstAddress);

    const queued = new Set<Ref>();
    for (let ref = heap.takeClearedReference(); ref !== NULL; ref = heap.takeClearedReference()) queued.add(ref);
    for (const [object, ref] of addresses) {
      this.compareContents(object, ref);
      for (const [offset, target] of object.fields) {
        const actual = this.test.at(ref + offset);
        const isClearable = offset === LEFT && (isWeak(object) || object.shape === "soft") && !strong.has(target);
        if (isClearable && actual === NULL) {
          expect(queued.has(ref), "a cleared reference is queued");
          object.fields.delete(offset);
        } else {
          expect(!(isClearable && isExact), "a full collection clears every dead referent");
          pair(target, actual);
        }
      }
    }
    if (isExact) expectEqual(usedBytes, this.chargeOf(strong), "the bytes in use");
  }

  private compareContents({ id, shape, bytes, placement, firstAddress }: ModelObject, ref: Ref): void {
    const { views, shapes } = this.test;
    expectEqual(
      [views.i32[ref >> 2], views.i32[(ref + LOCK_WORD_OFFSET) >> 2], sizeOf(views, ref)],
      [shapes[shape], 2 * id + (id % 2), bytes],
      "an object's shape, lock word and size",
    );
    const staysPut = placement !== "allocate" || !this.test.heap.traits.moves;
    if (staysPut) expect(ref === firstAddress, "an object that may not move stays put");
    if (hasPayload(shape))
      expect(
        views.u8.subarray(ref + 12, ref + bytes).every((byte) => byte === id % 251),
        "an array keeps its bytes",
      );
  }

  private chargeOf(objects: Set<ModelObject>): number {
    let total = 0;
    for (const { shape, bytes, placement } of objects) {
      const takesPages = hasPayload(shape) && bytes >= 12288 && placement !== "allocateImmortal";
      total += takesPages ? alignUp(bytes, 4096) : bytes;
    }
    return total;
  }
}
