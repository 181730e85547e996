import type { PrimitiveArray } from "../../runtime/typed-arrays.ts";
import type { JavaObject } from "./java-object.ts";

/**
 * What the guest gives. A long is a bigint and a char a string; strings and boxed primitives are converted, and every
 * other object is held. A void method gives undefined.
 */
export type JavaValue = undefined | null | boolean | number | bigint | string | JavaObject;

/** What the guest takes. It is converted to the declared type. */
export type Argument =
  | JavaValue
  | PrimitiveArray
  | Text
  | FileContent
  | readonly Argument[]
  | ReadonlySet<Argument>
  | ReadonlyMap<Argument, Argument>
  | { readonly [key: string]: Argument };

export type PlainValue = Exclude<JavaValue, JavaObject> | PrimitiveArray | PlainValue[] | { [key: string]: PlainValue };

/** An argument as a person typed it, which is read according to the parameter's type. */
export class Text {
  constructor(readonly text: string) {}
}

/** Of a file in the guest's own tree, or with "-" of its standard input. */
export class FileContent {
  constructor(readonly path: string) {}
}

export const OBJECT = "Ljava/lang/Object;";
export const CONTEXT_TYPES: ReadonlySet<string> = new Set([
  "Landroid/content/Context;",
  "Landroid/content/ContextWrapper;",
  "Landroid/app/Application;",
]);

/** By the primitive's descriptor. */
export const BOXES: Readonly<Record<string, string>> = {
  Z: "Ljava/lang/Boolean;",
  B: "Ljava/lang/Byte;",
  C: "Ljava/lang/Character;",
  S: "Ljava/lang/Short;",
  I: "Ljava/lang/Integer;",
  J: "Ljava/lang/Long;",
  F: "Ljava/lang/Float;",
  D: "Ljava/lang/Double;",
};

export const UNBOXED: ReadonlyMap<string, string> = new Map(Object.entries(BOXES).map(([kind, box]) => [box, kind]));

export { type PrimitiveArray, TYPED_ARRAYS } from "../../runtime/typed-arrays.ts";

/** `value` is as a register holds it. */
export function primitiveToJs(kind: string, value: number | bigint): JavaValue {
  if (kind === "Z") return value !== 0;
  if (kind === "C") return String.fromCharCode(value as number);
  return kind === "V" ? undefined : value;
}
