// Builds dist/: the CLI, and the class library with its boot image. Each slow step is cached by its inputs.

import { cpSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILD_ID_PATH } from "../../src/api/inputs/library-source.ts";
import { BuildError, bundleScript } from "../support/bundle.js";
import { cached } from "../support/cache.ts";
import { hashOf, listFiles, writeAtomically } from "../support/files.ts";
import { CLI, DIST, ISOLATE_JAR, PRODUCT_ROOT } from "../support/product.ts";
import { bundleProduct } from "./bundles.ts";
import { addCodeCache } from "./code-cache.ts";
import { findJdk, type Jdk } from "./jdk/find.ts";
import { jarOf } from "./jdk/javac.ts";
import { readList } from "./library/config.ts";
import type { ConvertedLibrary } from "./library/convert.ts";
import { compileOverlay, type Overlay, readOverlaySources } from "./library/overlay.ts";
import { readExtraResources } from "./library/resources.ts";
import { collectNotices } from "./notices.ts";
import { buildPlayground } from "./playground.ts";
import { bundleRuntimes } from "./release-runtimes.ts";

export interface BuildOptions {
  /** Errors in the overlay and the link check become warnings. */
  keepGoing?: boolean;
}

const PROBLEMS_PATH = resolve(".cache", "library-problems.txt");

/** Nothing is written to dist/ unless every step succeeds. */
export async function buildAll({ keepGoing = false }: BuildOptions = {}): Promise<void> {
  const jdk = findJdk();
  const { library, key, overlay } = await buildLibrary(jdk, keepGoing);
  const files = new Map([...(await bundleProduct()), ...collectNotices(jdk)]);
  for (const [name, bytes] of await bundleRuntimes(files)) files.set(name, bytes);
  for (const [name, bytes] of library.files) files.set(`library/${name}`, bytes);
  files.set("library/boot.image", await buildImage(library, key));
  // Users' caches hold compiled code, which rests on the compiler, the library and the addresses in the image.
  const buildId = hashOf(files.get("cli.cjs")!, key, files.get("library/boot.image")!);
  files.set(`library/${BUILD_ID_PATH}`, Buffer.from(buildId));
  for (const [name, bytes] of await buildPlayground([...files.keys()])) files.set(name, bytes);
  const isolateClasses = [...overlay].filter(([name]) => name.startsWith("dexheap/isolate/"));
  files.set(ISOLATE_JAR, jarOf(isolateClasses.map(([name, bytes]) => [`${name}.class`, bytes])));
  await addCodeCache(files);
  publish(files);
}

/** Runs code that only this step needs, and whose hash is part of the step's key. */
async function runStep<Module, Result>(
  title: string,
  path: string,
  run: (module: Module) => Promise<Result>,
): Promise<Result> {
  console.error(title);
  return run(await import(pathToFileURL(path).href));
}

async function buildLibrary(
  jdk: Jdk,
  keepGoing: boolean,
): Promise<{ library: ConvertedLibrary; key: string; overlay: Overlay["classes"] }> {
  const { classes: overlay, errors } = await compileOverlay(jdk, readOverlaySources(), keepGoing);
  if (errors.length > 0) {
    if (!keepGoing || overlay.size === 0) throw new BuildError(errors.map(({ text }) => text).join(""));
    console.error(`Warning: errors in ${[...new Set(errors.map(({ path }) => path))].join(", ")}`);
  }

  const code = await bundleScript("scripts/build/library/convert.ts");
  const partCodeHash = (await bundleScript("scripts/build/library/dex-part.ts")).hash;
  const [dropped, missing, resources] = [readList("dropped"), readList("missing"), readExtraResources(jdk)];
  const early = readList("early");
  const contents = [...overlay, ...resources].sort(([a], [b]) => (a < b ? -1 : 1)).flat();
  const key = hashOf(code.hash, jdk.identity, dropped.join(), missing.join(), early.join(), ...contents);
  const library = await cached("library", key, () =>
    runStep(
      `Converting the class library of ${jdk.identity}`,
      code.path,
      (step: typeof import("./library/convert.ts")) =>
        step.convertLibrary({ jdk, partCodeHash, overlay, resources, dropped, missing, early }),
    ),
  );

  const report = library.problems.map((problem) => `${problem}\n`).join("");
  writeAtomically(PROBLEMS_PATH, report);
  if (report === "") return { library, key, overlay };
  if (!keepGoing) throw new BuildError(`${report}Mend the overlay, or list what may stay missing in guest/config.`);
  console.error(`Warning: the library has ${library.problems.length} problems, listed in ${PROBLEMS_PATH}`);
  return { library, key, overlay };
}

async function buildImage(library: ConvertedLibrary, libraryKey: string): Promise<Uint8Array> {
  const code = await bundleScript("scripts/build/boot-image.ts");
  const lists = { preinit: readList("preinit"), prelink: readList("prelink") };
  return cached("boot-image", hashOf(code.hash, libraryKey, JSON.stringify(lists)), () =>
    runStep("Making the boot image", code.path, (step: typeof import("./boot-image.ts")) =>
      step.makeBootImage(library.files, lists),
    ),
  );
}

/** Makes dist/ hold exactly these files. */
function publish(files: ReadonlyMap<string, Uint8Array>): void {
  for (const [name, bytes] of files) {
    const path = join(DIST, name);
    if (!existsSync(path) || !readFileSync(path).equals(bytes)) writeAtomically(path, bytes);
  }
  for (const name of listFiles(DIST, "")) {
    const path = join(DIST, name);
    if (!files.has(name) && !name.endsWith(".partial") && statSync(path).isFile()) rmSync(path);
  }
  if (PRODUCT_ROOT !== resolve(".")) cpSync("bin", dirname(CLI), { recursive: true });
}
