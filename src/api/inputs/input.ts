// Tells what an input is from its content, never from its file name.

import type { CodeStore } from "../../compiler/stored/stored-unit.ts";
import { entryName, type FileTree, mergeTrees, multiDexPaths, treeOf } from "../../formats/apk/file-tree.ts";
import { MANIFEST_PATH } from "../../formats/apk/manifest.ts";
import { isZip, ZipArchive } from "../../formats/apk/zip.ts";
import type { ZipCodec } from "../../formats/apk/zip-codec.ts";
import { readClassFile } from "../../formats/classfile/reader.ts";
import type { GrowingContents } from "../../formats/dex/growing-dex.ts";
import { InputError } from "../../formats/errors.ts";
import type { Proof } from "../../linker/proofs.ts";

/** As much of a class as runs have converted, and the verdicts on its methods. */
export interface StoredClass extends GrowingContents {
  readonly proofs: Record<string, Proof>;
}

/** Remembers work on one input from run to run. */
export interface InputCache {
  /** `stamp` is that of the file that holds the class: the archive, or in a directory the class file. */
  storedClass(className: string, stamp: string): StoredClass | undefined;
  /** `current` is called when the class is saved or asked for, as it may grow until then. */
  storeClass(className: string, stamp: string, current: () => StoredClass): void;
  stampOf(bytes: Uint8Array): string;
  /** For the class path that starts with this input, and the VMs that `variant` describes. */
  codeFor(classPath: readonly string[], variant: string): CodeStore;
}

/** The content of a .dex, .apk, .jar, .aar or .class file. */
export interface InputFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** A faster way to unpack it, where the platform has one. */
  readonly codec?: ZipCodec;
}

/** One entry of a class path: a file, or a directory of classes. */
export type Input = (InputFile | FileTree) & {
  readonly cache?: InputCache;
  /** Whether class files keep the names of their variables when they are converted, for a debugger. */
  readonly keepsVariables?: boolean;
};

export type Contents =
  | { readonly kind: "dex"; readonly file: InputFile }
  /** An APK, or a jar or directory that holds classes.dex. */
  | { readonly kind: "dex-archive"; readonly files: FileTree }
  | { readonly kind: "classes"; readonly files: FileTree };

const DEX_MAGIC = "dex\n";
const CLASS_MAGIC = "\xca\xfe\xba\xbe";
const AAR_CLASSES = "classes.jar";
const ACCEPTED = "Pass a .dex, .apk, .jar or .aar file, or a directory of class files.";

export function contentsOf(input: Input): Contents {
  if (!("bytes" in input)) return contentsOfTree(input);
  const { name, bytes, codec } = input;
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  if (magic === DEX_MAGIC) return { kind: "dex", file: input };
  if (isZip(bytes)) return contentsOfTree(new ZipArchive(name, bytes, codec));
  if (magic !== CLASS_MAGIC) throw foreignFile(input, magic);
  return { kind: "classes", files: treeOf(name, new Map([[`${readClassFile(name, bytes).name}.class`, bytes]])) };
}

function contentsOfTree(files: FileTree): Contents {
  if (multiDexPaths(files).length > 0) return { kind: "dex-archive", files };
  if (files.has("BundleConfig.pb")) {
    throw new InputError("app-bundle", {
      problem: `${files.name} is an Android App Bundle, which no device runs directly.`,
      remedy: "Make an APK from it with `bundletool build-apks --mode=universal`.",
    });
  }
  if (!files.has(AAR_CLASSES) || !files.has(MANIFEST_PATH)) return { kind: "classes", files };
  const paths = [AAR_CLASSES, ...files.names().filter((path) => /^libs\/[^/]+\.jar$/.test(path))];
  const jars = paths.map((path) =>
    files instanceof ZipArchive ? files.inner(path) : new ZipArchive(entryName(files, path), files.read(path)!),
  );
  return { kind: "classes", files: mergeTrees(files.name, jars) };
}

function foreignFile({ name, bytes }: InputFile, magic: string): InputError {
  const refusal = (what: string, remedy: string): InputError =>
    new InputError("foreign-file", { problem: `${name} is ${what}.`, remedy });
  if (bytes.length === 0) return refusal("empty", "Copy or build it again.");
  if (["dey\n", "vdex", "cdex"].includes(magic)) {
    return refusal("dex that was optimised for one device", "Pass the APK or dex file that it was made from.");
  }
  if (/\.(java|kt|smali)$/i.test(name)) return refusal("source code", `Compile it first. ${ACCEPTED}`);
  return refusal("not a dex file, a zip archive or a class file", ACCEPTED);
}
