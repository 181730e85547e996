import { existsSync } from "node:fs";
import { join } from "node:path";
import { findJdk } from "../../scripts/build/jdk/find.ts";
import { jarOf } from "../../scripts/build/jdk/javac.ts";
import { compileOverlay, readOverlaySources } from "../../scripts/build/library/overlay.ts";
import { CACHE, hashOf, writeAtomically } from "../../scripts/support/files.ts";

export const ANDROID_PACKAGES = /\b(android|dalvik|libcore|org\.json|org\.xmlpull)\./;

/** What android.jar would be to an app: the classes that the overlay adds for apps to use. */
export async function androidJar(): Promise<string> {
  const { classes } = await compileOverlay(findJdk(), readOverlaySources(), true);
  const api = [...classes].filter(([name]) => name.replaceAll("/", ".").search(ANDROID_PACKAGES) === 0);
  const jar = jarOf(api.map(([name, bytes]) => [`${name}.class`, bytes]));
  const path = join(CACHE, "programs", `android-${hashOf(jar)}.jar`);
  if (!existsSync(path)) writeAtomically(path, jar);
  return path;
}
