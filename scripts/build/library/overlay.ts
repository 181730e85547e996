// Compiles guest/ as a patch of java.base. The other modules' classes are patched in beside it, so that javac sees
// one module, as the VM does. Only changed sources, and those that mention them, are compiled again.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { deserialize, serialize } from "node:v8";
import { readClassFile } from "../../../src/formats/classfile/reader.ts";
import { CACHE, hashOf, listFiles, withScratchDirectory, writeAtomically } from "../../support/files.ts";
import type { Jdk } from "../jdk/find.ts";
import { type JavacError, jarOf, javac } from "../jdk/javac.ts";
import { readJimage } from "../jdk/jimage.ts";
import { EXTRA_MODULES } from "./modules.ts";

const GUEST = "guest";
const JAVAC_FLAGS = [
  ...["--limit-modules", "java.base", "-implicit:none", "-g:source,lines"],
  // As in java.base itself: plain StringBuilder code, which needs no generated class for each site.
  "-XDstringConcat=inline",
  // One run reports the errors of every file.
  "-XDshould-stop.ifError=FLOW",
];

/** Source text by path, such as guest/java/lang/Object.java. */
export type Sources = ReadonlyMap<string, string>;

interface CompiledSource {
  text: string;
  /** By internal name. */
  classes: Map<string, Uint8Array>;
}

type Compiled = Map<string, CompiledSource>;

export interface Overlay {
  classes: Map<string, Uint8Array>;
  /** A source with an error, or that needs one with an error, gives the classes of its last good version. */
  errors: JavacError[];
}

export function readOverlaySources(): Sources {
  const paths = listFiles(GUEST, ".java").map((path) => `${GUEST}/${path}`);
  return new Map(paths.map((path) => [path, readFileSync(path, "utf8").replace(/^\uFEFF/, "")]));
}

/** With `keepGoing`, errors do not stop the other sources from being compiled. */
export async function compileOverlay(jdk: Jdk, sources: Sources, keepGoing: boolean): Promise<Overlay> {
  const key = hashOf(jdk.identity, ...JAVAC_FLAGS, ...EXTRA_MODULES);
  const cachePath = join(CACHE, "overlay", `${key}.bin`);
  const compiled: Compiled = existsSync(cachePath) ? deserialize(readFileSync(cachePath)) : new Map();
  const extraModules = join(CACHE, "overlay", `${key}.jar`);
  if (!existsSync(extraModules)) {
    writeAtomically(extraModules, jarOf(readJimage(join(jdk.home, "lib", "modules"), EXTRA_MODULES)));
  }

  const pending = staleSources(sources, compiled);
  const deleted = [...compiled.keys()].filter((path) => !sources.has(path));
  for (const path of deleted) compiled.delete(path);
  const changed = pending.size + deleted.length > 0;
  let errors: JavacError[] = [];
  while (pending.size > 0) {
    const found = await compileInto(compiled, jdk, pending, extraModules);
    if (found.length === 0) break;
    if (errors.length === 0) errors = found;
    if (!keepGoing) return { classes: new Map(), errors };
    const before = pending.size;
    for (const { path } of found) {
      pending.delete(path);
      // No text equals this one, so the source stays stale until it has compiled.
      compiled.set(path, { text: "\0", classes: compiled.get(path)?.classes ?? new Map() });
    }
    if (pending.size === before) return { classes: new Map(), errors };
  }
  if (changed) writeAtomically(cachePath, serialize(compiled));
  return { classes: new Map([...compiled.values()].flatMap((source) => [...source.classes])), errors };
}

/** The changed sources and, transitively, those that name a class of a changed or deleted one. */
function staleSources(sources: Sources, compiled: Compiled): Map<string, string> {
  const stale = new Set(
    [...sources.keys(), ...compiled.keys()].filter((path) => sources.get(path) !== compiled.get(path)?.text),
  );
  if (stale.size === 0) return new Map();
  const words = [...sources].map(([path, text]) => [path, new Set(text.match(/\b[A-Z]\w*/g))] as const);
  // A Set's iterator also visits what is added on the way.
  for (const stalePath of stale) {
    const classNames = [stalePath, ...(compiled.get(stalePath)?.classes.keys() ?? [])];
    const simpleNames = classNames.map((name) => posix.basename(name, ".java"));
    for (const [path, mentioned] of words) {
      if (simpleNames.some((name) => mentioned.has(name))) stale.add(path);
    }
  }
  return new Map([...sources].filter(([path]) => stale.has(path)));
}

/** Compiles a copy of the sources, so that an edit made meanwhile cannot be recorded as compiled. */
function compileInto(compiled: Compiled, jdk: Jdk, sources: Sources, extraModules: string): Promise<JavacError[]> {
  return withScratchDirectory((directory) => {
    for (const [path, text] of sources) writeAtomically(join(directory, path), text);
    const unchanged = [...compiled].flatMap(([path, { classes }]) => (sources.has(path) ? [] : [...classes]));
    writeFileSync(join(directory, "unchanged.jar"), jarOf(unchanged.map(([name, bytes]) => [`${name}.class`, bytes])));
    writeFileSync(join(directory, "sources.txt"), [...sources.keys()].join("\n"));
    const patch = `java.base=${[GUEST, "unchanged.jar", extraModules].join(delimiter)}`;
    const errors = javac(jdk, [...JAVAC_FLAGS, "--patch-module", patch, "-d", "out", "@sources.txt"], directory);
    if (errors.length > 0) return errors;

    for (const [path, text] of sources) compiled.set(path, { text, classes: new Map() });
    for (const file of existsSync(join(directory, "out")) ? listFiles(join(directory, "out"), ".class") : []) {
      const bytes = readFileSync(join(directory, "out", file));
      const { name, sourceFile } = readClassFile(file, bytes);
      const path = posix.join(GUEST, posix.dirname(name), sourceFile!);
      if (!sources.has(path)) return [{ path, text: `${sourceFile} must be at ${path}, as its package says.\n` }];
      compiled.get(path)!.classes.set(name, bytes);
    }
    return [];
  });
}
