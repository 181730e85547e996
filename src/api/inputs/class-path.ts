import { entryName, multiDexPaths } from "../../formats/apk/file-tree.ts";
import { type DexFile, openDexFiles } from "../../formats/dex/dex-file.ts";
import { ClassFileSource } from "./class-file-source.ts";
import { DexSource } from "./dex-source.ts";
import { contentsOf, type Input } from "./input.ts";
import type { InputSource } from "./input-source.ts";

/** Opens one entry of a class path. Only its directory or header is read until a class is asked for. */
export function openInput(input: Input): InputSource {
  const contents = contentsOf(input);
  const bytes = "bytes" in input ? input.bytes : undefined;
  if (contents.kind === "classes") {
    const { cache, keepsVariables } = input;
    return new ClassFileSource(contents.files, bytes, keepsVariables ? undefined : cache, keepsVariables);
  }
  if (contents.kind === "dex") {
    const dexFiles = openDexFiles(input.name, contents.file.bytes);
    return new DexSource(input.name, [() => dexFiles], undefined, bytes, input.cache);
  }
  const { files } = contents;
  const opener = (path: string) => (): DexFile[] => openDexFiles(entryName(files, path), files.read(path)!);
  return new DexSource(input.name, multiDexPaths(files).map(opener), files, bytes, input.cache);
}
