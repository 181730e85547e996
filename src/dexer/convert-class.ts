import { malformedClass } from "../formats/classfile/class-input.ts";
import { descriptorOf, protoOf } from "../formats/classfile/descriptors.ts";
import type { ClassFile, Field, Member, Method } from "../formats/classfile/model.ts";
import { primitiveValue } from "../formats/classfile/read-annotations.ts";
import { Access } from "../formats/dex/access-flags.ts";
import type { EncodedValue } from "../formats/dex/records.ts";
import type { OutputClass, OutputCode, OutputField, OutputMethod } from "../formats/dex-writer/model.ts";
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

/** The class itself, then the classes that desugaring made for it. */
export function convertClass(cls: ClassFile): OutputClass[] {
  return new ClassConverter(cls).convert();
}

function methodFlags({ name, accessFlags }: Method): number {
  if (name === "<clinit>") return Access.Static | Access.Constructor | (accessFlags & Access.Synthetic);
  const flags = (accessFlags & METHOD_FLAGS) | (name === "<init>" ? Access.Constructor : 0);
  if (!(flags & Access.Synchronized) || flags & Access.Native) return flags;
  return (flags & ~Access.Synchronized) | Access.DeclaredSynchronized;
}

class ClassConverter {
  private readonly descriptor: string;
  private readonly context: ClassContext;
  private readonly desugarer: Desugarer;

  constructor(private readonly cls: ClassFile) {
    this.descriptor = descriptorOf(cls.name);
    this.context = new ClassContext(cls);
    this.desugarer = new Desugarer(cls);
  }

  convert(): OutputClass[] {
    const { cls } = this;
    this.checkDistinct(cls.fields);
    this.checkDistinct(cls.methods);
    if (new Set(cls.interfaces).size < cls.interfaces.length) this.fail("it implements an interface twice");
    if (cls.superName === undefined && cls.name !== "java/lang/Object") this.fail("it has no superclass");
    const converted: OutputClass = {
      descriptor: this.descriptor,
      // Early compilers left interfaces without the abstract flag.
      accessFlags: (cls.accessFlags & CLASS_FLAGS) | (cls.accessFlags & Access.Interface ? Access.Abstract : 0),
      superclass: cls.superName && descriptorOf(cls.superName),
      interfaces: cls.interfaces.map(descriptorOf),
      sourceFile: cls.sourceFile,
      annotations: classAnnotations(cls),
      fields: cls.fields.map((field) => this.field(field)),
      methods: cls.methods.map((method) => this.method(method)),
    };
    return [converted, ...this.desugarer.generated.flatMap(convertClass)];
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
      annotations: fieldAnnotations(field),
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
    const accessFlags = methodFlags(method);
    return {
      id: { owner: this.descriptor, name: method.name, proto: protoOf(method.descriptor) },
      accessFlags,
      annotations: methodAnnotations(method),
      parameterAnnotations: method.parameterAnnotations?.map((list) => convertAnnotations(list)) ?? [],
      code: this.code(method, accessFlags),
    };
  }

  private code(method: Method, accessFlags: number): OutputCode | undefined {
    const { name, descriptor, code } = method;
    const isBodiless = (accessFlags & (Access.Abstract | Access.Native)) !== 0;
    if (isBodiless !== (code === undefined)) {
      this.fail(`method ${name}${descriptor} ${isBodiless ? "is abstract or native, but has code" : "has no code"}`);
    }
    if (code === undefined) return undefined;
    const { parameters } = protoOf(descriptor);
    const parameterTypes = accessFlags & Access.Static ? parameters : [this.descriptor, ...parameters];
    try {
      const budget = new WorkBudget();
      return convertCode(
        this.desugarer.desugar(method, code, budget),
        parameterTypes,
        this.context,
        budget,
        code.original,
      );
    } catch (error) {
      if (!(error instanceof CodeError)) throw error;
      const cause = `in method ${name}${descriptor}, ${error.message}`;
      if (error.kind === "too-large") throw classTooLarge(this.cls, cause);
      return this.fail(cause);
    }
  }
}
