// The classes that annotations name, which reflection loads when it reads them.
import type { Annotation, EncodedAnnotation, EncodedValue } from "../../formats/dex/records.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";

const SYSTEM = "Ldalvik/annotation/";

/** The values of these system annotations, with arrays flattened. */
function systemValues(annotations: readonly Annotation[], ...types: string[]): EncodedValue[] {
  return annotations
    .filter(({ type }) => types.includes(type.slice(SYSTEM.length, -1)))
    .flatMap(({ elements }) => elements.flatMap(({ value }) => flatten(value)));
}

const flatten = (value: EncodedValue): EncodedValue[] =>
  value.kind === "array" ? value.value.flatMap(flatten) : [value];

function typesOf(values: readonly EncodedValue[]): string[] {
  return values.flatMap((each) => {
    if (each.kind === "type") return each.value;
    return each.kind === "method" || each.kind === "enum" ? each.value.owner : [];
  });
}

export const thrownTypesOf = (annotations: readonly Annotation[]): string[] =>
  typesOf(systemValues(annotations, "Throws"));

export const enclosingTypesOf = (annotations: readonly Annotation[]): string[] =>
  typesOf(systemValues(annotations, "EnclosingClass", "EnclosingMethod", "NestHost"));

export const innerTypesOf = (annotations: readonly Annotation[]): string[] =>
  typesOf(systemValues(annotations, "MemberClasses", "NestMembers", "PermittedSubclasses"));

export function typesInSignatureOf(annotations: readonly Annotation[]): string[] {
  const signature = systemValues(annotations, "Signature").map((piece) => (piece.kind === "string" ? piece.value : ""));
  return [...signature.join("").matchAll(/(?<=^|[<>;:()[+\-*^]|[([][ZBCSIJFD]+)L[^<;:]+/g)].map(([name]) => `${name};`);
}

export interface AnnotationUse {
  /** The annotation types, nested ones included. */
  readonly annotations: Set<string>;
  /** The classes and enums among their values. */
  readonly values: Set<string>;
}

/** Of the class, its members and their parameters: all that is visible at run time, and default values. */
export function annotationUseOf({ def, fields, methods }: RuntimeClass): AnnotationUse {
  const use: AnnotationUse = { annotations: new Set(), values: new Set() };
  if (!def) return use;
  function visit({ type, elements }: EncodedAnnotation): void {
    if (!type.startsWith(SYSTEM)) use.annotations.add(type);
    const values = elements.flatMap(({ value }) => flatten(value));
    for (const each of typesOf(values)) use.values.add(each);
    for (const each of values) if (each.kind === "annotation") visit(each.value);
  }
  const all = [
    ...def.annotations(),
    ...fields.flatMap((field) => def.fieldAnnotations(field.def)),
    ...methods.flatMap((method) => [
      ...def.methodAnnotations(method.def),
      ...def.parameterAnnotations(method.def).flat(),
    ]),
  ];
  for (const annotation of all) {
    if (annotation.visibility === "runtime" || annotation.type === `${SYSTEM}AnnotationDefault;`) visit(annotation);
  }
  return use;
}
