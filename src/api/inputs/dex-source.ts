import type { FileTree } from "../../formats/apk/file-tree.ts";
import { jarMainClass } from "../../formats/apk/jar-manifest.ts";
import { AppManifest, MANIFEST_PATH } from "../../formats/apk/manifest.ts";
import type { ClassDef, DexFile } from "../../formats/dex/dex-file.ts";
import { keepStamp } from "../../linker/stamps.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";
import type { InputCache } from "./input.ts";
import { type InputSource, isMainMethod } from "./input-source.ts";

/** Dex files in the order in which they are searched. Each is unpacked only when a search gets as far as it. */
export class DexSource implements InputSource {
  private readonly opened: DexFile[][] = [];

  constructor(
    readonly name: string,
    private readonly openers: readonly (() => DexFile[])[],
    private readonly files?: FileTree,
    readonly bytes?: Uint8Array,
    readonly cache?: InputCache,
  ) {}

  findClass(descriptor: string): ClassDef | undefined {
    for (const dex of this.dexFiles()) {
      const found = dex.findClass(descriptor);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  classNames(): string[] {
    return [...new Set(this.classes().map((classDef) => classDef.descriptor))];
  }

  resource(path: string): Uint8Array | undefined {
    return this.files?.read(path);
  }

  resourceNames(): string[] {
    return this.files?.names() ?? [];
  }

  manifest(): AppManifest | undefined {
    return this.files?.has(MANIFEST_PATH) ? new AppManifest(this.files) : undefined;
  }

  declaredMainClass(): string | undefined {
    return this.files && jarMainClass(this.files);
  }

  mainClasses(): string[] {
    const descriptors = this.classes()
      .filter(declaresMain)
      .map((classDef) => classDef.descriptor);
    return [...new Set(descriptors)].map(binaryNameOf);
  }

  classes(): ClassDef[] {
    return [...this.dexFiles()].flatMap((dex) => Array.from({ length: dex.classCount }, (_, i) => dex.classDef(i)));
  }

  private *dexFiles(): Generator<DexFile> {
    for (const [i, open] of this.openers.entries()) {
      this.opened[i] ??= this.stamped(open());
      yield* this.opened[i];
    }
  }

  private stamped(dexFiles: DexFile[]): DexFile[] {
    const { cache } = this;
    if (cache) for (const dex of dexFiles) keepStamp(dex, () => cache.stampOf(dex.bytes));
    return dexFiles;
  }
}

export function declaresMain(classDef: ClassDef): boolean {
  return classDef.methods.some(({ accessFlags, id }) => isMainMethod(accessFlags, id.name, id.proto.descriptor));
}
