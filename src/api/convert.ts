import { type ConversionStats, convertClasses } from "../dexer/convert.ts";
import { dexPath, type FileTree, mergeTrees } from "../formats/apk/file-tree.ts";
import type { ClassFile } from "../formats/classfile/model.ts";
import { InputError } from "../formats/errors.ts";
import { classFilePaths, readClassAt } from "./inputs/class-file-source.ts";
import { namesOf } from "./inputs/class-lookup.ts";
import { contentsOf, type Input } from "./inputs/input.ts";

export interface Conversion {
  /** classes.dex, then classes2.dex and so on if one file cannot index everything. */
  readonly dexFiles: ReadonlyMap<string, Uint8Array>;
  readonly stats: ConversionStats;
  /** The inputs' other files, less signatures, which would no longer match. */
  resources(): Map<string, Uint8Array>;
}

const NOT_A_RESOURCE = /\.class$|^classes\d*\.dex$|^META-INF\/[^/]+\.(SF|RSA|DSA|EC)$/i;

/** Converts class files to dex. As on a class path, the first definition of a class wins. */
export function convertToDex(inputs: readonly Input[]): Conversion {
  const trees = inputs.map(classTreeOf);
  const merged = mergeTrees(namesOf(trees), trees);
  if (classFilePaths(merged).length === 0) {
    throw new InputError("no-classes", {
      problem: `There are no class files in ${merged.name}.`,
      remedy: "Pass the compiler's output: a jar, an AAR or a directory of .class files.",
    });
  }
  const { dexFiles, stats } = convertClasses(firstDefinitions(trees));
  const resourcePaths = (): string[] => merged.names().filter((path) => !NOT_A_RESOURCE.test(path));
  return {
    dexFiles: new Map(dexFiles.map((bytes, index) => [dexPath(index), bytes])),
    stats,
    resources: () => new Map(resourcePaths().map((path) => [path, merged.read(path)!])),
  };
}

function classTreeOf(input: Input): FileTree {
  const contents = contentsOf(input);
  if (contents.kind !== "dex" && (contents.kind === "classes" || classFilePaths(contents.files).length > 0)) {
    return contents.files;
  }
  throw new InputError("already-dex", {
    problem: `${input.name} holds dex code, not class files.`,
    remedy: "It needs no conversion: run or dump it as it is.",
  });
}

function* firstDefinitions(trees: readonly FileTree[]): Generator<ClassFile> {
  const seen = new Set<string>();
  for (const tree of trees) {
    for (const path of classFilePaths(tree)) {
      const classFile = readClassAt(tree, path)!;
      if (!seen.has(classFile.name)) yield classFile;
      seen.add(classFile.name);
    }
  }
}
