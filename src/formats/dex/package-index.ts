// Says which of the class library's dex files have classes of a package.
import type { DexFile } from "./dex-file.ts";

export const PACKAGE_INDEX_PATH = "packages.json";

/** The numbers of the dex files, from 0, by `packageOf`. */
export type PackageIndex = Readonly<Record<string, readonly number[]>>;

/** "Ljava/lang/String;" gives "Ljava/lang/". No result is the name of a property that all objects have. */
export function packageOf(descriptor: string): string {
  return descriptor.slice(0, descriptor.lastIndexOf("/") + 1);
}

export function classNamesOf(dex: DexFile): string[] {
  return Array.from({ length: dex.classCount }, (_, index) => dex.classDef(index).descriptor);
}

export function indexPackages(dexFiles: readonly DexFile[]): PackageIndex {
  const index: Record<string, number[]> = {};
  dexFiles.forEach((dex, number) => {
    for (const name of new Set(classNamesOf(dex).map(packageOf))) index[name] = [...(index[name] ?? []), number];
  });
  return index;
}
