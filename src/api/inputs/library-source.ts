// The class library as a class source. Every class of an app is first sought here, so a miss must read no dex file.

import { dexPath, type FileTree, type PartReader } from "../../formats/apk/file-tree.ts";
import { ZipArchive } from "../../formats/apk/zip.ts";
import { DexFile } from "../../formats/dex/dex-file.ts";
import { classNamesOf, PACKAGE_INDEX_PATH, type PackageIndex, packageOf } from "../../formats/dex/package-index.ts";
import { InputError } from "../../formats/errors.ts";
import { BUILT_IN, keepStamp } from "../../linker/stamps.ts";
import type { ClassSource } from "../../runtime/classes/loader.ts";

/** Differs between any two builds that could convert a class differently. */
export const BUILD_ID_PATH = "build-id.txt";

export function readLibraryFile(library: FileTree, path: string): Uint8Array {
  const bytes = library.read(path);
  if (bytes) return bytes;
  throw new InputError("library-missing", {
    problem: `${library.name} lacks ${path}.`,
    remedy: "Run `npm run build`.",
  });
}

/** Spares a copy of the file, where the library can. */
export function partReaderOf(library: FileTree, path: string): PartReader {
  const reader = library.partReader?.(path);
  if (reader) return reader;
  const file = readLibraryFile(library, path);
  return (offset, parts) => {
    let at = offset;
    for (const part of parts) {
      part.set(file.subarray(at, at + part.length));
      at += part.length;
    }
  };
}

/** Reads each file only when it is first needed. */
export function librarySource(library: FileTree): ClassSource {
  const index: PackageIndex = JSON.parse(new TextDecoder().decode(readLibraryFile(library, PACKAGE_INDEX_PATH)));
  const opened: DexFile[] = [];
  const dex = (number: number): DexFile => {
    opened[number] ??= new DexFile(dexPath(number), readLibraryFile(library, dexPath(number)), { trusted: true });
    keepStamp(opened[number], BUILT_IN);
    return opened[number];
  };
  let archive: ZipArchive | undefined;
  const resources = (): ZipArchive => {
    archive ??= new ZipArchive("resources.zip", readLibraryFile(library, "resources.zip"));
    return archive;
  };
  return {
    name: "the class library",
    findClass(descriptor) {
      for (const number of index[packageOf(descriptor)] ?? []) {
        const found = dex(number).findClass(descriptor);
        if (found !== undefined) return found;
      }
      return undefined;
    },
    classNames: () => [...new Set(Object.values(index).flat())].map(dex).flatMap(classNamesOf),
    resource: (path) => resources().read(path),
    resourceNames: () => resources().names(),
  };
}
