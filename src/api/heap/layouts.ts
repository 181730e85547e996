import type { Address } from "../../heap/views.ts";
import type { Field, NumberOf, NumberType } from "./fields.ts";
import type { Handle } from "./handle.ts";

export type FieldType = NumberType | "ref";
/** Field names with their types. An array's is keyed by number. */
export type Fields = Readonly<Record<string, FieldType>> | Readonly<Record<number, FieldType>>;
export type ValueOf<Type> = Type extends "ref" ? Handle | null : NumberOf<Type>;
export type Values<F extends Fields> = { readonly [Key in keyof F]?: ValueOf<F[Key]> };

/** A kind of object. It belongs to the heap that defined it. */
export class Layout<F extends Fields = Fields> {
  /** Only for the type checker. */
  declare readonly fieldTypes: F;

  /** @internal */
  constructor(
    readonly name: string,
    readonly shape: Address,
    /** Of a record, header included. */
    readonly bytes: number,
    readonly fields: ReadonlyMap<string, Field<FieldType>>,
    /** Undefined for a record. */
    readonly elementType: FieldType | undefined,
  ) {}
}

export type ArrayLayout<Element extends FieldType> = Layout<Readonly<Record<number, Element>>>;
