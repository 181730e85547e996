import { convertClasses } from "../../dexer/convert.ts";
import { keepVariables } from "../../dexer/variables.ts";
import { entryName, type FileTree } from "../../formats/apk/file-tree.ts";
import { jarMainClass } from "../../formats/apk/jar-manifest.ts";
import { classNameOf, descriptorOf } from "../../formats/classfile/descriptors.ts";
import type { ClassFile } from "../../formats/classfile/model.ts";
import { readClassFile } from "../../formats/classfile/reader.ts";
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import { DexFile } from "../../formats/dex/dex-file.ts";
import { InputError } from "../../formats/errors.ts";
import { keepProofs } from "../../linker/proofs.ts";
import { keepStamp } from "../../linker/stamps.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";
import type { ConvertedClass, InputCache } from "./input.ts";
import { type InputSource, isMainMethod } from "./input-source.ts";
import { reportStubCalls } from "./stub-classes.ts";

const SUFFIX = ".class";

/** The paths of the classes that Android would package: no module descriptor, and no version of a multi-release jar. */
export function classFilePaths(files: FileTree): string[] {
  return files.names().filter((path) => path.endsWith(SUFFIX) && !/^META-INF\/|(^|\/)module-info\.class$/i.test(path));
}

export function readClassAt(files: FileTree, path: string): ClassFile | undefined {
  const bytes = files.read(path);
  return bytes && readClassFile(entryName(files, path), bytes);
}

/** A class and its lambdas always share one file. A module descriptor gives none. */
const dexOf = (classFile: ClassFile): Uint8Array | undefined =>
  convertClasses([reportStubCalls(classFile)]).dexFiles[0];

/** A jar, AAR or directory of class files. A class is converted to dex when it is first asked for. */
export class ClassFileSource implements InputSource {
  /** Also holds the classes that conversion made for lambdas, which have no file. */
  private readonly converted = new Map<string, ClassDef>();

  constructor(
    private readonly files: FileTree,
    readonly bytes?: Uint8Array,
    readonly cache?: InputCache,
    private readonly keepsVariables = false,
  ) {}

  get name(): string {
    return this.files.name;
  }

  findClass(descriptor: string): ClassDef | undefined {
    const className = classNameOf(descriptor);
    const path = className + SUFFIX;
    if (!this.converted.has(descriptor) && this.files.has(path)) {
      const convert = (): Uint8Array | undefined => {
        const classFile = readClassAt(this.files, path);
        if (classFile?.name !== className) return undefined;
        return dexOf(this.keepsVariables ? keepVariables(classFile) : classFile);
      };
      const cached = this.cache?.dexOf(path, convert);
      this.add(path, this.cache ? cached?.dex : convert(), cached);
    }
    return this.converted.get(descriptor);
  }

  classNames(): string[] {
    return classFilePaths(this.files).map((path) => descriptorOf(path.slice(0, -SUFFIX.length)));
  }

  classes(): ClassDef[] {
    for (const path of classFilePaths(this.files)) this.add(path, dexOf(readClassAt(this.files, path)!));
    return [...this.converted.values()];
  }

  resource(path: string): Uint8Array | undefined {
    return this.files.read(path);
  }

  resourceNames(): string[] {
    return this.files.names();
  }

  manifest(): undefined {
    return undefined;
  }

  declaredMainClass(): string | undefined {
    return jarMainClass(this.files);
  }

  mainClasses(): string[] {
    const placed: string[] = [];
    let misplaced: InputError | undefined;
    for (const path of classFilePaths(this.files)) {
      const { name, methods } = readClassAt(this.files, path)!;
      if (!methods.some((method) => isMainMethod(method.accessFlags, method.name, method.descriptor))) continue;
      if (path === name + SUFFIX) placed.push(binaryNameOf(descriptorOf(name)));
      else misplaced ??= this.misplacedClass(path, name);
    }
    if (placed.length === 0 && misplaced !== undefined) throw misplaced;
    return placed;
  }

  private add(path: string, bytes: Uint8Array | undefined, { stamp, proofs }: Partial<ConvertedClass> = {}): void {
    if (bytes === undefined) return;
    // Not opened as trusted: its names and code are still the user's.
    const dex = new DexFile(entryName(this.files, path), bytes);
    if (stamp) keepStamp(dex, stamp);
    if (proofs) keepProofs(dex, proofs);
    for (let i = 0; i < dex.classCount; i++) this.converted.set(dex.classDef(i).descriptor, dex.classDef(i));
  }

  private misplacedClass(path: string, className: string): InputError {
    return new InputError("class-misplaced", {
      problem: `${path} in ${this.name} holds a class that belongs at ${className}${SUFFIX}.`,
      remedy: "Pass the directory in which the package folders start.",
    });
  }
}
