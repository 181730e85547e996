import type { Address } from "../../../heap/views.ts";
import type { Field, NumberOf, NumberType } from "../fields.ts";
import type { ArcObject } from "./object.ts";

export const OWNERSHIPS = ["strong", "copy", "weak", "unsafe_unretained"] as const;

export type ArcFieldType = (typeof OWNERSHIPS)[number] | NumberType;
export type ArcFields = Readonly<Record<string, ArcFieldType>>;
export type ArcValue<Type> = Type extends NumberType ? NumberOf<Type> : ArcObject | null;

export interface ArcClassDefinition<Own extends ArcFields, Inherited extends ArcFields> {
  readonly superclass?: ArcClass<Inherited>;
  readonly fields?: Own;
  /** Runs before the superclass's, with the fields intact. */
  dealloc?(self: ArcObject<Own & Inherited>): void;
  /** What a `copy` field stores: a new object, or `self.retain()` if it is immutable. Subclasses inherit it. */
  copy?(self: ArcObject<Own & Inherited>): ArcObject;
}

export const isOwning = (type: ArcFieldType): boolean => type === "strong" || type === "copy";

export class ArcClass<F extends ArcFields = ArcFields> {
  /** Only for the type checker. */
  declare readonly fieldTypes: F;

  /** @internal */
  constructor(
    readonly name: string,
    readonly shape: Address,
    /** Where a subclass's fields start. */
    readonly end: number,
    /** Its own first, then its superclass's, which is the order in which they are released. */
    readonly fields: ReadonlyMap<string, Field<ArcFieldType>>,
    /** From this class's to the root's. */
    readonly deallocs: readonly ((self: ArcObject) => void)[],
    readonly copy: ((self: ArcObject) => ArcObject) | undefined,
  ) {}
}
