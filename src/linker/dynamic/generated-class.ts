// Building blocks of the classes that are generated for call sites, hot handles and proxies.
import { CodeBuilder, newClass, newMethod } from "../../formats/classfile/code-builder.ts";
import { isReferenceType, methodDescriptor, protoOf, slotsOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import { type ClassFile, newLabel } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";

export const OBJECT = "Ljava/lang/Object;";
export const OBJECTS = "[Ljava/lang/Object;";
export const CLASS = "Ljava/lang/Class;";
export const STRING = "Ljava/lang/String;";
export const METHOD_TYPE_CLASS = "java/lang/invoke/MethodType";
export const METHOD_TYPE = "Ljava/lang/invoke/MethodType;";
export const METHOD_HANDLE_CLASS = "java/lang/invoke/MethodHandle";
export const METHOD_HANDLE = "Ljava/lang/invoke/MethodHandle;";

/** Emits a call of a method that has been added to a generated class. */
export type Call = (code: CodeBuilder) => CodeBuilder;

export const erase = (type: string): string => (isReferenceType(type) ? OBJECT : type);

export function eraseDescriptor(descriptor: string): string {
  const { parameters, returnType } = protoOf(descriptor);
  return methodDescriptor(parameters.map(erase), erase(returnType));
}

export class GeneratedClass {
  readonly file: ClassFile;

  constructor(name: string, superName?: string) {
    this.file = newClass(Access.Final | Access.Synthetic, name, superName);
  }

  addStatic(name: string, descriptor: string, code: CodeBuilder): Call {
    this.file.methods.push(newMethod(Access.Static | Access.Synthetic, name, descriptor, code));
    return (caller) => caller.member(Op.Invokestatic, this.file.name, name, descriptor);
  }

  /** A reference that `compute` pushes when it is first needed. If threads race, all see the first result. */
  addLazy(type: string, compute: (code: CodeBuilder) => void): Call {
    const name = `value${this.file.fields.length}`;
    const access = (code: CodeBuilder, op: Op): CodeBuilder => code.member(op, this.file.name, name, type);
    this.file.fields.push({ accessFlags: Access.Private | Access.Static, name, descriptor: type, annotations: [] });

    const first = new CodeBuilder();
    const lost = newLabel();
    compute(first);
    access(first.store(type, 0), Op.Getstatic).branch(Op.Ifnonnull, lost);
    access(first.load(type, 0), Op.Putstatic).place(lost);
    const resolve = this.addStatic(`resolve${name}`, `()${type}`, access(first, Op.Getstatic).return(type));

    return (code) => {
      const known = newLabel();
      access(code, Op.Getstatic).op(Op.Dup).branch(Op.Ifnonnull, known).pop(type);
      return resolve(code).place(known);
    };
  }

  addMethodType(descriptor: string): Call {
    return this.addLazy(METHOD_TYPE, (code) => pushMethodType(code, descriptor));
  }
}

export function pushMethodType(code: CodeBuilder, descriptor: string): CodeBuilder {
  const { parameters, returnType } = protoOf(descriptor);
  code.classLiteral(returnType).array(CLASS, parameters.length, (index) => code.classLiteral(parameters[index]));
  return code.member(Op.Invokestatic, METHOD_TYPE_CLASS, "intern", `(${CLASS}[${CLASS})${METHOD_TYPE}`);
}

/** Pushes an Object[] of consecutive locals. */
export function pushBoxedArguments(code: CodeBuilder, types: readonly string[], firstLocal: number): CodeBuilder {
  const locals = localsOf(types, firstLocal);
  return code.array(OBJECT, types.length, (index) => code.load(types[index], locals[index]).box(types[index]));
}

/** Returns the Object on top of the stack as a `type`. */
export function returnUnboxed(code: CodeBuilder, type: string): CodeBuilder {
  return (type === "V" ? code.pop(OBJECT) : code.unbox(type)).return(type);
}

/** The local of each of `types`, and then the first free one. */
export function localsOf(types: readonly string[], firstLocal: number): number[] {
  const locals = [firstLocal];
  for (const type of types) locals.push(locals[locals.length - 1] + slotsOf(type));
  return locals;
}
