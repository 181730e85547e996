// A class file as plain, mutable data with no constant pool, so that members can move between classes and code can
// be rewritten or generated. Class names are internal names ("java/lang/String"; an array class is its descriptor).
// References and constants may be shared between instructions: replace them rather than editing them.

import { Op } from "./jvm-opcodes.ts";

export interface ClassFile {
  version: number;
  /** JVM flags. Where dex has a flag of the same meaning, it has the same bit. */
  accessFlags: number;
  name: string;
  superName: string | undefined;
  interfaces: string[];
  fields: Field[];
  methods: Method[];
  annotations: Annotation[];
  signature?: string | undefined;
  sourceFile?: string | undefined;
  /** Kotlin maps the lines of inlined functions here. Only `sourceMap`, the same as text, is converted. */
  debugExtension?: Uint8Array | undefined;
  sourceMap?: string | undefined;
  innerClasses?: InnerClass[] | undefined;
  enclosingMethod?: { owner: string; name: string | undefined; descriptor: string | undefined } | undefined;
  nestHost?: string | undefined;
  nestMembers?: string[] | undefined;
  permittedSubclasses?: string[] | undefined;
  recordComponents?: RecordComponent[] | undefined;
  /** How the class was stored, if it was read from a file. */
  stored?: { fileName: string; poolBytes: number; codeBytes: number } | undefined;
}

export interface Member {
  accessFlags: number;
  name: string;
  descriptor: string;
  annotations: Annotation[];
  signature?: string | undefined;
}

export interface Field extends Member {
  constantValue?: Constant | undefined;
}

export interface Method extends Member {
  /** Undefined if abstract or native. A method that was read decodes it on first use. */
  code: Code | undefined;
  exceptions?: string[] | undefined;
  parameterAnnotations?: Annotation[][] | undefined;
  annotationDefault?: ElementValue | undefined;
  parameters?: { name: string | undefined; accessFlags: number }[] | undefined;
}

export type RecordComponent = Omit<Member, "accessFlags">;

export interface InnerClass {
  name: string;
  outerName: string | undefined;
  simpleName: string | undefined;
  accessFlags: number;
}

export interface Annotation {
  /** A descriptor, as in the class file. */
  type: string;
  /** Whether reflection sees it. */
  visible: boolean;
  elements: { name: string; value: ElementValue }[];
}

export type ElementValue =
  | { kind: "byte" | "short" | "char" | "int" | "float" | "double"; value: number }
  | { kind: "long"; value: bigint }
  | { kind: "boolean"; value: boolean }
  | { kind: "string"; value: string }
  | { kind: "type"; value: string /* descriptor */ }
  | { kind: "enum"; type: string /* descriptor */; name: string }
  | { kind: "annotation"; value: Annotation }
  | { kind: "array"; value: ElementValue[] };

export interface MemberRef {
  readonly owner: string;
  readonly name: string;
  readonly descriptor: string;
  readonly ownerIsInterface?: boolean;
}

export const enum ReferenceKind {
  GetField = 1,
  GetStatic = 2,
  PutField = 3,
  PutStatic = 4,
  InvokeVirtual = 5,
  InvokeStatic = 6,
  InvokeSpecial = 7,
  NewInvokeSpecial = 8,
  InvokeInterface = 9,
}

export interface MethodHandleRef {
  readonly kind: ReferenceKind;
  readonly member: MemberRef;
}

/** An `invokedynamic` call site or a dynamically computed constant. */
export interface DynamicSite {
  readonly name: string;
  readonly descriptor: string;
  readonly bootstrap: MethodHandleRef;
  readonly arguments: readonly Constant[];
}

/** Floats and doubles are kept as bits, since a JavaScript number does not preserve a NaN's payload. */
export type Constant =
  | { readonly kind: "int"; readonly value: number }
  | { readonly kind: "float"; readonly bits: number }
  | { readonly kind: "long"; readonly value: bigint }
  | { readonly kind: "double"; readonly bits: bigint }
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "class"; readonly value: string /* internal name */ }
  | { readonly kind: "method-type"; readonly value: string /* descriptor */ }
  | { readonly kind: "method-handle"; readonly value: MethodHandleRef }
  | { readonly kind: "dynamic"; readonly value: DynamicSite };

/** Stack depth and the number of locals are not stored: the converter works them out. */
export interface Code {
  instructions: Instruction[];
  handlers: ExceptionHandler[];
  /** If it was compiled with `-g`. */
  readVariables?: (() => LocalVariable[]) | undefined;
  /** If this is a copy whose lines count positions in another's instructions, from 1. */
  original?: Code;
}

export interface LocalVariable {
  readonly name: string;
  readonly type: string;
  readonly slot: number;
  /** Its scope, as positions in the code's instructions; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
}

export interface ExceptionHandler {
  start: Label;
  /** Exclusive. */
  end: Label;
  handler: Label;
  /** Undefined catches everything. */
  type: string | undefined;
}

/** An instruction whose op is `Op.Label`. It marks a position, and must appear in the code exactly once. */
export type Label = Instruction;

/** One shape for all opcodes; the operands that an opcode lacks keep their defaults. */
export class Instruction {
  op: Op;
  /** Source line, or 0 to continue the previous instruction's. */
  line = 0;
  /** The local variable of a load, store, `Iinc` or `Ret`. */
  local = 0;
  /** The increment of `Iinc`, or the dimensions of `Multianewarray`. */
  count = 0;
  /** The class of `New`, `Checkcast` and `Instanceof`; the array class itself for `Newarray` and `Multianewarray`. */
  type: string | undefined = undefined;
  member: MemberRef | undefined = undefined;
  constant: Constant | undefined = undefined;
  site: DynamicSite | undefined = undefined;
  /** A branch's target, or a switch's default. */
  target: Label | undefined = undefined;
  /** In ascending order of key. */
  cases: { key: number; target: Label }[] | undefined = undefined;

  constructor(op: Op) {
    this.op = op;
  }
}

export function instruction(op: Op, operands?: Partial<Instruction>): Instruction {
  return Object.assign(new Instruction(op), operands);
}

export function newLabel(): Label {
  return new Instruction(Op.Label);
}
