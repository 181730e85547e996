// Reads and builds ART's run-tests, which live outside this project: the `test` directory of an ART checkout.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { BuildError } from "../../scripts/support/bundle.js";
import { CACHE, hashOf, listFiles, writeAtomically } from "../../scripts/support/files.ts";
import { runProcess } from "../../scripts/support/process.ts";
import { readText } from "../corpus/cases.ts";
import { ANDROID_PACKAGES, androidJar } from "../support/android-jar.ts";
import type { Expected } from "../support/compare.ts";
import { compileJava, type Launch } from "../support/vms.ts";

const JAVA_DIRECTORIES = ["src", "src-art", "src-multidex", "src-aotex"];
const SMALI_DIRECTORIES = ["smali", "smali-multidex"];
const DEX_LOCATION = "/data/run-test";
const NATIVE_CODE = /\bSystem\.loadLibrary\b/;

/** The files that put a test out of reach of javac and smali alone. */
const OTHER_INPUTS: readonly (readonly [RegExp, string])[] = [
  [/\.cc$/, "it needs native code"],
  [/^jasmin/, "it has Jasmin sources"],
  [/^(generate-sources|javac_post\.sh|javac_wrapper\.sh|util-src)$/, "a script generates or rewrites its classes"],
  [/\.(dex|jar)$|^(classes|res)$/, "it has prebuilt classes"],
];

export function findRunTests(root: string, filters: readonly string[]): string[] {
  if (!existsSync(join(root, "001-HelloWorld"))) {
    throw new BuildError(`${root} holds no run-tests. Name the test directory of an ART checkout.`);
  }
  const isChosen = (name: string): boolean => filters.length === 0 || filters.some((part) => name.includes(part));
  return readdirSync(root).filter((name) => isChosen(name) && existsSync(join(root, name, "expected-stdout.txt")));
}

/** By path within the directory. Shared sources are symbolic links. */
function sourcesIn(test: string, directories: readonly string[], suffix: string): Map<string, string> {
  const present = directories.map((name) => join(test, name)).filter((path) => existsSync(path));
  const pathsIn = (directory: string): string[] =>
    readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(suffix));
  return new Map(
    present.flatMap((directory) => pathsIn(directory).map((path) => [path, readText(directory, path) ?? ""] as const)),
  );
}

/** Undefined if the test needs only Java and smali sources. */
export function reasonToExclude(test: string): string | undefined {
  const names = readdirSync(test);
  const other = OTHER_INPUTS.find(([pattern]) => names.some((name) => pattern.test(name)));
  if (other) return other[1];
  if (!names.some((name) => /^(src|smali)/.test(name))) return "it has no sources";
  const script = readText(test, "run.py") ?? "";
  const sources = [...sourcesIn(test, JAVA_DIRECTORIES, ".java").values()];
  if (/\bjvmti\s*=\s*True/.test(script)) return "it needs a JVMTI agent";
  return sources.some((source) => NATIVE_CODE.test(source)) ? "it needs native code" : undefined;
}

export function expectationOf(test: string): Expected {
  const exit = readText(test, "run.py")?.match(/expected_exit_code\s*=\s*(\d+)/)?.[1];
  return { stdout: readText(test, "expected-stdout.txt")!, exit: Number(exit ?? 0) };
}

let knownAndroidJar: Promise<string> | undefined;

async function compile(sources: Map<string, string>, classPath: readonly string[]): Promise<string[]> {
  if (sources.size === 0) return [];
  const needsAndroid = [...sources.values()].some((source) =>
    ANDROID_PACKAGES.test(source.replace(/^\s*(\/\/|\*).*/gm, "")),
  );
  if (needsAndroid) knownAndroidJar ??= androidJar();
  const visible = [...classPath, ...(needsAndroid ? [await knownAndroidJar] : [])];
  const flags = ["-g", ...(visible.length > 0 ? ["-cp", visible.join(delimiter)] : [])];
  const jar = await compileJava(sources, flags).catch((error: Error) => {
    // Android has no modules, and nor has Java 8.
    if (!/is not visible|exists in another module/.test(error.message)) throw error;
    return compileJava(sources, [...flags, "-source", "8", "-target", "8", "-XDignore.symbol.file"]);
  });
  return [jar];
}

async function assemble(directory: string): Promise<string> {
  const texts = listFiles(directory, ".smali").map((path) => readFileSync(join(directory, path)));
  const dex = join(CACHE, "programs", `${hashOf(...texts)}.dex`);
  if (existsSync(dex)) return dex;
  const { stderr } = await runProcess("smali", ["assemble", "--api", "28", "--output", dex, directory]).catch(() => {
    throw new BuildError("smali is not on the PATH. Install it; Debian's package is libsmali-java.");
  });
  if (!existsSync(dex)) throw new BuildError(`smali refused ${basename(directory)}: ${stderr}`);
  return dex;
}

const assembleAll = (test: string, directories: readonly string[]): Promise<string[]> =>
  Promise.all(
    directories
      .map((name) => join(test, name))
      .filter((path) => existsSync(path))
      .map(assemble),
  );

/** Puts the archives where tests load them from, and returns the options that show them to the guest. */
function stage(test: string, archives: Record<string, string | undefined>): string[] {
  const directory = join(CACHE, "programs", basename(test));
  for (const [suffix, path] of Object.entries(archives)) {
    if (path !== undefined) writeAtomically(join(directory, `${basename(test)}${suffix}.jar`), readFileSync(path));
  }
  return ["--mount", `${directory}:${DEX_LOCATION}`, "--env", `DEX_LOCATION=${DEX_LOCATION}`];
}

/**
 * Classes of `src2` replace those that the rest was compiled against, and smali replaces both. Those of the `-ex`
 * directories are off the class path, for the test to load, and each side may name the other's.
 */
export async function buildRunTest(test: string): Promise<Launch> {
  const sources = sourcesIn(test, JAVA_DIRECTORIES, ".java");
  const extraSources = sourcesIn(test, ["src-ex"], ".java");
  const everything = extraSources.size > 0 ? await compile(new Map([...extraSources, ...sources]), []) : [];
  const first = await compile(sources, everything);
  const replacements = await compile(sourcesIn(test, ["src2"], ".java"), first);
  const classPath = [...(await assembleAll(test, SMALI_DIRECTORIES)), ...replacements, ...first];
  // ART's own runner always passes the name of its test library.
  const launch = { classPath, mainClass: "Main", args: ["arttest"] };
  if (![...sources.values()].some((source) => source.includes("DEX_LOCATION"))) return launch;
  const laterSources = sourcesIn(test, ["src-ex", "src-ex2"], ".java");
  const extra = [...(await assembleAll(test, ["smali-ex"])), ...(await compile(laterSources, everything))];
  return { ...launch, flags: stage(test, { "": classPath.at(-1), "-ex": extra[0] }) };
}
