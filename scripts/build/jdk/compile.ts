import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BuildError } from "../../support/bundle.js";
import { CACHE, hashOf, listFiles, withScratchDirectory, writeAtomically } from "../../support/files.ts";
import { findJdk } from "./find.ts";
import { jarOf, javac } from "./javac.ts";

/** Compiles source texts, given by file name, and returns the path of a jar that is kept for the next time. */
export async function compileJava(
  sources: ReadonlyMap<string, string>,
  flags: readonly string[] = [],
): Promise<string> {
  const jdk = findJdk();
  const jar = join(CACHE, "programs", `${hashOf(jdk.identity, ...flags, ...[...sources].flat())}.jar`);
  if (existsSync(jar)) return jar;
  await withScratchDirectory((directory) => {
    for (const [name, text] of sources) writeAtomically(join(directory, name), text.replace(/^\uFEFF/, ""));
    const errors = javac(jdk, [...flags, "-d", "out", ...sources.keys()], directory);
    if (errors.length > 0) throw new BuildError(errors.map(({ text }) => text).join(""));
    const out = join(directory, "out");
    writeAtomically(jar, jarOf(listFiles(out, ".class").map((name) => [name, readFileSync(join(out, name))])));
  });
  return jar;
}
