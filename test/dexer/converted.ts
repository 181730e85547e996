import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { convertClasses } from "../../src/dexer/convert.ts";
import { type CodeBuilder, newClass, newMethod } from "../../src/formats/classfile/code-builder.ts";
import type { ClassFile } from "../../src/formats/classfile/model.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { type ClassDef, DexFile } from "../../src/formats/dex/dex-file.ts";
import { decodeCode } from "../../src/formats/dex/instructions.ts";
import type { MethodDef } from "../../src/formats/dex/records.ts";
import type { ClassFacts } from "../../src/linker/verifier/oracle.ts";
import { verifyMethod } from "../../src/linker/verifier/verify-method.ts";
import { compileJava } from "../support/vms.ts";

/** The class files for `source`, by path. */
export async function compile(source: string): Promise<Record<string, Uint8Array>> {
  return unzipSync(readFileSync(await compileJava(new Map([["T.java", source]]), ["-parameters"])));
}

/** A class T whose only method is a static `run`. */
export function classWith(descriptor: string, code: CodeBuilder): ClassFile {
  return { ...newClass(Access.Public, "T"), methods: [newMethod(Access.Static, "run", descriptor, code)] };
}

/** Opened as untrusted, so that the reader checks the file's structure. */
export function dexOf(classes: Iterable<ClassFile>): DexFile {
  const { dexFiles } = convertClasses(classes);
  assert.equal(dexFiles.length, 1);
  return new DexFile("converted.dex", dexFiles[0]);
}

const OBJECT: ClassFacts = { descriptor: "Ljava/lang/Object;", isInterface: false, superclass: undefined };

/** Only Object is known to the verifier, which leaves what it cannot prove about other classes to run time. */
export function assertVerifies(cls: ClassDef, method: MethodDef): void {
  const { error } = verifyMethod(cls, method, { lookUp: (type) => (type === OBJECT.descriptor ? OBJECT : undefined) });
  assert.equal(error, undefined);
}

/** The opcodes of one of T's methods, which must verify. */
export function opcodesOf(dex: DexFile, name: string): string[] {
  const cls = dex.findClass("LT;")!;
  const method = cls.methods.find(({ id }) => id.name === name)!;
  assertVerifies(cls, method);
  return decodeCode(dex.code(method.codeOffset)).map(({ spec }) => spec.name);
}
