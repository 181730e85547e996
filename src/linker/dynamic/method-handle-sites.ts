// The code behind MethodHandle.invoke and invokeExact, invoke-custom, and the two handle constants.
import { SITE_METHOD } from "../../dexer/desugar/sites.ts";
import { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { descriptorOf, methodDescriptor, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import {
  type ClassFile,
  type Constant,
  type DynamicSite,
  type MethodHandleRef,
  newLabel,
  ReferenceKind,
} from "../../formats/classfile/model.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import { ENTER, ENTRY, entryShapeName } from "./entries.ts";
import {
  CLASS,
  eraseDescriptor,
  GeneratedClass,
  localsOf,
  METHOD_HANDLE,
  METHOD_HANDLE_CLASS,
  METHOD_TYPE,
  OBJECT,
  OBJECTS,
  pushBoxedArguments,
  pushMethodType,
  returnUnboxed,
  STRING,
} from "./generated-class.ts";

const LINKAGE_CLASS = "java/lang/invoke/Linkage";
const CALL_SITE_CLASS = "java/lang/invoke/CallSite";
const CALL_SITE = "Ljava/lang/invoke/CallSite;";

/** A class whose SITE_METHOD takes the handle and then the arguments of `descriptor`. */
export function handleSiteClass(className: string, descriptor: string, isExact: boolean): ClassFile {
  const cls = new GeneratedClass(className);
  const { parameters, returnType } = protoOf(descriptor);
  const code = new CodeBuilder().load(METHOD_HANDLE, 0);
  emitInvocation(cls, code, descriptor, 1, isExact);
  cls.addStatic(SITE_METHOD, methodDescriptor([METHOD_HANDLE, ...parameters], returnType), code);
  return cls.file;
}

/** A class whose SITE_METHOD runs the site's bootstrap method once, and each time the current target of its CallSite. */
export function customSiteClass(className: string, caller: string, site: DynamicSite): ClassFile {
  const cls = new GeneratedClass(className);
  const pushCallSite = cls.addLazy(CALL_SITE, (code) => {
    pushHandle(code.classLiteral(caller), caller, site.bootstrap);
    pushMethodType(code.string(site.name), site.descriptor);
    code.array(OBJECT, site.arguments.length, (index) => pushBoxedConstant(code, caller, site.arguments[index]));
    const parameters = [CLASS, METHOD_HANDLE, STRING, METHOD_TYPE, OBJECTS];
    code.member(Op.Invokestatic, LINKAGE_CLASS, "bootstrap", methodDescriptor(parameters, CALL_SITE));
  });
  const code = pushCallSite(new CodeBuilder()).member(Op.Getfield, CALL_SITE_CLASS, "target", METHOD_HANDLE);
  emitInvocation(cls, code, site.descriptor, 0, true);
  cls.addStatic(SITE_METHOD, site.descriptor, code);
  return cls.file;
}

/** A class whose SITE_METHOD answers with the same MethodType or MethodHandle each time. */
export function constantClass(className: string, caller: string, constant: Constant): ClassFile {
  const cls = new GeneratedClass(className);
  const type = constant.kind === "method-type" ? METHOD_TYPE : METHOD_HANDLE;
  const push = cls.addLazy(type, (code) => pushBoxedConstant(code, caller, constant));
  cls.addStatic(SITE_METHOD, `()${type}`, push(new CodeBuilder()).return(type));
  return cls.file;
}

/** Calls the handle on top of the stack with the locals from `firstLocal`, and returns its result. */
function emitInvocation(
  cls: GeneratedClass,
  code: CodeBuilder,
  descriptor: string,
  firstLocal: number,
  isExact: boolean,
): void {
  const { parameters, returnType } = protoOf(descriptor);
  const handle = localsOf(parameters, firstLocal)[parameters.length];
  const entry = handle + 1;
  const shape = entryShapeName(descriptor);
  const boxed = newLabel();

  const general = pushBoxedArguments(new CodeBuilder().load(METHOD_HANDLE, 0), parameters, 1);
  general.member(Op.Invokevirtual, METHOD_HANDLE_CLASS, "call", `(${OBJECTS})${OBJECT}`);
  const generalDescriptor = methodDescriptor([METHOD_HANDLE, ...parameters], returnType);
  const callBoxed = cls.addStatic("general", generalDescriptor, returnUnboxed(general, returnType));

  cls.addMethodType(descriptor)(code);
  code.member(
    Op.Invokevirtual,
    METHOD_HANDLE_CLASS,
    isExact ? "exactly" : "asType",
    `(${METHOD_TYPE})${METHOD_HANDLE}`,
  );
  code.op(Op.Dup).store(METHOD_HANDLE, handle).member(Op.Getfield, METHOD_HANDLE_CLASS, "entry", ENTRY);
  // The handle has the site's type, so its entry has the site's shape and returns the right class.
  code.op(Op.Dup).store(ENTRY, entry).branch(Op.Ifnull, boxed).load(ENTRY, entry).loadAll(parameters, firstLocal);
  code.member(Op.Invokevirtual, shape, ENTER, eraseDescriptor(descriptor)).return(returnType);
  callBoxed(code.place(boxed).load(METHOD_HANDLE, handle).loadAll(parameters, firstLocal)).return(returnType);
}

function pushHandle(code: CodeBuilder, caller: string, { kind, member }: MethodHandleRef): void {
  const isField = kind <= ReferenceKind.PutStatic;
  code.classLiteral(caller).int(kind).classLiteral(descriptorOf(member.owner)).string(member.name);
  if (isField) code.classLiteral(member.descriptor);
  else pushMethodType(code, member.descriptor);
  const descriptor = methodDescriptor([CLASS, "I", CLASS, STRING, isField ? CLASS : METHOD_TYPE], METHOD_HANDLE);
  code.member(Op.Invokestatic, LINKAGE_CLASS, isField ? "fieldHandle" : "methodHandle", descriptor);
}

const NUMBER_TYPES = { int: "I", long: "J", float: "F", double: "D" } as const;

function pushBoxedConstant(code: CodeBuilder, caller: string, constant: Constant): void {
  if (constant.kind === "dynamic") throw new UnsupportedError("dynamically computed constants");
  if (constant.kind === "method-handle") pushHandle(code, caller, constant.value);
  else if (constant.kind === "method-type") pushMethodType(code, constant.value);
  else if (constant.kind === "string" || constant.kind === "class") code.constant(constant);
  else code.constant(constant).box(NUMBER_TYPES[constant.kind]);
}
