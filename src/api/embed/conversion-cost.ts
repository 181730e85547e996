// How well a JavaScript value suits a Java type, judged without loading a class. It decides among overloads.
import { InputError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { JavaObject } from "./java-object.ts";
import { readWord } from "./text-argument.ts";
import { naturalTypeOf, primitiveOf, standardTypesOf } from "./to-java.ts";
import { type Argument, FileContent, OBJECT, Text, UNBOXED } from "./values.ts";

const IMPOSSIBLE = Number.POSITIVE_INFINITY;
const BOXING = 10;
/** Such as an enum from its name, or an object from its fields. Only loading the class would tell if it works. */
const GUESS = 1000;
/** From the best suited to the least. */
const PREFERRED_KINDS = { number: "IJDFSBC", bigint: "JISBDF", boolean: "Z", string: "CJ" } as Record<string, string>;

export function conversionCost(value: Argument, type: string): number {
  if (value instanceof Text) return textCost(value, type);
  if (value instanceof FileContent) return GUESS;
  if (value === null || value === undefined) return type.length > 1 ? Number(type === OBJECT) : IMPOSSIBLE;
  if (value instanceof JavaObject) return distance(value.cls, type);
  const kind = UNBOXED.get(type) ?? type;
  if (kind.length === 1) {
    if (primitiveOf(value, kind) === undefined) return IMPOSSIBLE;
    return PREFERRED_KINDS[typeof value].indexOf(kind) + (kind === type && typeof value !== "string" ? 0 : BOXING);
  }
  if (typeof value === "string" && type === "[B") return /^(hex|base64|utf8):/.test(value) ? GUESS - 1 : IMPOSSIBLE;
  if (type === naturalTypeOf(value) && typeof value !== "number") return 0;
  if (type[0] === "[" && Array.isArray(value)) {
    return value.reduce((most: number, each) => Math.max(most, conversionCost(each, type.slice(1))), 0) + 1;
  }
  const rank = standardTypesOf(value).indexOf(type);
  if (rank >= 0) return 2 * BOXING + rank;
  const isAppType = type[0] === "L" && type !== STRING_DESCRIPTOR;
  return isAppType && (typeof value === "string" || value.constructor === Object) ? GUESS : IMPOSSIBLE;
}

/** Text says nothing of its type, so every overload that can read it is as good as any other. */
function textCost(text: Text, type: string): number {
  try {
    const cost = conversionCost(readWord(text.text, type), type);
    return cost < GUESS ? 0 : cost;
  } catch (error) {
    if (error instanceof InputError) return IMPOSSIBLE;
    throw error;
  }
}

function distance(cls: RuntimeClass, type: string): number {
  if (cls.descriptor === type) return 0;
  if (type === OBJECT) return GUESS - 1;
  if (cls.component && type[0] === "[") {
    return cls.component.isPrimitive ? IMPOSSIBLE : distance(cls.component, type.slice(1));
  }
  const parents = cls.superclass ? [cls.superclass, ...cls.interfaces] : [];
  return 1 + Math.min(...parents.map((parent) => distance(parent, type)));
}
