import { malformedClass } from "../formats/classfile/class-input.ts";
import { descriptorOf, protoOf } from "../formats/classfile/descriptors.ts";
import type { ClassFile, Code, Field, Member, Method } from "../formats/classfile/model.ts";
import { primitiveValue } from "../formats/classfile/read-annotations.ts";
import { Access } from "../formats/dex/access-flags.ts";
import type { EncodedValue } from "../formats/dex/records.ts";
import type { OutputClass, OutputCode, OutputField, OutputMethod } from "../formats/dex-writer/model.ts";
import { MAX_POOL_ENTRIES } from "../formats/dex-writer/pools.ts";
import { InputError } from "../formats/errors.ts";
import { classAnnotations, convertAnnotations, fieldAnnotations, methodAnnotations } from "./annotations.ts";
import { ClassContext } from "./code/class-context.ts";
import { convertCode } from "./code/convert-code.ts";
import { CodeError, WorkBudget } from "./code-error.ts";
import { Desugarer } from "./desugar/desugarer.ts";

const VISIBILITY = Access.Public | Access.Private | Access.Protected;
const CLASS_FLAGS =
  Access.Public |
  Access.Final |
  Access.Interface |
  Access.Abstract |
  Access.Synthetic |
  Access.Annotation |
  Access.Enum;
const FIELD_FLAGS =
  VISIBILITY | Access.Static | Access.Final | Access.Volatile | Access.Transient | Access.Synthetic | Access.Enum;
/** Every flag up to `Synthetic` has a meaning on methods, but for `Interface`. */
const METHOD_FLAGS = (2 * Access.Synthetic - 1) & ~Access.Interface;

export function fileNameOf(cls: ClassFile): string {
  return cls.stored?.fileName ?? `${cls.name}.class`;
}

export function classTooLarge(cls: ClassFile, cause: string): InputError {
  return new InputError("class-too-large", {
    problem: `${fileNameOf(cls)} cannot be converted to dex: ${cause}.`,
    remedy: "Split it into smaller parts.",
  });
}

export const poolOverflow = (cls: ClassFile): InputError =>
  classTooLarge(cls, `it names over ${MAX_POOL_ENTRIES} strings or members`);

/** The class itself, then the classes that desugaring made for it. */
export function convertClass(cls: ClassFile): OutputClass[] {
  const converter = new ClassConverter(cls);
  const converted = converter.outline();
  converter.annotate(converted);
  cls.methods.forEach((method, i) => {
    if (hasBody(method) || method.code) converted.methods[i].code = converter.code(method);
  });
  return [converted, ...converter.generated.flatMap(convertClass)];
}

export const hasBody = (method: Method): boolean => (methodFlags(method) & (Access.Abstract | Access.Native)) === 0;

function methodFlags({ name, accessFlags }: Method): number {
  if (name === "<clinit>") return Access.Static | Access.Constructor | (accessFlags & Access.Synthetic);
  const flags = (accessFlags & METHOD_FLAGS) | (name === "<init>" ? Access.Constructor : 0);
  if (!(flags & Access.Synchronized) || flags & Access.Native) return flags;
  return (flags & ~Access.Synchronized) | Access.DeclaredSynchronized;
}

export class ClassConverter {
  private readonly descriptor: string;
  private readonly context: ClassContext;
  private readonly desugarer: Desugarer;

  constructor(private readonly cls: ClassFile) {
    this.descriptor = descriptorOf(cls.name);
    this.context = new ClassContext(cls);
    this.desugarer = new Desugarer(cls);
  }

  /** The classes that the code desugared so far needs. */
  get generated(): readonly ClassFile[] {
    return this.desugarer.generated;
  }

  /** All but the annotations and the methods' code. */
  outline(): OutputClass {
    const { cls } = this;
    this.checkDistinct(cls.fields);
    this.checkDistinct(cls.methods);
    if (new Set(cls.interfaces).size < cls.interfaces.length) this.fail("it implements an interface twice");
    if (cls.superName === undefined && cls.name !== "java/lang/Object") this.fail("it has no superclass");
    return {
      descriptor: this.descriptor,
      // Early compilers left interfaces without the abstract flag.
      accessFlags: (cls.accessFlags & CLASS_FLAGS) | (cls.accessFlags & Access.Interface ? Access.Abstract : 0),
      superclass: cls.superName && descriptorOf(cls.superName),
      interfaces: cls.interfaces.map(descriptorOf),
      sourceFile: cls.sourceFile,
      annotations: [],
      fields: cls.fields.map((field) => this.field(field)),
      methods: cls.methods.map((method) => this.method(method)),
    };
  }

  annotate(outline: OutputClass): void {
    const { cls } = this;
    outline.annotations = classAnnotations(cls);
    cls.fields.forEach((field, i) => {
      outline.fields[i].annotations = fieldAnnotations(field);
    });
    cls.methods.forEach((method, i) => {
      const converted = outline.methods[i];
      converted.annotations = methodAnnotations(method);
      converted.parameterAnnotations = method.parameterAnnotations?.map((list) => convertAnnotations(list)) ?? [];
    });
  }

  desugar(method: Method, budget = new WorkBudget()): Code {
    const { name, descriptor, code } = method;
    if (code === undefined || !hasBody(method)) {
      this.fail(`method ${name}${descriptor} ${code ? "is abstract or native, but has code" : "has no code"}`);
    }
    return this.blaming(method, () => this.desugarer.desugar(method, code, budget));
  }

  code(method: Method, desugared?: Code): OutputCode {
    const { parameters } = protoOf(method.descriptor);
    const parameterTypes = methodFlags(method) & Access.Static ? parameters : [this.descriptor, ...parameters];
    const budget = new WorkBudget();
    const code = desugared ?? this.desugar(method, budget);
    return this.blaming(method, () => convertCode(code, parameterTypes, this.context, budget, method.code!.original));
  }

  private fail(cause: string): never {
    throw malformedClass(fileNameOf(this.cls), cause);
  }

  private checkDistinct(members: readonly Member[]): void {
    const seen = new Set<string>();
    for (const { name, descriptor } of members) {
      const key = `${name}:${descriptor}`;
      if (seen.has(key)) this.fail(`it declares ${key} twice`);
      seen.add(key);
    }
  }

  private field(field: Field): OutputField {
    return {
      id: { owner: this.descriptor, name: field.name, type: field.descriptor },
      accessFlags: field.accessFlags & FIELD_FLAGS,
      annotations: [],
      initialValue: field.accessFlags & Access.Static ? this.initialValue(field) : undefined,
    };
  }

  private initialValue({ name, descriptor, constantValue }: Field): EncodedValue | undefined {
    if (constantValue === undefined) return undefined;
    if (constantValue.kind === "string" && descriptor === "Ljava/lang/String;") return constantValue;
    const value = primitiveValue(descriptor, constantValue) ?? this.fail(`the value of ${name} has the wrong type`);
    return value as EncodedValue;
  }

  private method(method: Method): OutputMethod {
    return {
      id: { owner: this.descriptor, name: method.name, proto: protoOf(method.descriptor) },
      accessFlags: methodFlags(method),
      annotations: [],
      parameterAnnotations: [],
      code: undefined,
    };
  }

  private blaming<Result>({ name, descriptor }: Method, step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof CodeError)) throw error;
      const cause = `in method ${name}${descriptor}, ${error.message}`;
      if (error.kind === "too-large") throw classTooLarge(this.cls, cause);
      return this.fail(cause);
    }
  }
}
