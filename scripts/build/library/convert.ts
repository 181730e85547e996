// The library step. The pipeline loads it as a bundle of its own, whose hash stands for the converter's version.
import { join } from "node:path";
import { dexPath } from "../../../src/formats/apk/file-tree.ts";
import type { ClassFile } from "../../../src/formats/classfile/model.ts";
import { DexFile } from "../../../src/formats/dex/dex-file.ts";
import { indexPackages, PACKAGE_INDEX_PATH } from "../../../src/formats/dex/package-index.ts";
import { librarySitesClass, VAR_HANDLE_CLASS } from "../../../src/linker/dynamic/var-handle-sites.ts";
import { cached } from "../../support/cache.ts";
import { hashOf } from "../../support/files.ts";
import type { Jdk } from "../jdk/find.ts";
import { jarOf } from "../jdk/javac.ts";
import { readJimage } from "../jdk/jimage.ts";
import { assemble } from "./assemble.ts";
import { classMatcher } from "./config.ts";
import { convertPart, convertUnchanged, type DexPart, usesByClass } from "./dex-part.ts";
import { checkLinks } from "./link-check.ts";
import { DESKTOP_CLASSES, MODULES } from "./modules.ts";

export interface LibraryInputs {
  jdk: Jdk;
  /** The hash of dex-part.ts as a bundle. */
  partCodeHash: string;
  overlay: Map<string, Uint8Array>;
  resources: Map<string, Uint8Array>;
  dropped: string[];
  missing: string[];
  early: string[];
}

export interface ConvertedLibrary {
  /** The dex files, their index and resources.zip, by name. */
  files: Map<string, Uint8Array>;
  problems: string[];
}

const CLASS_SUFFIX = ".class";

/** From the classes that every program needs to those that few do. */
const GROUPS = ["core", "other", "security", "locales", "charsets"] as const;

function groupOf(className: string): (typeof GROUPS)[number] {
  if (className.startsWith("sun/nio/cs/ext/")) return "charsets";
  if (/^sun\/(text|util)\/resources\/(cldr\/)?(ext|provider)\//.test(className)) return "locales";
  if (/^(sun\/security|com\/sun|java\/security\/\w+\/|javax)/.test(className)) return "security";
  return /^(java\/(lang|util|io|nio|security)|jdk\/internal\/(misc|reflect|access|util|loader|ref|math)|sun\/nio)\//.test(
    className,
  )
    ? "core"
    : "other";
}

export async function convertLibrary(inputs: LibraryInputs): Promise<ConvertedLibrary> {
  const { jdk, overlay } = inputs;
  const isDropped = classMatcher(inputs.dropped);
  const jdkClasses = new Map<string, Uint8Array>();
  const jdkResources = new Map<string, Uint8Array>();
  const image = join(jdk.home, "lib", "modules");
  const desktop = [...readJimage(image, ["java.desktop"])].filter(([path]) => DESKTOP_CLASSES.test(path));
  for (const [path, bytes] of [...readJimage(image, MODULES), ...desktop]) {
    if (path.endsWith(CLASS_SUFFIX)) jdkClasses.set(path.slice(0, -CLASS_SUFFIX.length), bytes);
    else if (!isDropped(path)) jdkResources.set(path, bytes);
  }
  const { classes, changed, problems } = assemble(jdkClasses, overlay, isDropped);

  // The JDK's own classes get dex files of their own, which an edit to the overlay leaves as they are.
  const names = [...classes.keys()].sort();
  const isEarly = classMatcher(inputs.early);
  const isFirst = (name: string): boolean => changed.has(name) || isEarly(name);
  const parts: DexPart[] = [];
  for (const group of GROUPS) {
    const members = names.filter((name) => !isFirst(name) && groupOf(name) === group);
    const key = hashOf(inputs.partCodeHash, jdk.identity, ...members);
    parts.push(await cached(`dex-${group}`, key, () => convertUnchanged(members, jdkClasses)));
  }
  const own = names.filter(isFirst).map((name) => classes.get(name)!);
  const sites = varHandleSites([...usesByClass(own), ...parts.flatMap((part) => part.uses)]);
  classes.set(sites.name, sites);
  parts.unshift(convertPart([...own, sites]));

  const rules = { missing: inputs.missing, isDropped, isOverlay: (name: string) => overlay.has(name) };
  const dexFiles = parts.flatMap((part) => part.dexFiles).map((bytes, index) => [dexPath(index), bytes] as const);
  const packages = indexPackages(dexFiles.map(([name, bytes]) => new DexFile(name, bytes, { trusted: true })));
  return {
    files: new Map([
      ...dexFiles,
      [PACKAGE_INDEX_PATH, Buffer.from(JSON.stringify(packages))],
      ["resources.zip", jarOf([...jdkResources, ...inputs.resources])],
    ]),
    problems: [...problems, ...checkLinks(classes, new Map(parts.flatMap((part) => part.uses)), rules)],
  };
}

function varHandleSites(uses: DexPart["uses"]): ClassFile {
  const calls = uses
    .flatMap(([, used]) => used.filter((use) => use.startsWith(`${VAR_HANDLE_CLASS} `)))
    .map((use) => use.split(" "))
    .map(([, name, descriptor]) => ({ name, descriptor }));
  return librarySitesClass(calls);
}
