// Plain JavaScript, since scripts/run.js needs it to load any TypeScript at all.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build, formatMessages } from "esbuild";

const SCRIPT_CACHE = resolve(".cache/scripts");
const KEEP_UNUSED_MS = 30 * 60 * 1000;

/** A failure that the developer can act on from its message alone, so it is printed without a stack trace. */
export class BuildError extends Error {
  name = "BuildError";
}

/**
 * Runs esbuild with the settings that all bundles for Node share.
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<import("esbuild").OutputFile[]>}
 */
export async function bundle(options) {
  try {
    const shared = { bundle: true, platform: "node", format: "esm", target: "node20", logLevel: "silent" };
    return (await build({ ...shared, ...options, write: false })).outputFiles;
  } catch (error) {
    if (!error.errors) throw error;
    throw new BuildError((await formatMessages(error.errors, { kind: "error" })).join(""));
  }
}

/**
 * Bundles one TypeScript file so that Node can import it. The hash covers exactly the code that the entry reaches,
 * which makes it the staleness key of whatever that code produces.
 * @param {string} entry
 * @returns {Promise<{path: string, hash: string}>}
 */
export async function bundleScript(entry) {
  const outfile = join(SCRIPT_CACHE, "script.mjs");
  const [output] = await bundle({ entryPoints: [entry], outfile, packages: "external", sourcemap: "inline" });
  const code = output.text.slice(0, output.text.lastIndexOf("//# sourceMappingURL="));
  const hash = createHash("sha256").update(code).digest("hex").slice(0, 16);
  const path = join(SCRIPT_CACHE, `${basename(entry, ".ts")}-${hash}.mjs`);
  if (existsSync(path)) {
    utimesSync(path, new Date(), new Date());
  } else {
    mkdirSync(SCRIPT_CACHE, { recursive: true });
    removeUnused(SCRIPT_CACHE);
    writeFileSync(`${path}.${process.pid}`, output.contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  return { path, hash };
}

/**
 * Deletes the entries of a cache directory that nothing has touched lately.
 * @param {string} directory
 */
export function removeUnused(directory) {
  for (const name of readdirSync(directory)) {
    const path = join(directory, name);
    const touchedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - touchedMs > KEEP_UNUSED_MS) rmSync(path, { recursive: true, force: true });
  }
}
