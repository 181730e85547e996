// Entries: the code that a hot direct handle gets, so that calling it is one virtual call, which the JIT can inline.
import { CodeBuilder, newClass, newMethod } from "../../formats/classfile/code-builder.ts";
import { descriptorOf, methodDescriptor, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import { type ClassFile, type MethodHandleRef, ReferenceKind } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { eraseDescriptor, GeneratedClass, OBJECT, OBJECTS } from "./generated-class.ts";

export const ENTRY_CLASS = "java/lang/invoke/MethodHandle$Entry";
export const ENTRY = "Ljava/lang/invoke/MethodHandle$Entry;";
export const ENTER = "enter";

export const entryShapeName = (descriptor: string): string => `${ENTRY_CLASS}$${protoOf(descriptor).shorty}`;

/** The superclass of all entries whose types erase as `descriptor` does. Its `call` unboxes for their `enter`. */
export function entryShapeClass(descriptor: string): ClassFile {
  const cls = newClass(Access.Public | Access.Abstract | Access.Synthetic, entryShapeName(descriptor), ENTRY_CLASS);
  const erased = eraseDescriptor(descriptor);
  const { parameters, returnType } = protoOf(erased);
  const code = new CodeBuilder().load(ENTRY, 0);
  for (const [index, type] of parameters.entries()) code.load(OBJECTS, 1).int(index).op(Op.Aaload).unbox(type);
  code.member(Op.Invokevirtual, cls.name, ENTER, erased);
  (returnType === "V" ? code.op(Op.AconstNull) : code.box(returnType)).return(OBJECT);
  cls.methods.push(newMethod(Access.Protected, "call", `(${OBJECTS})${OBJECT}`, code), {
    accessFlags: Access.Protected | Access.Abstract,
    name: ENTER,
    descriptor: erased,
    annotations: [],
    code: undefined,
  });
  return cls;
}

/** The type of a handle to `target`. */
export function handleDescriptorOf({ kind, member: { owner, descriptor } }: MethodHandleRef): string {
  const self = descriptorOf(owner);
  if (kind === ReferenceKind.GetField) return `(${self})${descriptor}`;
  if (kind === ReferenceKind.GetStatic) return `()${descriptor}`;
  if (kind === ReferenceKind.PutField) return `(${self}${descriptor})V`;
  if (kind === ReferenceKind.PutStatic) return `(${descriptor})V`;
  if (kind === ReferenceKind.InvokeStatic) return descriptor;
  const { parameters, returnType } = protoOf(descriptor);
  if (kind === ReferenceKind.NewInvokeSpecial) return methodDescriptor(parameters, self);
  return methodDescriptor([self, ...parameters], returnType);
}

/** In the order of `ReferenceKind`. */
const OPS = [Op.Getfield, Op.Getstatic, Op.Putfield, Op.Putstatic, Op.Invokevirtual, Op.Invokestatic];

/** Not for InvokeSpecial, which only the caller's own class can express. */
export function entryClass(className: string, target: MethodHandleRef): ClassFile {
  const { kind, member } = target;
  const descriptor = handleDescriptorOf(target);
  const { parameters, returnType } = protoOf(descriptor);
  const code = new CodeBuilder();
  if (kind === ReferenceKind.NewInvokeSpecial) {
    code.allocate(member.owner).loadAll(parameters, 1).op(Op.Invokespecial, { member });
  } else {
    const virtualOp = member.ownerIsInterface ? Op.Invokeinterface : Op.Invokevirtual;
    const isVirtual = kind === ReferenceKind.InvokeVirtual || kind === ReferenceKind.InvokeInterface;
    code.loadAll(parameters, 1).op(isVirtual ? virtualOp : OPS[kind - 1], { member });
  }
  const { file } = new GeneratedClass(className, entryShapeName(descriptor));
  file.methods.push(newMethod(Access.Protected, ENTER, eraseDescriptor(descriptor), code.return(returnType)));
  return file;
}
