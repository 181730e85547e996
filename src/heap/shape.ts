/**
 * A shape is all that the heap knows of an object's class. An object's first word is the address of one.
 *
 *   0   i32  an instance's size; for an array or a string, its size when empty, unrounded
 *   4   u8   ShapeKind
 *   5   u8   log2 of the element size
 *   6   u16  offset of a reference object's referent
 *   8   i32  bit n is set if word n of an instance is a strong reference
 *   12  i32  address of a zero-terminated list of the offsets beyond that mask, or 0
 */
import {
  ARRAY_DATA_OFFSET,
  alignUp,
  HEADER_BYTES,
  LENGTH_OFFSET,
  LOCK_WORD_OFFSET,
  OBJECT_ALIGNMENT,
  STRING_DATA_OFFSET,
  STRING_DOUBLE_SIZE_BIT,
  WIDE_ARRAY_DATA_OFFSET,
} from "./layout.ts";
import type { Address, MemoryViews, Ref } from "./views.ts";

export const SHAPE_BYTES = 16;

export const enum ShapeField {
  BaseBytes = 0,
  Kind = 4,
  ElementShift = 5,
  ReferentOffset = 6,
  ReferenceMask = 8,
  FarOffsets = 12,
}

/** Ordered so that one comparison tells sized from fixed, leaves from holders, and weaker from stronger. */
export const enum ShapeKind {
  String,
  PrimitiveArray,
  ReferenceArray,
  Instance,
  Soft,
  Weak,
  Phantom,
}

const KINDS = {
  string: ShapeKind.String,
  "primitive-array": ShapeKind.PrimitiveArray,
  "reference-array": ShapeKind.ReferenceArray,
  instance: ShapeKind.Instance,
  soft: ShapeKind.Soft,
  weak: ShapeKind.Weak,
  phantom: ShapeKind.Phantom,
} as const;

export interface ShapeDescription {
  readonly kind: keyof typeof KINDS;
  /** Header included. Rounded up here. */
  readonly instanceBytes?: number | undefined;
  /** For primitive arrays. */
  readonly elementShift?: number | undefined;
  /** Inherited fields included. The referent may be listed or not. */
  readonly referenceOffsets?: readonly number[] | undefined;
  /** For soft, weak and phantom references. */
  readonly referentOffset?: number | undefined;
}

const MASKED_BYTES = 32 * 4;
const STRING_BASE_BYTES = STRING_DATA_OFFSET + 4;

export const arrayDataOffset = (elementShift: number): number =>
  elementShift === 3 ? WIDE_ARRAY_DATA_OFFSET : ARRAY_DATA_OFFSET;

/** Exact even where it passes 2 GiB, which no heap can allocate. `baseBytes` is the shape's. */
export const arrayBytes = (elementShift: number, length: number, baseBytes = arrayDataOffset(elementShift)): number =>
  alignUp(baseBytes + length * (1 << elementShift), OBJECT_ALIGNMENT);

export const stringBytes = (byteLength: number, isDoubleSize: boolean, baseBytes = STRING_BASE_BYTES): number =>
  alignUp(baseBytes + (isDoubleSize ? 2 * byteLength : byteLength), OBJECT_ALIGNMENT);

/** `address` and what `allocateMetadata` returns must be multiples of 4, outside the heap's pages. */
export function writeShape(
  views: MemoryViews,
  address: Address,
  description: ShapeDescription,
  allocateMetadata: (bytes: number) => Address,
): void {
  const { i32, u8, u16 } = views;
  const kind: ShapeKind = KINDS[description.kind];
  const elementShift = kind === ShapeKind.ReferenceArray ? 2 : (description.elementShift ?? 0);
  const referentOffset = kind >= ShapeKind.Soft ? description.referentOffset! : 0;
  let mask = 0;
  const farOffsets: number[] = [];
  for (const offset of description.referenceOffsets ?? []) {
    if (offset === referentOffset) continue;
    if (offset < MASKED_BYTES) mask |= 1 << (offset >> 2);
    else farOffsets.push(offset);
  }
  const farList = farOffsets.length === 0 ? 0 : allocateMetadata(4 * farOffsets.length + 4);
  if (farList !== 0) i32.set([...farOffsets, 0], farList >> 2);

  i32[(address + ShapeField.BaseBytes) >> 2] = baseBytes(kind, elementShift, description.instanceBytes);
  u8[address + ShapeField.Kind] = kind;
  u8[address + ShapeField.ElementShift] = elementShift;
  u16[(address + ShapeField.ReferentOffset) >> 1] = referentOffset;
  i32[(address + ShapeField.ReferenceMask) >> 2] = mask;
  i32[(address + ShapeField.FarOffsets) >> 2] = farList;
}

function baseBytes(kind: ShapeKind, elementShift: number, instanceBytes = HEADER_BYTES): number {
  if (kind >= ShapeKind.Instance) return alignUp(instanceBytes, OBJECT_ALIGNMENT);
  return kind === ShapeKind.String ? STRING_BASE_BYTES : arrayDataOffset(elementShift);
}

export const shapeOf = (views: MemoryViews, object: Ref): Address => views.i32[object >> 2];
export const kindOfShape = (views: MemoryViews, shape: Address): ShapeKind => views.u8[shape + ShapeField.Kind];

export function sizeOf({ i32, u8 }: MemoryViews, object: Ref): number {
  const shape = i32[object >> 2];
  const base = i32[(shape + ShapeField.BaseBytes) >> 2];
  const kind = u8[shape + ShapeField.Kind];
  if (kind >= ShapeKind.Instance) return base;
  const shift =
    kind === ShapeKind.String
      ? i32[(object + LOCK_WORD_OFFSET) >> 2] & STRING_DOUBLE_SIZE_BIT
      : u8[shape + ShapeField.ElementShift];
  return (base + (i32[(object + LENGTH_OFFSET) >> 2] << shift) + OBJECT_ALIGNMENT - 1) & -OBJECT_ALIGNMENT;
}

export function referentSlotOf(views: MemoryViews, reference: Ref): Address {
  return reference + views.u16[(shapeOf(views, reference) + ShapeField.ReferentOffset) >> 1];
}

export function isReferentSlot(views: MemoryViews, holder: Ref, slot: Address): boolean {
  return kindOfShape(views, shapeOf(views, holder)) >= ShapeKind.Soft && slot === referentSlotOf(views, holder);
}

export const referenceArrayEnd = ({ i32 }: MemoryViews, array: Ref): Address =>
  array + ARRAY_DATA_OFFSET + 4 * i32[(array + LENGTH_OFFSET) >> 2];

/** Visits every slot of `object` that can hold a reference, its referent included. */
export function forEachSlot(views: MemoryViews, object: Ref, visit: (slot: Address) => void): void {
  const { i32 } = views;
  const shape = shapeOf(views, object);
  const kind = kindOfShape(views, shape);
  if (kind === ShapeKind.ReferenceArray) {
    const end = referenceArrayEnd(views, object);
    for (let slot = object + ARRAY_DATA_OFFSET; slot < end; slot += 4) visit(slot);
    return;
  }
  for (let mask = i32[(shape + ShapeField.ReferenceMask) >> 2]; mask !== 0; mask &= mask - 1) {
    visit(object + 4 * lowestBit(mask));
  }
  const farList = i32[(shape + ShapeField.FarOffsets) >> 2];
  if (farList !== 0) for (let at = farList >> 2; i32[at] !== 0; at++) visit(object + i32[at]);
  if (kind >= ShapeKind.Soft) visit(referentSlotOf(views, object));
}

export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);
