// What the writer takes: classes whose references are still symbolic, so that they can go into any file.

import type { Annotation, EncodedValue, FieldId, MethodHandleItem, MethodId, Proto } from "../dex/records.ts";

export interface OutputClass {
  descriptor: string;
  accessFlags: number;
  superclass: string | undefined;
  interfaces: readonly string[];
  sourceFile: string | undefined;
  annotations: readonly Annotation[];
  fields: readonly OutputField[];
  methods: readonly OutputMethod[];
}

export interface OutputField {
  id: FieldId;
  accessFlags: number;
  annotations: readonly Annotation[];
  initialValue: EncodedValue | undefined;
}

export interface OutputMethod {
  id: MethodId;
  accessFlags: number;
  annotations: readonly Annotation[];
  parameterAnnotations: readonly (readonly Annotation[])[];
  code: OutputCode | undefined;
}

export type PoolReference =
  | { readonly pool: "string" | "type"; readonly value: string }
  | { readonly pool: "field"; readonly value: FieldId }
  | { readonly pool: "method"; readonly value: MethodId }
  | { readonly pool: "proto"; readonly value: Proto }
  | { readonly pool: "method-handle"; readonly value: MethodHandleItem }
  | { readonly pool: "call-site"; readonly value: readonly EncodedValue[] };

/** Addresses count 16-bit code units. */
export interface OutputCode {
  registers: number;
  ins: number;
  outs: number;
  units: Uint16Array;
  instructionCount: number;
  /** The unit at `referenceAddresses[i]` is to hold the pool index of `references[i]`. */
  references: PoolReference[];
  referenceAddresses: number[];
  tries: OutputTry[];
  /** Pairs of an address and the line that starts there, by ascending address. */
  lines: number[];
  variables?: readonly OutputVariable[];
}

/** One stretch of code in which a register holds a variable of the source. */
export interface OutputVariable {
  name: string;
  type: string;
  register: number;
  start: number;
  end: number;
}

export interface OutputTry {
  start: number;
  end: number;
  /** Only the last may lack a type, which makes it a catch-all. Tries with the same catches share this array. */
  catches: readonly { type: string | undefined; address: number }[];
}
