// The three spellings of a type: descriptor "[Ljava/lang/String;", binary name "[Ljava.lang.String;", and
// type name "java.lang.String[]".

export const PRIMITIVE_NAMES: Readonly<Record<string, string>> = {
  Z: "boolean",
  B: "byte",
  C: "char",
  S: "short",
  I: "int",
  J: "long",
  F: "float",
  D: "double",
  V: "void",
};

/** What `Class.getName` answers. */
export function binaryNameOf(descriptor: string): string {
  if (descriptor.length === 1) return PRIMITIVE_NAMES[descriptor];
  return (descriptor[0] === "L" ? descriptor.slice(1, -1) : descriptor).replaceAll("/", ".");
}

export function typeNameOf(descriptor: string): string {
  return descriptor[0] === "[" ? `${typeNameOf(descriptor.slice(1))}[]` : binaryNameOf(descriptor);
}

/** The inverse of `binaryNameOf`, for reference types. */
export function descriptorOfBinaryName(name: string): string {
  const path = name.replaceAll(".", "/");
  return name[0] === "[" ? path : `L${path};`;
}

/** log2 of the bytes that a field or element of this type takes. */
export function sizeShiftOf(descriptor: string): number {
  switch (descriptor[0]) {
    case "Z":
    case "B":
      return 0;
    case "C":
    case "S":
      return 1;
    case "J":
    case "D":
      return 3;
    default:
      return 2;
  }
}
