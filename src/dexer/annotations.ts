// Dex has no attributes: what reflection needs from them goes into `dalvik.annotation` system annotations.

import { descriptorOf } from "../formats/classfile/descriptors.ts";
import type * as jvm from "../formats/classfile/model.ts";
import { type Annotation, type EncodedAnnotation, type EncodedValue, VISIBILITIES } from "../formats/dex/records.ts";
import { methodIdOf } from "./member-ids.ts";

const NULL: EncodedValue = { kind: "null" };
const array = (value: EncodedValue[]): EncodedValue => ({ kind: "array", value });
const int = (value: number): EncodedValue => ({ kind: "int", value });
const text = (value: string | undefined): EncodedValue => (value === undefined ? NULL : { kind: "string", value });
const classValue = (className: string): EncodedValue => ({ kind: "type", value: descriptorOf(className) });
const nested = (value: EncodedAnnotation): EncodedValue => ({ kind: "annotation", value });

function system(name: string, elements: Record<string, EncodedValue>): Annotation {
  return {
    visibility: "system",
    type: `Ldalvik/annotation/${name};`,
    elements: Object.entries(elements).map(([name, value]) => ({ name, value })),
  };
}

function convertValue(element: jvm.ElementValue): EncodedValue {
  switch (element.kind) {
    case "enum":
      return { kind: "enum", value: { owner: element.type, name: element.name, type: element.type } };
    case "annotation":
      return nested(convertAnnotation(element.value));
    case "array":
      return array(element.value.map(convertValue));
    default:
      return element;
  }
}

/** Dex allows each key once. */
function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  return items.length < 2 ? items : [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function convertAnnotation({ type, visible, elements }: jvm.Annotation): Annotation {
  return {
    visibility: visible ? "runtime" : "build",
    type,
    elements: distinct(elements, ({ name }) => name).map(({ name, value }) => ({ name, value: convertValue(value) })),
  };
}

export function convertAnnotations(declared: readonly jvm.Annotation[], systemOnes: Annotation[] = []): Annotation[] {
  return distinct([...declared.map(convertAnnotation), ...systemOnes], ({ type }) => type);
}

/** Split around class names, so that the pieces are strings that the file has anyway. */
function signatureAnnotation(signature: string): Annotation {
  return system("Signature", { value: array((signature.match(/L[^;<]*;?|[^L]+/g) ?? []).map(text)) });
}

function signatureOf({ signature }: { signature?: string | undefined }): Annotation[] {
  return signature === undefined ? [] : [signatureAnnotation(signature)];
}

export function fieldAnnotations(field: jvm.Field): Annotation[] {
  return convertAnnotations(field.annotations, signatureOf(field));
}

export function methodAnnotations(method: jvm.Method): Annotation[] {
  const { exceptions, parameters } = method;
  const found = signatureOf(method);
  if (exceptions?.length) found.push(system("Throws", { value: array(exceptions.map(classValue)) }));
  if (parameters?.length) {
    const names = array(parameters.map(({ name }) => text(name)));
    found.push(system("MethodParameters", { names, accessFlags: array(parameters.map((p) => int(p.accessFlags))) }));
  }
  return convertAnnotations(method.annotations, found);
}

export function classAnnotations(cls: jvm.ClassFile): Annotation[] {
  const found = [...signatureOf(cls), ...nestingAnnotations(cls)];
  const defaults = cls.methods.flatMap(({ name, annotationDefault }) =>
    annotationDefault === undefined ? [] : [{ name, value: annotationDefault }],
  );
  if (defaults.length > 0) {
    const value = nested(convertAnnotation({ type: descriptorOf(cls.name), visible: true, elements: defaults }));
    found.push(system("AnnotationDefault", { value }));
  }
  if (cls.sourceMap !== undefined) found.push(system("SourceDebugExtension", { value: text(cls.sourceMap) }));
  if (cls.nestHost !== undefined) found.push(system("NestHost", { host: classValue(cls.nestHost) }));
  if (cls.nestMembers?.length) found.push(system("NestMembers", { classes: array(cls.nestMembers.map(classValue)) }));
  if (cls.permittedSubclasses !== undefined) {
    found.push(system("PermittedSubclasses", { value: array(cls.permittedSubclasses.map(classValue)) }));
  }
  if (cls.recordComponents !== undefined) found.push(recordAnnotation(cls.recordComponents));
  return convertAnnotations(cls.annotations, found);
}

function nestingAnnotations({ name, innerClasses = [], enclosingMethod }: jvm.ClassFile): Annotation[] {
  const found: Annotation[] = [];
  const self = innerClasses.find((inner) => inner.name === name);
  if (self !== undefined) {
    found.push(system("InnerClass", { name: text(self.simpleName), accessFlags: int(self.accessFlags) }));
  }
  const outerName = enclosingMethod?.owner ?? self?.outerName;
  if (enclosingMethod?.name !== undefined) {
    found.push(
      system("EnclosingMethod", { value: { kind: "method", value: methodIdOf(enclosingMethod as jvm.MemberRef) } }),
    );
  } else if (outerName !== undefined) {
    found.push(system("EnclosingClass", { value: classValue(outerName) }));
  }
  const members = innerClasses.filter((inner) => inner.outerName === name && inner.simpleName !== undefined);
  if (members.length > 0) found.push(system("MemberClasses", { value: array(members.map((m) => classValue(m.name))) }));
  return found;
}

function recordAnnotation(components: readonly jvm.RecordComponent[]): Annotation {
  const annotations = components.map((component) => convertAnnotations(component.annotations));
  const visibilityOf = ({ visibility }: Annotation): EncodedValue => ({
    kind: "byte",
    value: VISIBILITIES.indexOf(visibility),
  });
  return system("Record", {
    componentNames: array(components.map(({ name }) => text(name))),
    componentTypes: array(components.map(({ descriptor }) => ({ kind: "type", value: descriptor }))),
    componentSignatures: array(components.map((component) => signatureOf(component).map(nested)[0] ?? NULL)),
    componentAnnotationVisibilities: array(annotations.map((list) => array(list.map(visibilityOf)))),
    componentAnnotations: array(annotations.map((list) => array(list.map(nested)))),
  });
}
