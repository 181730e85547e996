// What a dex file holds, with pool indices already resolved. Types are descriptors, such as "I" or "Ljava/lang/String;".

export interface Proto {
  readonly returnType: string;
  readonly parameters: readonly string[];
  /** As in class files: "(IJ)V". */
  readonly descriptor: string;
  /** One letter for the result, then one for each parameter; every reference type is "L". */
  readonly shorty: string;
}

export interface FieldId {
  readonly owner: string;
  readonly name: string;
  readonly type: string;
}

export interface MethodId {
  readonly owner: string;
  readonly name: string;
  readonly proto: Proto;
}

export interface FieldDef {
  /** In the file's field pool. */
  readonly index: number;
  readonly id: FieldId;
  readonly accessFlags: number;
}

export interface MethodDef {
  /** In the file's method pool. */
  readonly index: number;
  readonly id: MethodId;
  readonly accessFlags: number;
  /** 0 for an abstract or native method. */
  readonly codeOffset: number;
}

/** Each kind's position is its code in the file. */
export const METHOD_HANDLE_KINDS = [
  "static-put",
  "static-get",
  "instance-put",
  "instance-get",
  "invoke-static",
  "invoke-instance",
  "invoke-constructor",
  "invoke-direct",
  "invoke-interface",
] as const;

export type MethodHandleKind = (typeof METHOD_HANDLE_KINDS)[number];
type InvokeHandleKind = Extract<MethodHandleKind, `invoke-${string}`>;

export type MethodHandleItem =
  | { readonly kind: Exclude<MethodHandleKind, InvokeHandleKind>; readonly field: FieldId }
  | { readonly kind: InvokeHandleKind; readonly method: MethodId };

export type EncodedValue =
  | { kind: "byte" | "short" | "char" | "int" | "float" | "double"; value: number }
  | { kind: "long"; value: bigint }
  | { kind: "boolean"; value: boolean }
  | { kind: "null" }
  | { kind: "string" | "type"; value: string }
  | { kind: "field" | "enum"; value: FieldId }
  | { kind: "method"; value: MethodId }
  | { kind: "method-type"; value: Proto }
  | { kind: "method-handle"; value: MethodHandleItem }
  | { kind: "array"; value: EncodedValue[] }
  | { kind: "annotation"; value: EncodedAnnotation };

/** The low five bits of an encoded value's first byte. */
export const enum ValueTag {
  Byte = 0x00,
  Short = 0x02,
  Char = 0x03,
  Int = 0x04,
  Long = 0x06,
  Float = 0x10,
  Double = 0x11,
  MethodType = 0x15,
  MethodHandle = 0x16,
  String = 0x17,
  Type = 0x18,
  Field = 0x19,
  Method = 0x1a,
  Enum = 0x1b,
  Array = 0x1c,
  Annotation = 0x1d,
  Null = 0x1e,
  Boolean = 0x1f,
}

export interface EncodedAnnotation {
  type: string;
  elements: { name: string; value: EncodedValue }[];
}

/** Each visibility's position is its code in the file. */
export const VISIBILITIES = ["build", "runtime", "system"] as const;

export interface Annotation extends EncodedAnnotation {
  visibility: (typeof VISIBILITIES)[number];
}
