import { convertClasses, MODULE_FLAG } from "../../dexer/convert.ts";
import { LAMBDA_INFIX } from "../../dexer/desugar/desugarer.ts";
import { LazyClass } from "../../dexer/lazy-class.ts";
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
import type { InputCache } from "./input.ts";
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

/** The host and the number of a class that conversion made, which has no file. */
export function parseGeneratedName(className: string): [host: string, number: number] | undefined {
  const at = className.lastIndexOf(LAMBDA_INFIX);
  const digits = className.slice(at + LAMBDA_INFIX.length);
  return at > 0 && /^[1-9]\d*$/.test(digits) ? [className.slice(0, at), Number(digits)] : undefined;
}

interface OpenClass {
  readonly lazy: LazyClass;
  readonly stamp: string | undefined;
}

/** A jar, AAR or directory of class files. A class, and then each method, is converted when it is first asked for. */
export class ClassFileSource implements InputSource {
  private readonly opened = new Map<string, OpenClass>();
  private archiveStamp: string | undefined;
  private whole: ClassDef[] | undefined;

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
    return this.open(classNameOf(descriptor))?.lazy.dex.classDef(0);
  }

  classNames(): string[] {
    return classFilePaths(this.files).map((path) => descriptorOf(path.slice(0, -SUFFIX.length)));
  }

  classes(): ClassDef[] {
    this.whole ??= classFilePaths(this.files).flatMap((path) => {
      // A class and its lambdas share one file. A module descriptor gives none.
      const [bytes] = convertClasses([reportStubCalls(readClassAt(this.files, path)!)]).dexFiles;
      // Not opened as trusted: its names and code are still the user's.
      const dex = bytes && new DexFile(entryName(this.files, path), bytes);
      return Array.from({ length: dex?.classCount ?? 0 }, (_, index) => dex.classDef(index));
    });
    return this.whole;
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

  private open(className: string): OpenClass | undefined {
    let known = this.opened.get(className);
    known ??= this.files.has(className + SUFFIX) ? this.openFile(className) : this.openGenerated(className);
    if (known) this.opened.set(className, known);
    return known;
  }

  private openFile(className: string): OpenClass | undefined {
    const { files, cache } = this;
    const path = className + SUFFIX;
    // A compiler may be writing to a directory, so its file is read once, for the stamp and for all its methods.
    const content = this.bytes ? undefined : files.read(path);
    if (!this.bytes && !content) return undefined;
    if (this.bytes) this.archiveStamp ??= cache?.stampOf(this.bytes);
    return this.openWith(className, content ? cache?.stampOf(content) : this.archiveStamp, () => {
      const cls = readClassFile(entryName(files, path), content ?? files.read(path)!);
      if (cls.name !== className || cls.accessFlags & MODULE_FLAG) return undefined;
      return reportStubCalls(this.keepsVariables ? keepVariables(cls) : cls);
    });
  }

  private openGenerated(className: string): OpenClass | undefined {
    const [hostName, number] = parseGeneratedName(className) ?? [];
    const host = hostName !== undefined && this.files.has(hostName + SUFFIX) ? this.open(hostName) : undefined;
    return host && this.openWith(className, host.stamp, () => host.lazy.generated(number!));
  }

  private openWith(
    className: string,
    stamp: string | undefined,
    read: () => ClassFile | undefined,
  ): OpenClass | undefined {
    const stored = stamp === undefined ? undefined : this.cache!.storedClass(className, stamp);
    const cls = stored ? undefined : read();
    if (!stored && !cls) return undefined;
    const lazy = new LazyClass(entryName(this.files, className + SUFFIX), () => cls ?? read()!, stored);
    if (stamp === undefined) return { lazy, stamp };
    const proofs = stored?.proofs ?? {};
    const store = (): void => this.cache!.storeClass(className, stamp, () => ({ ...lazy.contents, proofs }));
    if (!stored) store();
    lazy.onGrowth = store;
    keepStamp(lazy.dex, stamp);
    keepProofs(lazy.dex, {
      get: (key) => proofs[key],
      set(key, proof) {
        proofs[key] = proof;
        store();
      },
    });
    return { lazy, stamp };
  }

  private misplacedClass(path: string, className: string): InputError {
    return new InputError("class-misplaced", {
      problem: `${path} in ${this.name} holds a class that belongs at ${className}${SUFFIX}.`,
      remedy: "Pass the directory in which the package folders start.",
    });
  }
}
