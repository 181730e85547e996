// What class files keep in attributes, dex files keep in annotations of the package dalvik.annotation.
// They come from untrusted files, so a value of the wrong kind counts as absent.
import type { EncodedAnnotation, EncodedValue } from "../../formats/dex/records.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";

type Found = EncodedValue | undefined;

const annotationsByClass = new WeakMap<RuntimeClass, readonly EncodedAnnotation[]>();

/** Kept, as a string that has just been joined is slow to compare. */
const descriptors: Record<string, string> = {};

export function systemValue(annotations: readonly EncodedAnnotation[], type: string, element = "value"): Found {
  descriptors[type] ??= `Ldalvik/annotation/${type};`;
  const descriptor = descriptors[type];
  return annotations.find((each) => each.type === descriptor)?.elements.find(({ name }) => name === element)?.value;
}

export function classValue(cls: RuntimeClass, type: string, element?: string): Found {
  let annotations = annotationsByClass.get(cls);
  if (!annotations) {
    annotations = cls.def?.annotations() ?? [];
    annotationsByClass.set(cls, annotations);
  }
  return systemValue(annotations, type, element);
}

export const asList = (found: Found): readonly EncodedValue[] => (found?.kind === "array" ? found.value : []);

export const asText = (found: Found): string | undefined => (found?.kind === "string" ? found.value : undefined);

export const asType = (found: Found): string | undefined => (found?.kind === "type" ? found.value : undefined);

export const asInteger = (found: Found): number | undefined =>
  found?.kind === "int" || found?.kind === "byte" ? found.value : undefined;

export const asAnnotation = (found: Found): EncodedAnnotation | undefined =>
  found?.kind === "annotation" ? found.value : undefined;

export const asTypes = (found: Found): string[] => asList(found).flatMap((item) => asType(item) ?? []);

/** A generic signature is stored in pieces, so that the string pool can share them. */
export const asSignature = (found: Found): string | undefined => found && asList(found).map(asText).join("");
