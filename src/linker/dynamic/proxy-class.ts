import { CodeBuilder, newClass, newMethod } from "../../formats/classfile/code-builder.ts";
import { descriptorOf, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { ClassFile } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { OBJECT, OBJECTS, pushBoxedArguments, returnUnboxed } from "./generated-class.ts";

const PROXY_CLASS = "java/lang/reflect/Proxy";
const HANDLER = "Ljava/lang/reflect/InvocationHandler;";
const DESCRIPTION_CLASS = "dexheap/vm/ProxyClass";
/** As in ProxyClass.java. */
const DESCRIPTION_FIELD = "description";

export interface ProxyShape {
  readonly name: string;
  readonly isPublic: boolean;
  readonly interfaces: string[];
  /** A signature is a name followed by a descriptor. A method's position is the number that it passes to `dispatch`. */
  readonly methods: readonly { signature: string; exceptions: string[] }[];
}

export function proxyClass({ name, isPublic, interfaces, methods }: ProxyShape): ClassFile {
  const cls = newClass(Access.Final | (isPublic ? Access.Public : 0), name, PROXY_CLASS);
  const description = descriptorOf(DESCRIPTION_CLASS);
  cls.interfaces = interfaces;
  cls.fields.push({
    accessFlags: Access.Private | Access.Static | Access.Synthetic,
    name: DESCRIPTION_FIELD,
    descriptor: description,
    annotations: [],
  });

  const construct = new CodeBuilder().loadAll([OBJECT, HANDLER], 0);
  construct.member(Op.Invokespecial, PROXY_CLASS, "<init>", `(${HANDLER})V`).return("V");
  cls.methods.push(newMethod(Access.Public, "<init>", `(${HANDLER})V`, construct));

  methods.forEach(({ signature, exceptions }, index) => {
    const split = signature.lastIndexOf("(");
    const { parameters, returnType, descriptor } = protoOf(signature.slice(split));
    const code = new CodeBuilder().member(Op.Getstatic, name, DESCRIPTION_FIELD, description);
    code.load(OBJECT, 0).member(Op.Getfield, PROXY_CLASS, "h", HANDLER).load(OBJECT, 0).int(index);
    if (parameters.length === 0) code.op(Op.AconstNull);
    else pushBoxedArguments(code, parameters, 1);
    code.member(Op.Invokevirtual, DESCRIPTION_CLASS, "dispatch", `(${HANDLER}${OBJECT}I${OBJECTS})${OBJECT}`);
    returnUnboxed(code, returnType);
    cls.methods.push({
      ...newMethod(Access.Public | Access.Final, signature.slice(0, split), descriptor, code),
      exceptions,
    });
  });
  return cls;
}
