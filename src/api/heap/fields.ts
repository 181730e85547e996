// Where fields lie in an object, and how numbers are stored in them. Both kinds of heap share this.
import { alignUp, MAX_HEAP_BYTES } from "../../heap/layout.ts";
import type { Address, MemoryViews } from "../../heap/views.ts";
import { HeapError } from "./errors.ts";

export type NumberType = "u8" | "i32" | "i64" | "f64";
export type NumberOf<Type> = Type extends "i64" ? bigint : number;

export interface Field<Type extends string = string> {
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
}

const NUMBER_SHIFTS: Record<NumberType, number> = { u8: 0, i32: 2, i64: 3, f64: 3 };
const REFERENCE_SHIFT = 2;

export const isNumberType = (type: string): type is NumberType => Object.hasOwn(NUMBER_SHIFTS, type);
export const shiftOf = (type: string): number => (isNumberType(type) ? NUMBER_SHIFTS[type] : REFERENCE_SHIFT);

export function checkType(place: string, type: string, referenceTypes: readonly string[]): void {
  if (isNumberType(type) || referenceTypes.includes(type)) return;
  const known = [...referenceTypes, ...Object.keys(NUMBER_SHIFTS)].join(", ");
  throw new HeapError("InvalidLayoutError", `${place} has the type '${type}'. Use one of ${known}.`);
}

/** From `start` on, widest first, so that only the first can need padding. The result keeps the declared order. */
export function layOutFields<Type extends string>(
  owner: string,
  types: Readonly<Record<string, Type>>,
  referenceTypes: readonly string[],
  start: number,
): { fields: Field<Type>[]; end: number } {
  const fields = Object.entries(types).map(([name, type]) => ({ name, type, offset: 0 }));
  let end = start;
  for (const field of fields.toSorted((a, b) => shiftOf(b.type) - shiftOf(a.type))) {
    checkType(`${owner}.${field.name}`, field.type, referenceTypes);
    field.offset = alignUp(end, 1 << shiftOf(field.type));
    end = field.offset + (1 << shiftOf(field.type));
  }
  return { fields, end };
}

export function findField<Type extends string>(
  owner: string,
  fields: ReadonlyMap<string, Field<Type>>,
  name: string,
): Field<Type> {
  const field = fields.get(name);
  if (field !== undefined) return field;
  const known = fields.size === 0 ? "It has none." : `Its fields are ${[...fields.keys()].join(", ")}.`;
  throw new HeapError("UnknownFieldError", `${owner} has no field '${String(name)}'. ${known}`);
}

export function loadNumber(views: MemoryViews, address: Address, type: NumberType): number | bigint {
  return views[type][address >> NUMBER_SHIFTS[type]];
}

function fits(type: NumberType, value: unknown): boolean {
  if (type === "i64") return typeof value === "bigint" && BigInt.asIntN(64, value) === value;
  if (typeof value !== "number") return false;
  return type === "f64" || (type === "u8" ? value & 0xff : value | 0) === value;
}

/** Refuses a value that storing would change. */
export function checkNumber(owner: string, key: string | number, type: NumberType, value: unknown): void {
  if (fits(type, value)) return;
  const shown = typeof value === "object" && value !== null ? "an object" : `the ${typeof value} ${String(value)}`;
  throw new HeapError("FieldTypeError", `${placeName(owner, key)} holds ${type} values, and cannot take ${shown}.`);
}

export function storeNumber(views: MemoryViews, address: Address, type: NumberType, value: unknown): void {
  views[type][address >> NUMBER_SHIFTS[type]] = value as never;
}

export const placeName = (owner: string, key: string | number): string =>
  typeof key === "number" ? `${owner}[${key}]` : `${owner}.${key}`;

export const DEFAULT_LIMIT_BYTES = 256 * 1024 * 1024;

export function checkLimit(limitBytes: number): void {
  if (Number.isInteger(limitBytes) && limitBytes > 0 && limitBytes <= MAX_HEAP_BYTES) return;
  throw new HeapError(
    "InvalidOptionError",
    `limitBytes is ${limitBytes}. Give a whole number from 1 to ${MAX_HEAP_BYTES}.`,
  );
}
