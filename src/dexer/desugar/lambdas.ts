// A `LambdaMetafactory` site becomes a class that holds the captured values and forwards to the implementation.

import { CodeBuilder, newClass, newMethod, primitiveOf, wrapperOf } from "../../formats/classfile/code-builder.ts";
import { descriptorOf, isReferenceType, methodDescriptor, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import {
  type ClassFile,
  type Constant,
  type DynamicSite,
  type MemberRef,
  type Method,
  type MethodHandleRef,
  ReferenceKind,
} from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";

const OBJECT = "Ljava/lang/Object;";
const STRING = "Ljava/lang/String;";
const SERIALIZABLE = "java/io/Serializable";
const INSTANCE = "INSTANCE";

const enum LambdaFlag {
  Serializable = 1,
  Markers = 2,
  Bridges = 4,
}

export interface Lambda {
  readonly interfaces: readonly string[];
  readonly methodName: string;
  /** The interface method's own descriptor, then those of its bridges. */
  readonly descriptors: readonly string[];
  readonly instantiatedDescriptor: string;
  readonly implementation: MethodHandleRef;
  readonly captured: readonly string[];
  readonly isSerializable: boolean;
}

/** Undefined if the site's arguments describe no lambda. */
export function parseLambda(site: DynamicSite): Lambda | undefined {
  const [erased, handle, instantiated, ...extra] = site.arguments;
  const { parameters: captured, returnType } = protoOf(site.descriptor);
  if (erased?.kind !== "method-type" || instantiated?.kind !== "method-type") return undefined;
  if (handle?.kind !== "method-handle" || handle.value.kind < ReferenceKind.InvokeVirtual) return undefined;

  const nextInt = (): number => {
    const constant = extra.shift();
    return constant?.kind === "int" ? constant.value : 0;
  };
  const flags = nextInt();
  const nextList = (flag: LambdaFlag, kind: Constant["kind"] & ("class" | "method-type")): string[] =>
    flags & flag ? extra.splice(0, nextInt()).flatMap((item) => (item.kind === kind ? [item.value] : [])) : [];
  const isSerializable = (flags & LambdaFlag.Serializable) !== 0;
  const interfaces = [returnType.slice(1, -1), ...nextList(LambdaFlag.Markers, "class")];
  if (isSerializable) interfaces.push(SERIALIZABLE);
  const descriptors = [...new Set([erased.value, ...nextList(LambdaFlag.Bridges, "method-type")])];

  const target = implementationType(handle.value);
  if (target.returnType === "V" && !descriptors.every((type) => type.endsWith(")V"))) return undefined;
  const arity = target.parameters.length - captured.length;
  const aritiesAgree = [instantiated.value, ...descriptors].every((type) => protoOf(type).parameters.length === arity);
  if (!aritiesAgree || !returnType.startsWith("L")) return undefined;
  return {
    interfaces: [...new Set(interfaces)],
    methodName: site.name,
    descriptors,
    instantiatedDescriptor: instantiated.value,
    implementation: handle.value,
    captured,
    isSerializable,
  };
}

function implementationType({ kind, member }: MethodHandleRef): { parameters: readonly string[]; returnType: string } {
  const { parameters, returnType } = protoOf(member.descriptor);
  if (kind === ReferenceKind.InvokeStatic) return { parameters, returnType };
  if (kind === ReferenceKind.NewInvokeSpecial) return { parameters, returnType: descriptorOf(member.owner) };
  return { parameters: [descriptorOf(member.owner), ...parameters], returnType };
}

/** Replaces the captured values on the stack by the lambda object. One that captures nothing is made once. */
export function emitLambdaCreation(code: CodeBuilder, lambda: Lambda, className: string): void {
  if (lambda.captured.length === 0) code.member(Op.Getstatic, className, INSTANCE, descriptorOf(className));
  else emitConstruction(code, lambda, className);
}

function emitConstruction(code: CodeBuilder, { captured }: Lambda, className: string): void {
  code.allocate(className);
  for (let left = captured.length; left > 0; left--) code.pick(captured.length + 1);
  code.member(Op.Invokespecial, className, "<init>", methodDescriptor(captured, "V")).slide(captured.length);
}

/** The class calls private methods of `hostName`, so it must join that class's nest. */
export function lambdaClass(lambda: Lambda, className: string, hostName: string): ClassFile {
  const cls = newClass(Access.Final | Access.Synthetic, className);
  const fields = lambda.captured.map((descriptor, index) => ({
    owner: className,
    name: `arg$${index + 1}`,
    descriptor,
  }));
  const addField = (accessFlags: number, name: string, descriptor: string): void => {
    cls.fields.push({ accessFlags: accessFlags | Access.Final, name, descriptor, annotations: [] });
  };
  cls.interfaces = [...lambda.interfaces];
  for (const { name, descriptor } of fields) addField(Access.Private, name, descriptor);
  cls.methods.push(constructorFor(lambda, fields));
  for (const descriptor of lambda.descriptors) cls.methods.push(forwarder(lambda, descriptor, fields));
  if (lambda.isSerializable) cls.methods.push(writeReplace(lambda, hostName, fields));
  if (fields.length === 0) {
    const code = new CodeBuilder();
    emitConstruction(code, lambda, className);
    code.member(Op.Putstatic, className, INSTANCE, descriptorOf(className)).return("V");
    addField(Access.Static | Access.Synthetic, INSTANCE, descriptorOf(className));
    cls.methods.push(newMethod(Access.Static, "<clinit>", "()V", code));
  }
  return cls;
}

function constructorFor({ captured }: Lambda, fields: readonly MemberRef[]): Method {
  const code = new CodeBuilder().load(OBJECT, 0).member(Op.Invokespecial, "java/lang/Object", "<init>", "()V");
  code.loadAll(captured, 1, (_, index) => code.load(OBJECT, 0).pick(1).op(Op.Putfield, { member: fields[index] }));
  return newMethod(0, "<init>", methodDescriptor(captured, "V"), code.return("V"));
}

function forwarder(lambda: Lambda, descriptor: string, fields: readonly MemberRef[]): Method {
  const { kind, member } = lambda.implementation;
  const target = implementationType(lambda.implementation);
  const instantiated = protoOf(lambda.instantiatedDescriptor);
  const { parameters, returnType } = protoOf(descriptor);
  const code = new CodeBuilder();
  if (kind === ReferenceKind.NewInvokeSpecial) code.allocate(member.owner);
  for (const field of fields) code.load(OBJECT, 0).op(Op.Getfield, { member: field });
  code.loadAll(parameters, 1, (type, index) => {
    const declared = instantiated.parameters[index];
    const expected = target.parameters[fields.length + index];
    adapt(code, type, declared);
    // The declared type is a subtype of the expected one, so references need no second cast.
    if (!isReferenceType(declared) || !isReferenceType(expected)) adapt(code, declared, expected);
  });
  code.op(invocationOf(lambda.implementation), { member });
  if (returnType === "V") code.pop(target.returnType);
  else adapt(code, target.returnType, returnType);
  return newMethod(Access.Public, lambda.methodName, descriptor, code.return(returnType));
}

/** An `invokespecial` handle names a private method, which a nestmate calls with the virtual opcodes. */
function invocationOf({ kind, member }: MethodHandleRef): Op {
  if (kind === ReferenceKind.InvokeStatic) return Op.Invokestatic;
  if (kind === ReferenceKind.NewInvokeSpecial) return Op.Invokespecial;
  return member.ownerIsInterface ? Op.Invokeinterface : Op.Invokevirtual;
}

/** Converts the top of the stack by the metafactory's rules: casting, boxing, unboxing and widening. */
function adapt(code: CodeBuilder, from: string, to: string): void {
  if (from === to) return;
  if (!isReferenceType(from)) {
    const primitive = isReferenceType(to) ? (primitiveOf(to) ?? from) : to;
    code.widen(from, primitive);
    if (isReferenceType(to)) code.box(primitive);
  } else if (isReferenceType(to)) {
    code.cast(to);
  } else {
    const boxed = primitiveOf(from);
    if (boxed === undefined) code.unbox(to, to === "Z" || to === "C" ? wrapperOf(to) : "java/lang/Number");
    else code.unbox(boxed).widen(boxed, to);
  }
}

function writeReplace(lambda: Lambda, hostName: string, fields: readonly MemberRef[]): Method {
  const serialized = "java/lang/invoke/SerializedLambda";
  const { kind, member } = lambda.implementation;
  const code = new CodeBuilder().allocate(serialized).classLiteral(descriptorOf(hostName));
  code.string(lambda.interfaces[0]).string(lambda.methodName).string(lambda.descriptors[0]);
  code.int(kind).string(member.owner).string(member.name).string(member.descriptor);
  code.string(lambda.instantiatedDescriptor).array(OBJECT, fields.length, (index) => {
    code.load(OBJECT, 0).op(Op.Getfield, { member: fields[index] }).box(fields[index].descriptor);
  });
  const descriptor = `(Ljava/lang/Class;${STRING.repeat(3)}I${STRING.repeat(4)}[${OBJECT})V`;
  code.member(Op.Invokespecial, serialized, "<init>", descriptor).return(OBJECT);
  return newMethod(Access.Private | Access.Final, "writeReplace", `()${OBJECT}`, code);
}
