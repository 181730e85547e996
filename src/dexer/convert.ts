import { Op } from "../formats/classfile/jvm-opcodes.ts";
import type { ClassFile } from "../formats/classfile/model.ts";
import { DexWriter } from "../formats/dex-writer/dex-writer.ts";
import type { OutputClass } from "../formats/dex-writer/model.ts";
import { InputError } from "../formats/errors.ts";
import { convertClass, fileNameOf, poolOverflow } from "./convert-class.ts";

export interface CodeSize {
  instructions: number;
  /** Instructions, with their switch tables and array data. */
  codeBytes: number;
  /** A class file's constant pool; a dex file's identifier tables, strings and type lists. */
  poolBytes: number;
}

export interface ConversionStats {
  /** As given; the classes made for lambdas count only towards `register`. */
  classes: number;
  methods: number;
  /** Its byte counts cover only classes that were read from files. */
  stack: CodeSize;
  register: CodeSize;
}

export interface Conversion {
  /** As many as the format's limits demand, and none for no classes. A class's lambdas are in the same file as it. */
  dexFiles: Uint8Array[];
  stats: ConversionStats;
}

/** The flag of `module-info.class`, which describes no class. */
export const MODULE_FLAG = 0x8000;

/** Converts class files to dex. They are not changed, nor held on to once converted. */
export function convertClasses(classes: Iterable<ClassFile>): Conversion {
  const noCode = (): CodeSize => ({ instructions: 0, codeBytes: 0, poolBytes: 0 });
  const stats: ConversionStats = { classes: 0, methods: 0, stack: noCode(), register: noCode() };
  const dexFiles: Uint8Array[] = [];
  const definedBy = new Map<string, string>();
  let writer = new DexWriter();
  const finishFile = (): void => {
    if (writer.isEmpty) return;
    const { bytes, poolBytes } = writer.finish();
    dexFiles.push(bytes);
    stats.register.poolBytes += poolBytes;
    writer = new DexWriter();
  };

  for (const cls of classes) {
    if (cls.accessFlags & MODULE_FLAG) continue;
    const converted = convertClass(cls);
    for (const { descriptor } of converted) claimName(definedBy, descriptor, fileNameOf(cls));
    if (!writer.tryAdd(converted)) {
      finishFile();
      if (!writer.tryAdd(converted)) throw poolOverflow(cls);
    }
    count(stats, cls, converted);
  }
  finishFile();
  return { dexFiles, stats };
}

function claimName(definedBy: Map<string, string>, descriptor: string, fileName: string): void {
  const earlier = definedBy.get(descriptor);
  if (earlier !== undefined) {
    throw new InputError("class-duplicate", {
      problem: `${earlier} and ${fileName} both define ${descriptor.slice(1, -1).replaceAll("/", ".")}.`,
      remedy: "Leave one of them out.",
    });
  }
  definedBy.set(descriptor, fileName);
}

function count(stats: ConversionStats, cls: ClassFile, converted: readonly OutputClass[]): void {
  const { stack, register } = stats;
  stats.classes++;
  stats.methods += cls.methods.length;
  stack.codeBytes += cls.stored?.codeBytes ?? 0;
  stack.poolBytes += cls.stored?.poolBytes ?? 0;
  for (const { code } of cls.methods) {
    for (const { op } of code?.instructions ?? []) if (op !== Op.Label) stack.instructions++;
  }
  for (const { code } of converted.flatMap(({ methods }) => methods)) {
    register.instructions += code?.instructionCount ?? 0;
    register.codeBytes += code?.units.byteLength ?? 0;
  }
}
