import { convertClasses } from "../../src/dexer/convert.ts";
import { CodeBuilder, newClass, newMethod } from "../../src/formats/classfile/code-builder.ts";
import type { ClassFile } from "../../src/formats/classfile/model.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";

export function plainClass(name: string, superName?: string): ClassFile {
  return newClass(Access.Public, name, superName);
}

export function mainClass(name: string): ClassFile {
  const main = newMethod(
    Access.Public | Access.Static,
    "main",
    "([Ljava/lang/String;)V",
    new CodeBuilder().return("V"),
  );
  return { ...plainClass(name), methods: [main] };
}

export function dexOf(...classes: ClassFile[]): Uint8Array {
  return convertClasses(classes).dexFiles[0];
}
