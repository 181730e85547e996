import type { Proto } from "../dex/records.ts";

/** "java/lang/String" to "Ljava/lang/String;". An array class's name already is its descriptor. */
export function descriptorOf(className: string): string {
  return className.startsWith("[") ? className : `L${className};`;
}

/** The inverse of `descriptorOf`, for reference types. */
export function classNameOf(descriptor: string): string {
  return descriptor.startsWith("L") ? descriptor.slice(1, -1) : descriptor;
}

export function isReferenceType(descriptor: string): boolean {
  return descriptor.length > 1;
}

/** How many local variables or stack slots a value of this type takes. */
export function slotsOf(descriptor: string): number {
  if (descriptor === "J" || descriptor === "D") return 2;
  return descriptor === "V" ? 0 : 1;
}

const FIELD_TYPE = String.raw`\[{0,255}(?:[ZBCSIJFD]|L[^;.[]+;)`;
const FIELD_DESCRIPTOR = new RegExp(`^${FIELD_TYPE}$`);
const METHOD_DESCRIPTOR = new RegExp(String.raw`^\((?:${FIELD_TYPE})*\)(?:V|${FIELD_TYPE})$`);

export function isFieldDescriptor(text: string): boolean {
  return FIELD_DESCRIPTOR.test(text);
}

export function isMethodDescriptor(text: string): boolean {
  return METHOD_DESCRIPTOR.test(text);
}

const MAX_CACHED_PROTOS = 50_000;
const protos = new Map<string, Proto>();

/** Splits a well-formed method descriptor. Results are shared, as few descriptors account for most uses. */
export function protoOf(descriptor: string): Proto {
  const known = protos.get(descriptor);
  if (known !== undefined) return known;

  const parameters: string[] = [];
  let shorty = "";
  let start = 1;
  while (start < descriptor.length && descriptor[start] !== ")") {
    let end = start;
    while (descriptor[end] === "[") end++;
    if (descriptor[end] === "L") end = Math.max(end, descriptor.indexOf(";", end));
    const parameter = descriptor.slice(start, end + 1);
    parameters.push(parameter);
    shorty += isReferenceType(parameter) ? "L" : parameter;
    start = end + 1;
  }
  const returnType = descriptor.slice(start + 1);
  shorty = (isReferenceType(returnType) ? "L" : returnType) + shorty;

  if (protos.size >= MAX_CACHED_PROTOS) protos.clear();
  const proto = { returnType, parameters, descriptor, shorty };
  protos.set(descriptor, proto);
  return proto;
}

export function methodDescriptor(parameters: readonly string[], returnType: string): string {
  return `(${parameters.join("")})${returnType}`;
}
