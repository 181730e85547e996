// How a listing writes the entries of a dex file's pools.

import type { EncodedAnnotation, EncodedValue, FieldId, MethodHandleItem, MethodId } from "./records.ts";

/** Escapes the characters that a terminal would obey or hide. Names and strings come from an untrusted file. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (character) =>
    character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

export function quoted(text: string): string {
  return JSON.stringify(text);
}

export function fieldText({ owner, name, type }: FieldId): string {
  return `${owner}->${name}:${type}`;
}

export function methodText({ owner, name, proto }: MethodId): string {
  return `${owner}->${name}${proto.descriptor}`;
}

export function handleText(handle: MethodHandleItem): string {
  return `${handle.kind}@${"field" in handle ? fieldText(handle.field) : methodText(handle.method)}`;
}

export function annotationText({ type, elements }: EncodedAnnotation): string {
  if (elements.length === 0) return type;
  return `${type}(${elements.map(({ name, value }) => `${name} = ${valueText(value)}`).join(", ")})`;
}

export function valueText(encoded: EncodedValue): string {
  switch (encoded.kind) {
    case "null":
      return "null";
    case "string":
      return quoted(encoded.value);
    case "field":
    case "enum":
      return fieldText(encoded.value);
    case "method":
      return methodText(encoded.value);
    case "method-type":
      return encoded.value.descriptor;
    case "method-handle":
      return handleText(encoded.value);
    case "array":
      return `{${encoded.value.map(valueText).join(", ")}}`;
    case "annotation":
      return annotationText(encoded.value);
    default:
      return Object.is(encoded.value, -0) ? "-0" : String(encoded.value);
  }
}
