// The SDK's android.jar holds the platform's classes with every body replaced by `throw new RuntimeException("Stub!")`.
// Those that dexheap has are never loaded from it, as the boot class path is searched first. The rest still serve as
// superclasses, interfaces and constants, but running one is our gap, which the guest must not be able to catch.

import { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { ClassFile, Code } from "../../formats/classfile/model.ts";

const PLATFORM_PACKAGES = /^(android|dalvik|java|javax|org\/(apache\/http|json|w3c|xml|xmlpull))\//;

/** Makes each stub method of the class end the run as unsupported, under its own name. Changes its argument. */
export function reportStubCalls(classFile: ClassFile): ClassFile {
  if (!PLATFORM_PACKAGES.test(classFile.name)) return classFile;
  for (const method of classFile.methods) {
    if (method.code === undefined || !isStub(method.code)) continue;
    const what = `${classFile.name.replaceAll("/", ".")}.${method.name}`;
    method.code = new CodeBuilder()
      .string(what)
      .member(Op.Invokestatic, "dexheap/vm/Vm", "unsupported", "(Ljava/lang/String;)V")
      .throwNew("java/lang/UnsupportedOperationException", what)
      .build();
  }
  return classFile;
}

function isStub({ instructions }: Code): boolean {
  const [message, construction, last] = instructions.filter(({ op }) => op !== Op.Label).slice(-3);
  return (
    last?.op === Op.Athrow &&
    construction.member?.owner === "java/lang/RuntimeException" &&
    message.constant?.kind === "string" &&
    message.constant.value === "Stub!"
  );
}
